package schema

import (
	"fmt"

	"github.com/hashicorp/go-version"
	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/git"
)

// A Bump is the part of a version number that a release raises.
type Bump string

// The bumps.
const (
	Major Bump = "major"
	Minor Bump = "minor"
	Patch Bump = "patch"
)

// Bump returns what the differences call for after a ref, and the next version if the ref is a version tag.
// Before 1.0.0, a minor version is how a break is announced.
func (ds Differences) Bump(ref string) (bump Bump, next string) {
	switch {
	case len(ds.Breaking()) > 0 && semver.Major(ref) != "v0":
		bump = Major
	case len(ds) > 0:
		bump = Minor
	default:
		bump = Patch
	}
	if !git.IsVersion(ref) {
		return bump, ""
	}
	v, err := version.NewVersion(ref)
	if err != nil {
		return bump, ""
	}
	numbers := v.Segments()
	major, minor, patch := numbers[0], numbers[1], numbers[2]
	switch bump {
	case Major:
		return bump, fmt.Sprintf("v%d.0.0", major+1)
	case Minor:
		return bump, fmt.Sprintf("v%d.%d.0", major, minor+1)
	}
	return bump, fmt.Sprintf("v%d.%d.%d", major, minor, patch+1)
}

// Announces reports whether going from one version tag to the next tells users to expect a break.
func Announces(from, to string) bool {
	if semver.Major(to) == "v0" {
		return semver.MajorMinor(from) != semver.MajorMinor(to)
	}
	return semver.Major(from) != semver.Major(to)
}
