package rules

import (
	"slices"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// OpenTofu's registry looks for a zip of each pair of these, and for no other.
var (
	tofuSystems       = []string{"darwin", "freebsd", "linux", "openbsd", "solaris", "windows"}
	tofuArchitectures = []string{"386", "amd64", "arm", "arm64"}
)

// JudgePlatforms warns of those that a registry will not offer.
func JudgePlatforms(platforms []plugin.Platform) report.Problems {
	var unlisted []string
	for _, platform := range platforms {
		if !slices.Contains(tofuSystems, platform.OS) || !slices.Contains(tofuArchitectures, platform.Arch) {
			unlisted = append(unlisted, platform.String())
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	return report.Problems{{
		Warning: true,
		What:    "the OpenTofu Registry does not list these platforms, so its users will not find them",
		Objects: unlisted,
	}}
}
