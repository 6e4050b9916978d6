// Package recipe decides what a release builds: the platforms, the flags for each, and how many at once.
package recipe

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// usualPlatforms are those that nearly every published provider has.
var usualPlatforms = []string{
	"darwin_amd64", "darwin_arm64",
	"freebsd_386", "freebsd_amd64", "freebsd_arm", "freebsd_arm64",
	"linux_386", "linux_amd64", "linux_arm", "linux_arm64",
	"windows_386", "windows_amd64", "windows_arm64",
}

// A Recipe is what to build.
type Recipe struct {
	Platforms []plugin.Platform
	// Source words where the platforms came from, such as "as asked".
	Source string
	// Chosen says that the author listed the platforms, in the settings or for goreleaser.
	Chosen bool
	// DraftedBy names goreleaser's file, if that asks for a draft.
	DraftedBy string
	// Stamp is what the flags are filled in with.
	Stamp Stamp

	// These flags are still templates. common holds for a platform with no entry in byPlatform.
	common     Flags
	byPlatform map[plugin.Platform]Flags
	// packages are those that the provider is built from. It is nil if go could not list them.
	packages []build.Package
}

// Flags say how to build for one platform.
type Flags struct {
	// Tags are build tags, and Go are other flags of go build.
	Tags, Go []string
	Ldflags  string
}

// A Request is the release that a recipe is for.
type Request struct {
	Stamp Stamp
	// Repository is OWNER/NAME, or empty if the release has no need of one.
	Repository          string
	Prebuilt, Publishes bool
}

// Read takes the platforms and the linker flags each from the settings, else from goreleaser's file,
// else the usual ones. With problems, it still returns as much of the recipe as it could read.
func Read(
	ctx context.Context, p *project.Project, request Request, reporter report.Reporter,
) (Recipe, report.Problems) {
	target := build.For(p, plugin.Host)
	target.Cgo = false
	buildable, err := target.Platforms(ctx, reporter)
	if err != nil {
		return Recipe{}, report.ProblemsOf(err)
	}
	r, problems := goreleaserReader{
		Request:   request,
		dirs:      []string{p.Root, git.Repo(p.Root).Top(ctx)},
		mainDir:   filepath.Join(p.Root, p.Main),
		buildable: buildable,
	}.read()
	r.Stamp = request.Stamp

	settings := p.Settings.Release
	var unbuildable report.Problems
	switch {
	case len(settings.Platforms) > 0:
		r.Source, r.Chosen = "as asked", true
		r.Platforms, unbuildable = parsePlatforms(settings.Platforms, buildable)
	case !r.Chosen:
		r.Source = "as is usual"
		r.Platforms, unbuildable = parsePlatforms(usualPlatforms, buildable)
	}
	problems = append(problems, unbuildable...)
	if settings.Ldflags != "" {
		r.setLdflags(settings.Ldflags)
	}
	if p.Settings.Build.Cgo && !request.Prebuilt {
		problems = append(problems, &report.Problem{
			Warning: true,
			What: "cgo is on for development, " +
				"but a release is built without it, so that it runs where there is no C library",
		})
	}

	flags, err := r.Flags(plugin.Host)
	if err != nil {
		return r, append(problems, report.ProblemsOf(err)...)
	}
	target.Tags = slices.Concat(target.Tags, flags.Tags)
	packages, err := target.Packages(ctx, reporter)
	if err != nil {
		return r, append(problems, report.ProblemsOf(err)...)
	}
	r.packages = packages
	return r, append(problems, r.checkFlags()...)
}

func parsePlatforms(texts []string, buildable []plugin.Platform) (platforms []plugin.Platform, bad report.Problems) {
	for _, text := range texts {
		platform, err := plugin.ParsePlatform(text)
		switch {
		case err != nil || !slices.Contains(buildable, platform):
			bad = append(bad, &report.Problem{
				What: fmt.Sprintf("go cannot build for the platform %q", text),
				Fix:  "Write it as OS_ARCH, such as linux_amd64; `go tool dist list` has them all.",
			})
		case !slices.Contains(platforms, platform):
			platforms = append(platforms, platform)
		}
	}
	return platforms, bad
}

func (r *Recipe) setLdflags(template string) {
	r.common.Ldflags = template
	for platform, flags := range r.byPlatform {
		flags.Ldflags = template
		r.byPlatform[platform] = flags
	}
}
