package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// usualPlatforms are those that nearly every published provider has.
var usualPlatforms = strings.Fields(`darwin_amd64 darwin_arm64 freebsd_386 freebsd_amd64 freebsd_arm freebsd_arm64
	linux_386 linux_amd64 linux_arm linux_arm64 windows_386 windows_amd64 windows_arm64`)

// A recipe is what to build.
type recipe struct {
	platforms []plugin.Platform
	// source says where the platforms came from; chosen, that somebody chose them.
	source string
	chosen bool
	// common holds for a platform with no entry in special.
	common  flavour
	special map[plugin.Platform]flavour
	// largest is the size of the largest package's source, which decides the compiler's memory.
	largest int64
}

// A flavour is how to build for one platform.
type flavour struct {
	// ldflags is a template; see expand.
	ldflags     string
	tags, flags []string
}

func (r recipe) flavour(platform plugin.Platform) flavour {
	if f, ok := r.special[platform]; ok {
		return f
	}
	return r.common
}

// readRecipe takes the platforms and the linker flags each from the settings, else from goreleaser's file, else the usual ones.
func (j *job) readRecipe(ctx context.Context) error {
	settings, target := j.project.Settings, build.For(j.project, plugin.Host)
	target.Cgo = false
	buildable, err := target.Platforms(ctx, j.r)
	if err != nil {
		return err
	}
	var problems report.Problems
	j.recipe, problems = readGoreleaser(j.project.Root, buildable)
	r := &j.recipe
	texts := settings.Release.Platforms
	if len(texts) > 0 {
		r.platforms, r.source, r.chosen = nil, "as asked", true
	} else if !r.chosen {
		texts, r.source = usualPlatforms, "as is usual"
	}
	for _, text := range texts {
		platform, err := plugin.ParsePlatform(text)
		if err != nil || !slices.Contains(buildable, platform) {
			problems = append(problems, &report.Problem{What: fmt.Sprintf("go cannot build for the platform %q", text), Fix: "Write it as OS_ARCH, such as linux_amd64; `go tool dist list` has them all."})
		} else if !slices.Contains(r.platforms, platform) {
			r.platforms = append(r.platforms, platform)
		}
	}
	if settings.Release.Ldflags != "" {
		r.common.ldflags = settings.Release.Ldflags
		for platform, f := range r.special {
			f.ldflags = r.common.ldflags
			r.special[platform] = f
		}
	}
	if settings.Build.Cgo && j.Prebuilt == "" {
		problems = append(problems, &report.Problem{Warning: true, What: "cgo is on for development, but a release is built without it, so that it runs where there is no C library"})
	}
	target.Tags = slices.Concat(target.Tags, r.common.tags)
	packages, err := target.Packages(ctx, j.r)
	if err != nil {
		return errors.Join(problems, err)
	}
	r.largest = largestSource(packages)
	return errors.Join(problems, j.checkVariables(packages))
}
