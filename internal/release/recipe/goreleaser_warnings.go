package recipe

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// notCarriedOver warns of each thing that goreleaser did with this file, and tfdev will not.
func (file goreleaserFile) notCarriedOver(place report.Place) (warnings report.Problems) {
	warn := func(what, fix string) {
		warnings = append(warnings, &report.Problem{Warning: true, What: what, Fix: fix, Place: place})
	}
	for _, b := range file.Builds {
		for _, key := range []string{"overrides", "hooks", "gcflags", "asmflags", "buildmode", "goamd64"} {
			if _, isSet := b.Rest[key]; isSet {
				warn("goreleaser's build has "+key+", which tfdev does not carry over",
					"See that the release is right without it, and take it out of this file.")
			}
		}
		if !slices.Contains(b.Goarm.or(armVersion), armVersion) {
			warn("goreleaser built for a later arm than version 6, "+
				"which is what the registries mean by arm, and what tfdev builds", "")
		}
		for _, assignment := range slices.Concat(file.Env, b.Env) {
			if assignment != "CGO_ENABLED=0" && assignment != "GO111MODULE=on" {
				name, _, _ := strings.Cut(assignment, "=")
				warn("goreleaser set "+name+" for the build, and tfdev does not",
					"Set it in the workflow, if it still matters. A release is always built without cgo.")
			}
		}
	}
	for _, hook := range file.Before.Hooks {
		if !strings.HasPrefix(hook.Value, "go mod ") {
			warn("goreleaser ran a hook before the build, and tfdev does not: "+hook.Value,
				"Run it in an earlier step of the workflow, if it still matters.")
		}
	}
	for _, glob := range file.archivedFiles() {
		// A glob such as none* is goreleaser's way to ask for no file.
		if !isLicence(strings.TrimSuffix(glob, "*")) && !strings.HasPrefix(glob, "none") {
			warn("goreleaser put "+glob+" in each zip, and tfdev puts only the licence there",
				"To ship it, list it under release.extra_files in tfdev.yaml.")
		}
	}
	for _, extra := range file.Release.ExtraFiles {
		if !strings.HasSuffix(extra.Glob, "manifest.json") {
			warn("goreleaser uploaded "+extra.Glob+" too",
				"List such files under release.extra_files in tfdev.yaml, and take them out of this file.")
		}
	}
	return warnings
}

// archivedFiles lists the globs that goreleaser put in each zip.
func (file goreleaserFile) archivedFiles() (globs []string) {
	for _, archive := range file.Archives {
		for _, node := range archive.Files {
			// An entry is a glob, or a mapping with one under src. Decode fails for the first, and changes nothing.
			entry := struct{ Src string }{node.Value}
			_ = node.Decode(&entry)
			globs = append(globs, entry.Src)
		}
	}
	return globs
}
