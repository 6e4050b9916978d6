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
	".config/goreleaser.yml", ".config/goreleaser.yaml",
	".goreleaser.yml", ".goreleaser.yaml",
	"goreleaser.yml", "goreleaser.yaml",
}

// goreleaserFile is the part of .goreleaser.yml that tfdev honours. goreleaser_keys.go judges the rest.
type goreleaserFile struct {
	Builds  []goreleaserBuild
	Release struct{ Draft bool }
}

type goreleaserBuild struct {
	Goos, Goarch, Targets          list
	Goarm, Goamd64, Goarm64, Go386 list
	Ignore                         []ignoreRule
	Ldflags                        list
	Flags, Tags                    words
	Dir, Main, Skip                string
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

// words may be written as one text, which is split at spaces. An item of a list is never split.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*w = strings.Fields(node.Value)
		return nil
	}
	return node.Decode((*[]string)(w))
}

// A goreleaserReader reads the file for one release.
type goreleaserReader struct {
	Request
	// dirs are where goreleaser may have been run: the provider's root, and the repository's top.
	dirs []string
	// mainDir is the folder of the provider's main package.
	mainDir   string
	buildable []plugin.Platform
}

func (g goreleaserReader) find() (dir, name string) {
	for _, dir := range g.dirs {
		for _, name := range goreleaserPaths {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return dir, name
			}
		}
	}
	return "", ""
}

// read returns the recipe in the provider's goreleaser file, and names what tfdev does not carry over.
func (g goreleaserReader) read() (Recipe, report.Problems) {
	dir, name := g.find()
	if name == "" {
		return Recipe{}, nil
	}
	path := filepath.Join(dir, name)
	file, root, err := parseGoreleaser(path)
	if err != nil {
		return Recipe{}, report.Problems{{
			What:   "cannot read goreleaser's file, which says what has shipped so far",
			Detail: err.Error(),
			Fix:    "Correct it, or delete it and set release.platforms and release.ldflags.",
			Place:  report.Place{File: path},
		}}
	}
	buildsProvider := func(b goreleaserBuild) bool { return b.mainDir(dir) == g.mainDir }
	builds := slices.DeleteFunc(file.Builds, goreleaserBuild.isSkipped)
	judge := keyJudge{Request: g.Request, path: path, buildsProvider: buildsProvider, builds: len(builds)}
	if slices.ContainsFunc(builds, buildsProvider) {
		// The others are of other programs.
		builds = slices.DeleteFunc(builds, func(b goreleaserBuild) bool { return !buildsProvider(b) })
	}

	r := Recipe{Source: "from " + name, byPlatform: map[plugin.Platform]Flags{}}
	if file.Release.Draft {
		r.DraftedBy = name
	}
	if len(builds) > 0 {
		r.common, r.Chosen = builds[0].flags(), true
	}
	for _, b := range builds {
		for _, platform := range b.platforms() {
			// Like goreleaser, pass over the pairs that go lacks.
			if slices.Contains(g.buildable, platform) && !slices.Contains(r.Platforms, platform) {
				r.Platforms = append(r.Platforms, platform)
				r.byPlatform[platform] = b.flags()
			}
		}
	}
	return r, judge.section("", root)
}

func parseGoreleaser(path string) (file goreleaserFile, root *yaml.Node, _ error) {
	text, err := textfile.Read(path, textfile.MiB)
	if err != nil {
		return file, nil, err
	}
	// Only reading all of it finds an anchor that holds itself, which keyJudge would follow for ever.
	if err := yaml.Unmarshal(text, new(any)); err != nil {
		return file, nil, err
	}
	root = &yaml.Node{}
	if err := yaml.Unmarshal(text, root); err != nil {
		return file, nil, err
	}
	return file, root, root.Decode(&file)
}

func (b goreleaserBuild) isSkipped() bool { return b.Skip == "true" }

// mainDir returns the folder of the build's main package, for a goreleaser that is run in dir.
func (b goreleaserBuild) mainDir(dir string) string {
	main := filepath.Join(dir, b.Dir, b.Main)
	if filepath.Ext(main) == ".go" {
		return filepath.Dir(main)
	}
	return main
}

func (b goreleaserBuild) flags() Flags {
	const defaultLdflags = "-X main.version={{.Version}} -X main.commit={{.Commit}} -X main.date={{.Date}}"
	return Flags{
		Tags: b.Tags,
		// Every release build has -trimpath already.
		Go:      slices.DeleteFunc(slices.Clone(b.Flags), func(flag string) bool { return flag == "-trimpath" }),
		Ldflags: strings.Join(b.Ldflags.or(defaultLdflags), " "),
	}
}
