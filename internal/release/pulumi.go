package release

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/pulumi/packaging"
	"github.com/tfdev/tfdev/internal/release/asset"
	"github.com/tfdev/tfdev/internal/report"
)

// hasPulumi reports whether the release includes the Pulumi plugin.
func (j job) hasPulumi() bool { return j.project.Settings.Release.Pulumi }

func (j job) checkPulumi(_ context.Context, p plan) error {
	// One job of a matrix may well have none.
	if len(asset.ForPulumi(p.recipe.Platforms)) == 0 && !j.BuildOnly {
		return &report.Problem{
			What: "Pulumi runs on none of this release's platforms",
			Fix:  "Add one of darwin, linux and windows, on amd64 or arm64.",
		}
	}
	if j.Prebuilt != "" {
		_, err := j.prebuiltPlugins(p)
		return err
	}
	return packaging.Check(j.project)
}

// checkPulumiIsNotForgotten speaks up while there is time: a published version gets no more files.
func (j job) checkPulumiIsNotForgotten(context.Context, plan) error {
	if !packaging.Exists(j.project) {
		return nil
	}
	return &report.Problem{
		Warning: true,
		What:    "the provider has a Pulumi package, but this release will not have its plugin",
		Fix:     "Pass --pulumi, or set `release: {pulumi: true}` in tfdev.yaml.",
	}
}

// stagePulumi adds the plugin's archives to the stage. It comes after the sums, which must not list them.
func (j job) stagePulumi(ctx context.Context, p plan, b builder) error {
	platforms := asset.ForPulumi(p.recipe.Platforms)
	if len(platforms) == 0 {
		return nil
	}
	count := report.Count(len(platforms), "archive")
	if j.Prebuilt != "" {
		paths, err := j.prebuiltPlugins(p)
		for _, path := range paths {
			err = errors.Join(err, copyFile(path, filepath.Join(b.stage, filepath.Base(path))))
		}
		if err == nil {
			reportStep(j.reporter, Pulumi, "took %s of the plugin", count)
		}
		return err
	}
	flags, err := b.pluginFlags(plugin.Host)
	if err != nil {
		return err
	}
	request := packaging.Request{Scratch: b.work, Version: p.revision.Version, Flags: flags}
	prepared, err := packaging.Prepare(ctx, j.project, request, j.reporter)
	if err != nil {
		return err
	}
	if problem := checkDownloadURL(prepared.DownloadURL(), p.remote.repository); problem != nil {
		j.reporter.Report(problem)
	}
	for i, platform := range platforms {
		done := report.Building(j.reporter, "the Pulumi plugin for %s (%d of %d)", platform, i+1, len(platforms))
		err := b.stagePlugin(ctx, prepared, platform)
		done()
		if err != nil {
			return err
		}
	}
	reportStep(j.reporter, Pulumi, "built %s of the plugin", count)
	return nil
}

func (b builder) stagePlugin(ctx context.Context, prepared packaging.Plugin, platform plugin.Platform) error {
	flags, err := b.pluginFlags(platform)
	if err != nil {
		return err
	}
	executable, err := prepared.Build(ctx, platform, flags)
	if err != nil {
		return err
	}
	archive := filepath.Join(b.stage, asset.PulumiArchive(prepared.Name(), b.stamp.Version, platform))
	return errors.Join(b.packPlugin(executable, archive), os.Remove(executable))
}

// pluginFlags leave out the provider's other flags for go build: -mod=vendor, for one, holds only for its own module.
func (b builder) pluginFlags(platform plugin.Platform) (packaging.Flags, error) {
	flags, err := b.recipe.Flags(platform)
	// One build of the bridge keeps every processor busy.
	_, compilers := b.recipe.Parallelism(1)
	goFlags := []string{"-p=" + strconv.Itoa(compilers)}
	return packaging.Flags{Tags: flags.Tags, Go: goFlags, Ldflags: flags.Ldflags}, err
}

// sdkCommands are those that publish the Pulumi SDKs, for a release that could be published.
func (j job) sdkCommands(ctx context.Context, version string) []string {
	if !j.hasPulumi() || !j.readsGitHub() {
		return nil
	}
	return append([]string{"tfdev pulumi package"}, packaging.PublishCommands(ctx, j.project, version)...)
}

// checkDownloadURL only warns, since the author may serve the archives from elsewhere.
func checkDownloadURL(url, repository string) *report.Problem {
	if repository == "" || strings.Contains(strings.ToLower(url)+"/", "/"+strings.ToLower(repository)+"/") {
		return nil
	}
	return &report.Problem{
		Warning: true,
		What:    "the SDKs tell Pulumi to fetch the plugin from " + url + ", but this release is in " + repository,
		Fix:     "Correct PluginDownloadURL in the Pulumi module's resources.go, before you publish the SDKs.",
	}
}

// packPlugin writes an archive. Like a zip's, its comment is the commit.
func (b builder) packPlugin(executable, path string) error {
	out, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	compressed := gzip.NewWriter(out)
	compressed.Comment = b.stamp.Commit
	archive := tar.NewWriter(compressed)
	for _, licence := range b.project.Licences() {
		err = errors.Join(err, addToTar(archive, licence, 0o644, b.stamp.Date))
	}
	err = errors.Join(err, addToTar(archive, executable, 0o755, b.stamp.Date))
	return errors.Join(err, archive.Close(), compressed.Close(), out.Close())
}

func addToTar(archive *tar.Writer, path string, mode int64, date time.Time) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	header := &tar.Header{Name: filepath.Base(path), Mode: mode, Size: int64(len(content)), ModTime: date}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err = archive.Write(content)
	return err
}

// prebuiltPlugins finds the archive of each of Pulumi's platforms under --prebuilt.
func (j job) prebuiltPlugins(p plan) (paths []string, _ error) {
	const fix = "Give it the archives that `tfdev release --build-only --pulumi` made for this tag."
	found := map[plugin.Platform]string{}
	// readPrebuilt has reported a folder that cannot be read.
	_ = filepath.WalkDir(j.Prebuilt+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		if version, platform, _ := asset.ParsePulumiArchive(filepath.Base(path)); version == p.revision.Version {
			found[platform] = path
		}
		return err
	})
	var problems report.Problems
	for _, platform := range asset.ForPulumi(p.recipe.Platforms) {
		path := found[platform]
		fault := func(what string) {
			problems = append(problems, &report.Problem{What: what, Fix: fix, Place: report.Place{File: path}})
		}
		switch commit, err := archiveComment(path); {
		case path == "":
			fault(j.Prebuilt + " lacks the Pulumi plugin for " + platform.String())
		case err != nil:
			fault("the archive is damaged: " + err.Error())
		case commitHash.MatchString(commit) && commit != p.revision.commit:
			fault("the archive was built from another commit, " + commit)
		}
		paths = append(paths, path)
	}
	return paths, problems.Join()
}

// archiveComment reads the archive to its end, where its checksum is.
func archiveComment(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	compressed, err := gzip.NewReader(file)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(io.Discard, compressed)
	return compressed.Comment, err
}
