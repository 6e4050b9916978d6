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
	switch bump = Patch; {
	case len(ds.Breaking()) > 0 && semver.Major(ref) != "v0":
		bump = Major
	case len(ds) > 0:
		bump = Minor
	}
	if !git.IsVersion(ref) {
		return bump, ""
	}
	v, err := version.NewVersion(ref)
	if err != nil {
		return bump, ""
	}
	n := v.Segments()
	n = map[Bump][]int{Major: {n[0] + 1, 0, 0}, Minor: {n[0], n[1] + 1, 0}, Patch: {n[0], n[1], n[2] + 1}}[bump]
	return bump, fmt.Sprintf("v%d.%d.%d", n[0], n[1], n[2])
}

// Announces reports whether going from one version tag to the next tells users to expect a break.
func Announces(from, to string) bool {
	return semver.Major(from) != semver.Major(to) || semver.Major(to) == "v0" && semver.MajorMinor(from) != semver.MajorMinor(to)
}
