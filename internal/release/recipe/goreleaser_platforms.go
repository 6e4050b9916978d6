package recipe

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
)

// firstClassTargets are what goreleaser means by go_first_class.
var firstClassTargets = list{
	"darwin_amd64", "darwin_arm64",
	"linux_386", "linux_amd64", "linux_arm", "linux_arm64",
	"windows_386", "windows_amd64",
}

func isFirstClass(target string) bool { return strings.HasSuffix(target, "_first_class") }

// parseTarget reads OS_ARCH, which may end in a variant, as linux_amd64_v1 does.
func parseTarget(target string) (_ plugin.Platform, variant string) {
	system, rest, _ := strings.Cut(target, "_")
	arch, variant, _ := strings.Cut(rest, "_")
	return plugin.Platform{OS: system, Arch: arch}, variant
}

// platforms lists those of a build, with goreleaser's defaults.
func (b goreleaserBuild) platforms() (platforms []plugin.Platform) {
	for _, target := range b.Targets {
		meant := list{target}
		if isFirstClass(target) {
			meant = firstClassTargets
		}
		for _, each := range meant {
			platform, _ := parseTarget(each)
			platforms = append(platforms, platform)
		}
	}
	if len(b.Targets) > 0 {
		return platforms
	}
	for _, system := range b.Goos.or("darwin", "linux", "windows") {
		for _, arch := range b.Goarch.or("386", "amd64", "arm64") {
			if platform := (plugin.Platform{OS: system, Arch: arch}); !b.ignores(platform) {
				platforms = append(platforms, platform)
			}
		}
	}
	return platforms
}

// ignores reports whether the build leaves out every variant of a platform.
func (b goreleaserBuild) ignores(platform plugin.Platform) bool {
	listed := map[string]list{"arm": b.Goarm, "amd64": b.Goamd64, "arm64": b.Goarm64, "386": b.Go386}
	for _, variant := range listed[platform.Arch].or(variants[platform.Arch]) {
		if !slices.ContainsFunc(b.Ignore, func(rule ignoreRule) bool { return rule.matches(platform, variant) }) {
			return false
		}
	}
	return true
}

// An ignoreRule leaves platforms out of a build. An empty field matches anything.
type ignoreRule struct {
	Goos, Goarch                   string
	Goarm, Goamd64, Goarm64, Go386 string
	// These are variants that tfdev never chooses, so it takes a rule with one to leave the usual variant in.
	Gomips, Goppc64, Goriscv64 string
}

func (rule ignoreRule) matches(platform plugin.Platform, variant string) bool {
	named := map[string]string{"arm": rule.Goarm, "amd64": rule.Goamd64, "arm64": rule.Goarm64, "386": rule.Go386}
	for arch, wanted := range named {
		if wanted != "" && (arch != platform.Arch || wanted != variant) {
			return false
		}
	}
	return (rule.Goos == "" || rule.Goos == platform.OS) &&
		(rule.Goarch == "" || rule.Goarch == platform.Arch) &&
		rule.Gomips+rule.Goppc64+rule.Goriscv64 == ""
}
