// Package asset names the files of a release, in the form that the registries look for.
package asset

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
)

const (
	// SumsSuffix ends the name of the file that lists the checksums.
	SumsSuffix = "_SHA256SUMS"
	// SignatureSuffix ends the name of that file's signature.
	SignatureSuffix = SumsSuffix + ".sig"
)

// Names gives the file names of one version of a provider. Version has no leading v.
type Names struct{ Name, Version string }

// Stem starts the name of every file.
func (n Names) Stem() string { return plugin.Prefix + n.Name + "_" + n.Version }

// Zip names a platform's archive.
func (n Names) Zip(p plugin.Platform) string { return n.Stem() + "_" + p.String() + ".zip" }

// Manifest names the file that gives the provider's protocol.
func (n Names) Manifest() string { return n.Stem() + "_manifest.json" }

// Sums names the list of checksums.
func (n Names) Sums() string { return n.Stem() + SumsSuffix }

// Signature names the signature of the checksums.
func (n Names) Signature() string { return n.Stem() + SignatureSuffix }

// Executable names the provider inside a platform's zip. It is the only name with a v.
func (n Names) Executable(p plugin.Platform) string {
	return p.Exe(plugin.Prefix + n.Name + "_v" + n.Version)
}

// PlatformOf returns the platform of one of this version's zips, or false for any other file.
func (n Names) PlatformOf(file string) (plugin.Platform, bool) {
	text := strings.TrimSuffix(strings.TrimPrefix(file, n.Stem()+"_"), ".zip")
	platform, err := plugin.ParsePlatform(text)
	return platform, err == nil && n.Zip(platform) == file
}

var releaseFile = regexp.MustCompile(
	`^(?i:` + plugin.Prefix + `)([^_]+)_([^_]+)(?:_\w+\.zip|_manifest\.json|_SHA256SUMS(?:\.sig)?)$`)

// Parse returns the provider and the version in the name of a file that the registries read.
func Parse(file string) (Names, bool) {
	match := releaseFile.FindStringSubmatch(file)
	if match == nil {
		return Names{}, false
	}
	return Names{Name: match[1], Version: match[2]}, true
}

// IsReleaseFile reports whether a file has the name of one that the registries read, in any version.
func IsReleaseFile(file string) bool { return releaseFile.MatchString(file) }

// Missing names the wanted platforms that are not among those present.
func Missing(wanted, present []plugin.Platform) (names []string) {
	for _, platform := range wanted {
		if !slices.Contains(present, platform) {
			names = append(names, platform.String())
		}
	}
	return names
}
