package release

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/release/recipe"
	"github.com/tfdev/tfdev/internal/report"
)

// A builder makes a release's zips.
type builder struct {
	project  *project.Project
	reporter report.Reporter
	recipe   recipe.Recipe
	stamp    recipe.Stamp
	prebuilt prebuiltZips
	// work holds the executables. stage holds the release's files until they are proven.
	work, stage string
}

func (j job) newBuilder(p plan, scratch string) (builder, error) {
	b := builder{
		project:  j.project,
		reporter: j.reporter,
		recipe:   p.recipe,
		stamp:    p.recipe.Stamp,
		prebuilt: p.prebuilt,
		work:     scratch,
		stage:    filepath.Join(scratch, "stage"),
	}
	return b, os.Mkdir(b.stage, 0o700)
}

// providerEnv is the environment of the provider and the engine. Users will not have the author's variables.
func providerEnv() project.Env { return project.Environ().Bare() }

// binary is where a platform's executable is built.
func (b builder) binary(platform plugin.Platform) string {
	return filepath.Join(b.work, platform.String(), b.stamp.Executable(platform))
}

// tryHere builds for this machine, starts the provider and returns its protocol.
// It comes first, as what the provider says may stop the release before the long builds.
func (b builder) tryHere(ctx context.Context, here plugin.Platform) (protocol int, err error) {
	if archive := b.prebuilt[here]; archive != "" {
		err = plugin.Extract(archive, b.stamp.Executable(here), b.binary(here))
	} else {
		defer report.Building(b.reporter, "for %s", here)()
		_, compilers := b.recipe.Parallelism(1)
		err = b.compile(ctx, here, compilers)
	}
	if err != nil {
		return 0, err
	}
	protocol, err = plugin.Handshake(ctx, b.binary(here), providerEnv().List())
	if err != nil {
		return 0, &report.Problem{
			What:   "the release build does not start as a provider",
			Detail: err.Error(),
			Fix:    "It must start with no settings or credentials. `tfdev doctor` may say more.",
		}
	}
	return protocol, nil
}

// buildAll puts a zip for every platform in the stage.
func (b builder) buildAll(ctx context.Context) error {
	platforms := b.recipe.Platforms
	builds, compilers := b.recipe.Parallelism(len(platforms))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(builds)
	for i, platform := range platforms {
		group.Go(func() error {
			defer report.Building(b.reporter, "for %s (%d of %d)", platform, i+1, len(platforms))()
			return b.stageZip(ctx, platform, compilers)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	verb := "built"
	if len(b.prebuilt) > 0 {
		verb = "took"
	}
	reportStep(b.reporter, Build, "%s %s", verb, report.Count(len(platforms), "zip"))
	return nil
}

func (b builder) stageZip(ctx context.Context, platform plugin.Platform, compilers int) error {
	staged := filepath.Join(b.stage, b.stamp.Zip(platform))
	if archive := b.prebuilt[platform]; archive != "" {
		return copyFile(archive, staged)
	}
	// tryHere has built this machine's already.
	if _, err := os.Stat(b.binary(platform)); err != nil {
		if err := b.compile(ctx, platform, compilers); err != nil {
			return err
		}
	}
	// A large provider's executables would fill a runner's disk.
	return errors.Join(b.pack(platform, staged), os.Remove(b.binary(platform)))
}

func (b builder) compile(ctx context.Context, platform plugin.Platform, compilers int) error {
	flags, err := b.recipe.Flags(platform)
	if err != nil {
		return err
	}
	target := build.For(b.project, platform)
	target.Tags = slices.Concat(target.Tags, flags.Tags)
	goFlags := append([]string{"-p=" + strconv.Itoa(compilers)}, flags.Go...)
	err = target.Static(ctx, b.reporter, b.binary(platform), flags.Ldflags, goFlags...)
	if err == nil || ctx.Err() != nil {
		return err
	}
	return errors.Join(&report.Problem{
		What: "the build for " + platform.String() + " failed",
		Fix:  "Correct the code, or leave that platform out of release.platforms.",
	}, err)
}

// pack writes a platform's zip. Its comment is the commit, by which --prebuilt knows a zip from another run.
func (b builder) pack(platform plugin.Platform, path string) error {
	out, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(out)
	for _, licence := range b.project.Licences() {
		err = errors.Join(err, addToZip(archive, licence, 0o644, b.stamp.Date))
	}
	return errors.Join(
		err,
		addToZip(archive, b.binary(platform), 0o755, b.stamp.Date),
		archive.SetComment(b.stamp.Commit),
		archive.Close(),
		out.Close(),
	)
}

func addToZip(archive *zip.Writer, path string, mode fs.FileMode, date time.Time) error {
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	header := &zip.FileHeader{Name: filepath.Base(path), Method: zip.Deflate, Modified: date}
	header.SetMode(mode)
	entry, err := archive.CreateHeader(header)
	if err != nil {
		return err
	}
	_, err = io.Copy(entry, in)
	return err
}
