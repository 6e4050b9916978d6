// Package self says which version of tfdev this is.
package self

import (
	"cmp"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// Repository is tfdev's on GitHub, and so the name of its action.
const Repository = "tfdev/tfdev"

const (
	modulePath = "github.com/" + Repository
	// unknown is go's word for a build that it could give no version.
	unknown = "(devel)"
)

// stamped is the version that the linker gave package main, if it did.
var stamped string

// Stamp records that version. It is called once, before any other function here.
func Stamp(version string) { stamped = version }

// Version returns the released version, or else names the commit, if go recorded either.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(stamped, versionIn(info))
}

// Tag returns the tag that this very tfdev was released under, or nothing.
func Tag() string { return tagOf(Version()) }

func versionIn(info *debug.BuildInfo) string {
	if info == nil {
		return unknown
	}
	// Another program may have tfdev as a library.
	for _, dependency := range info.Deps {
		if dependency.Path == modulePath {
			return cmp.Or(cmp.Or(dependency.Replace, dependency).Version, unknown)
		}
	}
	// In a clone go makes this from the commit, as v0.0.0-DATE-HASH, and adds +dirty if files have changed.
	return cmp.Or(info.Main.Version, unknown)
}

func tagOf(version string) string {
	tag := "v" + strings.TrimPrefix(version, "v")
	isSnapshot := strings.Contains(tag, "-SNAPSHOT-") // That is goreleaser's mark.
	if semver.Canonical(tag) != tag || module.IsPseudoVersion(tag) || isSnapshot {
		return ""
	}
	return tag
}
