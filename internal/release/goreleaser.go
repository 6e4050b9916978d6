package release

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// goreleaserFile is the part of .goreleaser.yml that decides what ships.
type goreleaserFile struct {
	Before   struct{ Hooks []yaml.Node }
	Env      list
	Builds   []goreleaserBuild
	Archives []struct{ Files []yaml.Node }
	Release  struct {
		ExtraFiles []struct{ Glob string } `yaml:"extra_files"`
	}
}

type goreleaserBuild struct {
	Goos, Goarch, Targets, Env, Ldflags, Flags, Tags list
	Ignore                                           []struct{ Goos, Goarch, Goarm string }
	Skip                                             string
	Goarm                                            list
	// Rest holds the keys that tfdev does not carry over.
	Rest map[string]yaml.Node `yaml:",inline"`
}

// A list may be written as its only item.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = list{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

func (l list) or(defaults ...string) list {
	if len(l) == 0 {
		return defaults
	}
	return l
}

// readGoreleaser returns the recipe in the provider's goreleaser file, and warns of what tfdev does not carry over.
func readGoreleaser(root string, buildable []plugin.Platform) (r recipe, problems report.Problems) {
	candidates := []string{".goreleaser.yml", ".goreleaser.yaml", "goreleaser.yml", "goreleaser.yaml", ".config/goreleaser.yml", ".config/goreleaser.yaml"}
	i := slices.IndexFunc(candidates, func(name string) bool { _, err := os.Stat(filepath.Join(root, name)); return err == nil })
	if i < 0 {
		return r, nil
	}
	place := report.Place{File: filepath.Join(root, candidates[i])}
	warn := func(what, fix string) {
		problems = append(problems, &report.Problem{Warning: true, What: what, Fix: fix, Place: place})
	}
	var file goreleaserFile
	data, err := readSmall(place.File, 1<<20)
	if err == nil {
		err = yaml.Unmarshal(data, &file)
	}
	if err != nil {
		return r, report.Problems{{What: "cannot read goreleaser's file, which says what has shipped so far", Detail: err.Error(), Fix: "Correct it, or delete it and set release.platforms and release.ldflags.", Place: place}}
	}
	r = recipe{source: "from " + candidates[i], special: map[plugin.Platform]flavour{}}
	for _, b := range file.Builds {
		if b.Skip == "true" {
			continue
		}
		f := flavour{ldflags: strings.Join(b.Ldflags.or("-X main.version={{.Version}} -X main.commit={{.Commit}} -X main.date={{.Date}}"), " "), tags: b.Tags, flags: slices.DeleteFunc(strings.Fields(strings.Join(b.Flags, " ")), func(flag string) bool { return flag == "-trimpath" })}
		if !r.chosen {
			r.common, r.chosen = f, true
		}
		for _, platform := range b.platforms(buildable) {
			if _, seen := r.special[platform]; !seen {
				r.platforms, r.special[platform] = append(r.platforms, platform), f
			}
		}
		for _, key := range []string{"overrides", "hooks", "gcflags", "asmflags", "buildmode", "goamd64"} {
			if _, set := b.Rest[key]; set {
				warn("goreleaser's build has "+key+", which tfdev does not carry over", "See that the release is right without it, and take it out of this file.")
			}
		}
		if !slices.Contains(b.Goarm.or("6"), "6") {
			warn("goreleaser built for a later arm than version 6, which is what the registries mean by arm, and what tfdev builds", "")
		}
		for _, assignment := range slices.Concat(file.Env, b.Env) {
			if assignment != "CGO_ENABLED=0" && assignment != "GO111MODULE=on" {
				name, _, _ := strings.Cut(assignment, "=")
				warn("goreleaser set "+name+" for the build, and tfdev does not", "Set it in the workflow, if it still matters. A release is always built without cgo.")
			}
		}
	}
	for _, hook := range file.Before.Hooks {
		if !strings.HasPrefix(hook.Value, "go mod ") {
			warn("goreleaser ran a hook before the build, and tfdev does not: "+hook.Value, "Run it in an earlier step of the workflow, if it still matters.")
		}
	}
	for _, archive := range file.Archives {
		for _, node := range archive.Files {
			entry := struct{ Src string }{node.Value}
			if _ = node.Decode(&entry); !licenceName.MatchString(strings.TrimSuffix(entry.Src, "*")) && !strings.HasPrefix(entry.Src, "none") {
				warn("goreleaser put "+entry.Src+" in each zip, and tfdev puts only the licence there", "To ship it, list it under release.extra_files in tfdev.yaml.")
			}
		}
	}
	for _, extra := range file.Release.ExtraFiles {
		if !strings.HasSuffix(extra.Glob, "manifest.json") {
			warn("goreleaser uploaded "+extra.Glob+" too", "List such files under release.extra_files in tfdev.yaml, and take them out of this file.")
		}
	}
	return r, problems
}

// platforms follows goreleaser: it has defaults of its own, and passes over the pairs that go lacks.
func (b goreleaserBuild) platforms(buildable []plugin.Platform) (platforms []plugin.Platform) {
	var pairs []plugin.Platform
	for _, target := range b.Targets {
		if strings.Contains(target, "first_class") {
			return goreleaserBuild{Targets: strings.Fields("darwin_amd64 darwin_arm64 linux_386 linux_amd64 linux_arm linux_arm64 windows_386 windows_amd64")}.platforms(buildable)
		}
		parts := append(strings.Split(target, "_"), "")
		pairs = append(pairs, plugin.Platform{OS: parts[0], Arch: parts[1]})
	}
	if len(b.Targets) == 0 {
		for _, system := range b.Goos.or("darwin", "linux", "windows") {
			for _, arch := range b.Goarch.or("386", "amd64", "arm64") {
				if !slices.ContainsFunc(b.Ignore, func(ignore struct{ Goos, Goarch, Goarm string }) bool {
					return slices.Contains([]string{"", system}, ignore.Goos) && slices.Contains([]string{"", arch}, ignore.Goarch) && (ignore.Goarm == "" || ignore.Goarm == "6" && arch == "arm")
				}) {
					pairs = append(pairs, plugin.Platform{OS: system, Arch: arch})
				}
			}
		}
	}
	return slices.DeleteFunc(pairs, func(p plugin.Platform) bool { return !slices.Contains(buildable, p) })
}
