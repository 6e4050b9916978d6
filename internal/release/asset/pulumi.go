package asset

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tfdev/tfdev/internal/plugin"
)

// PulumiArchive names the archive that Pulumi downloads for a package's plugin. The version has no leading v.
func PulumiArchive(pkg, version string, p plugin.Platform) string {
	return fmt.Sprintf("pulumi-resource-%s-v%s-%s-%s.tar.gz", pkg, version, p.OS, p.Arch)
}

var pulumiArchive = regexp.MustCompile(`^pulumi-resource-.+?-v(\d+\.\d+\.\d+.*)-([a-z]+)-([a-z0-9]+)\.tar\.gz$`)

// ParsePulumiArchive returns the version and the platform in such a name.
func ParsePulumiArchive(file string) (version string, _ plugin.Platform, ok bool) {
	match := pulumiArchive.FindStringSubmatch(file)
	if match == nil {
		return "", plugin.Platform{}, false
	}
	return match[1], plugin.Platform{OS: match[2], Arch: match[3]}, true
}

// ForPulumi keeps the platforms that Pulumi downloads plugins for.
func ForPulumi(platforms []plugin.Platform) []plugin.Platform {
	return slices.DeleteFunc(slices.Clone(platforms), func(p plugin.Platform) bool {
		return !slices.Contains([]string{"darwin", "linux", "windows"}, p.OS) || p.Arch != "amd64" && p.Arch != "arm64"
	})
}
