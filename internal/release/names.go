package release

import (
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
)

// names gives the file names that the registries look for. Version has no v.
type names struct{ Name, Version string }

const (
	sumsSuffix      = "_SHA256SUMS"
	signatureSuffix = sumsSuffix + ".sig"
	manifestSuffix  = "_manifest.json"
)

func (n names) stem() string                 { return plugin.Prefix + n.Name + "_" + n.Version }
func (n names) zip(p plugin.Platform) string { return n.stem() + "_" + p.String() + ".zip" }
func (n names) manifest() string             { return n.stem() + manifestSuffix }
func (n names) sums() string                 { return n.stem() + sumsSuffix }
func (n names) signature() string            { return n.stem() + signatureSuffix }

func (n names) executable(p plugin.Platform) string {
	return p.Exe(plugin.Prefix + n.Name + "_v" + n.Version)
}

// platformOf reads the name of one of this version's zips.
func (n names) platformOf(file string) (plugin.Platform, bool) {
	platform, err := plugin.ParsePlatform(strings.TrimSuffix(strings.TrimPrefix(file, n.stem()+"_"), ".zip"))
	return platform, err == nil && n.zip(platform) == file
}

var releaseFile = regexp.MustCompile(`^(?i:` + plugin.Prefix + `)([^_]+)_([^_]+)(?:_\w+\.zip|_manifest\.json|_SHA256SUMS(?:\.sig)?)$`)

// isReleaseFile reports whether a file has the name of one that the registries read, in any version.
func isReleaseFile(file string) bool { return releaseFile.MatchString(file) }
