package release

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// providerEnv is the environment of the provider and the engine. Users will not have the author's variables.
func providerEnv() project.Env { return project.Environ().Bare() }

func (j *job) binary(platform plugin.Platform) string {
	return filepath.Join(j.work, platform.String(), j.executable(platform))
}

// tryHere builds for this machine first: what the binary says may stop the release before the long builds.
func (j *job) tryHere(ctx context.Context) (err error) {
	here := j.engine.Platform
	if archive := j.prebuilt[here]; archive != "" {
		err = plugin.Extract(archive, j.executable(here), j.binary(here))
	} else {
		defer report.Busy(j.r, "building for %s", here)()
		_, compilers := parallelism(build.Memory(), j.recipe.largest, runtime.GOMAXPROCS(0), 1)
		err = j.compile(ctx, here, compilers)
	}
	if err != nil {
		return err
	}
	if j.protocol, err = plugin.Handshake(ctx, j.binary(here), providerEnv().List()); err != nil {
		return &report.Problem{What: "the release build does not start as a provider", Detail: err.Error(), Fix: "It must start with no settings or credentials. `tfdev doctor` may say more."}
	}
	return j.matchManifest()
}

func (j *job) compile(ctx context.Context, platform plugin.Platform, compilers int) error {
	ldflags, err := j.ldflags(platform)
	if err != nil {
		return err
	}
	target, f := build.For(j.project, platform), j.recipe.flavour(platform)
	target.Tags = slices.Concat(target.Tags, f.tags)
	err = target.Static(ctx, j.r, j.binary(platform), ldflags, append([]string{"-p=" + strconv.Itoa(compilers)}, f.flags...)...)
	if err != nil && ctx.Err() == nil {
		return errors.Join(&report.Problem{What: "the build for " + platform.String() + " failed", Fix: "Correct the code, or leave that platform out of release.platforms."}, err)
	}
	return err
}

func (j *job) buildAll(ctx context.Context) error {
	platforms := j.recipe.platforms
	builds, compilers := parallelism(build.Memory(), j.recipe.largest, runtime.GOMAXPROCS(0), len(platforms))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(builds)
	for i, platform := range platforms {
		group.Go(func() error {
			defer report.Busy(j.r, "building for %s (%d of %d)", platform, i+1, len(platforms))()
			staged := filepath.Join(j.stage, j.zip(platform))
			if archive := j.prebuilt[platform]; archive != "" {
				return copyFile(archive, staged)
			}
			if _, err := os.Stat(j.binary(platform)); err != nil {
				if err := j.compile(ctx, platform, compilers); err != nil {
					return err
				}
			}
			// A large provider's binaries would fill a runner's disk.
			return errors.Join(j.pack(platform, staged), os.Remove(j.binary(platform)))
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	j.done(Build, "%s %s", map[bool]string{true: "built", false: "took"}[j.Prebuilt == ""], report.Count(len(platforms), "zip"))
	return nil
}

// pack writes a platform's zip. Its comment is the commit, by which --prebuilt knows a zip from another run.
func (j *job) pack(platform plugin.Platform, path string) error {
	out, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(out)
	add := func(source string, mode fs.FileMode) error {
		in, err := os.Open(source)
		if err != nil {
			return err
		}
		defer in.Close()
		header := &zip.FileHeader{Name: filepath.Base(source), Method: zip.Deflate, Modified: j.date}
		header.SetMode(mode)
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.Copy(entry, in)
		}
		return err
	}
	for _, licence := range j.licences() {
		err = errors.Join(err, add(licence, 0o644))
	}
	return errors.Join(err, add(j.binary(platform), 0o755), archive.SetComment(j.commit), archive.Close(), out.Close())
}
