package recipe

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// goreleaserPaths are where goreleaser looks for its file, in its order.
var goreleaserPaths = []string{
	".goreleaser.yml", ".goreleaser.yaml",
	"goreleaser.yml", "goreleaser.yaml",
	".config/goreleaser.yml", ".config/goreleaser.yaml",
}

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
	Goos, Goarch, Goarm, Targets list
	Env, Ldflags, Flags, Tags    list
	Ignore                       []ignoreRule
	Skip                         string
	// Rest holds the keys that tfdev does not carry over.
	Rest map[string]yaml.Node `yaml:",inline"`
}

// An ignoreRule leaves platforms out of a build. An empty field matches anything.
type ignoreRule struct{ Goos, Goarch, Goarm string }

func (rule ignoreRule) matches(platform plugin.Platform) bool {
	return (rule.Goos == "" || rule.Goos == platform.OS) &&
		(rule.Goarch == "" || rule.Goarch == platform.Arch) &&
		(rule.Goarm == "" || rule.Goarm == armVersion && platform.Arch == "arm")
}

// armVersion is what the registries mean by arm.
const armVersion = "6"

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
func readGoreleaser(root string, buildable []plugin.Platform) (Recipe, report.Problems) {
	i := slices.IndexFunc(goreleaserPaths, func(name string) bool {
		_, err := os.Stat(filepath.Join(root, name))
		return err == nil
	})
	if i < 0 {
		return Recipe{}, nil
	}
	place := report.Place{File: filepath.Join(root, goreleaserPaths[i])}
	var file goreleaserFile
	text, err := textfile.Read(place.File, textfile.MiB)
	if err == nil {
		err = yaml.Unmarshal(text, &file)
	}
	if err != nil {
		return Recipe{}, report.Problems{{
			What:   "cannot read goreleaser's file, which says what has shipped so far",
			Detail: err.Error(),
			Fix:    "Correct it, or delete it and set release.platforms and release.ldflags.",
			Place:  place,
		}}
	}
	file.Builds = slices.DeleteFunc(file.Builds, func(b goreleaserBuild) bool { return b.Skip == "true" })

	r := Recipe{Source: "from " + goreleaserPaths[i], byPlatform: map[plugin.Platform]Flags{}}
	if len(file.Builds) > 0 {
		r.common, r.Chosen = file.Builds[0].flags(), true
	}
	for _, b := range file.Builds {
		for _, platform := range b.platforms() {
			// Like goreleaser, pass over the pairs that go lacks.
			if slices.Contains(buildable, platform) && !slices.Contains(r.Platforms, platform) {
				r.Platforms = append(r.Platforms, platform)
				r.byPlatform[platform] = b.flags()
			}
		}
	}
	return r, file.notCarriedOver(place)
}

func (b goreleaserBuild) flags() Flags {
	const defaultLdflags = "-X main.version={{.Version}} -X main.commit={{.Commit}} -X main.date={{.Date}}"
	goFlags := strings.Fields(strings.Join(b.Flags, " "))
	return Flags{
		Tags: b.Tags,
		// Every release build has -trimpath already.
		Go:      slices.DeleteFunc(goFlags, func(flag string) bool { return flag == "-trimpath" }),
		ldflags: strings.Join(b.Ldflags.or(defaultLdflags), " "),
	}
}

// firstClassTargets are what goreleaser means by go_first_class.
var firstClassTargets = list{
	"darwin_amd64", "darwin_arm64",
	"linux_386", "linux_amd64", "linux_arm", "linux_arm64",
	"windows_386", "windows_amd64",
}

// platforms lists those of a build, with goreleaser's defaults.
func (b goreleaserBuild) platforms() (platforms []plugin.Platform) {
	targets := b.Targets
	if slices.ContainsFunc(targets, func(target string) bool { return strings.Contains(target, "first_class") }) {
		targets = firstClassTargets
	}
	for _, target := range targets {
		// A target may end in a variant, as linux_amd64_v1 does.
		system, rest, _ := strings.Cut(target, "_")
		arch, _, _ := strings.Cut(rest, "_")
		platforms = append(platforms, plugin.Platform{OS: system, Arch: arch})
	}
	if len(targets) > 0 {
		return platforms
	}
	for _, system := range b.Goos.or("darwin", "linux", "windows") {
		for _, arch := range b.Goarch.or("386", "amd64", "arm64") {
			platform := plugin.Platform{OS: system, Arch: arch}
			if !slices.ContainsFunc(b.Ignore, func(rule ignoreRule) bool { return rule.matches(platform) }) {
				platforms = append(platforms, platform)
			}
		}
	}
	return platforms
}
