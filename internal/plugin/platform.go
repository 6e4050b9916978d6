// Package plugin handles a provider's build on disk.
package plugin

import (
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// A Platform is an operating system and a processor, in Go's names.
type Platform struct{ OS, Arch string }

// Host is the platform that tfdev runs on. The engine's may differ, as under Rosetta.
var Host = Platform{runtime.GOOS, runtime.GOARCH}

var platformForm = regexp.MustCompile(`^([a-z0-9]+)[_/]([a-z0-9]+)$`)

// ParsePlatform reads OS_ARCH or OS/ARCH.
func ParsePlatform(text string) (Platform, error) {
	match := platformForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return Platform{}, fmt.Errorf("%q is not a platform; write it as OS_ARCH, such as linux_amd64", text)
	}
	return Platform{match[1], match[2]}, nil
}

func (p Platform) String() string { return p.OS + "_" + p.Arch }

// MarshalText gives the OS_ARCH form in JSON.
func (p Platform) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads the OS_ARCH form.
func (p *Platform) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePlatform(string(text))
	return err
}

// Exe gives a program's file name on this platform.
func (p Platform) Exe(name string) string {
	if p.OS == "windows" {
		return name + ".exe"
	}
	return name
}

// ParsePlatforms reads a list, and drops repeats.
func ParsePlatforms(texts []string) (platforms []Platform, err error) {
	for _, text := range texts {
		platform, err := ParsePlatform(text)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(platforms, platform) {
			platforms = append(platforms, platform)
		}
	}
	return platforms, nil
}

// Prefix starts the file name of every provider.
const Prefix = "terraform-provider-"

// A Package is one version of a provider for one platform.
type Package struct {
	Address  tfaddr.Provider
	Version  string
	Platform Platform
}

// Dir is the package's folder in an unpacked filesystem mirror.
func (p Package) Dir(mirror string) string {
	a := p.Address
	return filepath.Join(mirror, a.Hostname.String(), a.Namespace, a.Type, p.Version, p.Platform.String())
}

// Path is the package's executable in an unpacked filesystem mirror.
func (p Package) Path(mirror string) string {
	return filepath.Join(p.Dir(mirror), p.Platform.Exe(Prefix+p.Address.Type+"_v"+p.Version))
}
