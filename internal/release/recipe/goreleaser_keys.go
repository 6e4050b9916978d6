package recipe

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// The tables and the cases in this file are all that tfdev knows of goreleaser's keys.
// Any other is named in a warning, so one that a later goreleaser adds cannot pass in silence.

// sections hold further keys, or a list of such.
var sections = []string{
	"before", "builds", "builds.ignore", "archives", "archives.format_overrides", "checksum", "checksum.extra_files",
	"signs", "release", "release.github", "release.extra_files",
}

// quietKeys are honoured, or have no say in what ships, whatever their value.
var quietKeys = []string{
	// These are honoured.
	"builds.goos", "builds.goarch", "builds.flags", "builds.tags", "builds.ldflags", "release.draft",
	"builds.ignore.goos", "builds.ignore.goarch", "builds.ignore.goarm", "builds.ignore.goamd64",
	"builds.ignore.goarm64", "builds.ignore.go386",
	// keyJudge.build judges these together.
	"builds.dir", "builds.main",
	// These only tell goreleaser how to go about its work.
	"version", "pro", "dist", "report_sizes", "snapshot", "retry", "env_files", "metadata",
	"builds.id", "builds.mod_timestamp", "builds.no_unique_dist_dir", "builds.no_main_check",
	"archives.id", "archives.format_overrides.goos", "archives.allow_different_binary_count",
	"archives.strip_binary_directory",
	"signs.id", "signs.args", "signs.stdin", "signs.stdin_file", "signs.env", "signs.output",
	"release.preflight", "release.replace_existing_draft", "release.use_existing_draft",
	"release.replace_existing_artifacts", "release.github.token",
}

// usualValues are those with which a key asks for what tfdev does anyway.
var usualValues = map[string][]string{
	"force_token":                       {"github"},
	"builds.skip":                       {"true", "false"},
	"builds.builder":                    {"go"},
	"builds.tool":                       {"go"},
	"builds.gobinary":                   {"go"},
	"builds.command":                    {"build"},
	"builds.buildmode":                  {"default", "exe"},
	"builds.goarm":                      {variants["arm"]},
	"builds.goamd64":                    {variants["amd64"]},
	"builds.goarm64":                    {variants["arm64"]},
	"builds.go386":                      {variants["386"]},
	"archives.format":                   {"zip"},
	"archives.formats":                  {"zip"},
	"archives.format_overrides.format":  {"zip"},
	"archives.format_overrides.formats": {"zip"},
	"archives.wrap_in_directory":        {"false"},
	"checksum.algorithm":                {"sha256"},
	"checksum.disable":                  {"false"},
	"checksum.split":                    {"false"},
	"signs.cmd":                         {"gpg", "gpg2"},
	"signs.artifacts":                   {"checksum"},
	"signs.signature":                   {"${artifact}.sig"},
	"release.prerelease":                {"auto"},
	"release.make_latest":               {"true"},
	"release.mode":                      {"keep-existing"},
}

const (
	takeOutFix    = "See that the release is right without it, and take it out of this file."
	extraFilesFix = "To ship it, list it under release.extra_files in tfdev.yaml, and take it out of this file."
)

// A keyJudge names each thing that goreleaser did with a file, and tfdev will not.
type keyJudge struct {
	Request
	path           string
	buildsProvider func(goreleaserBuild) bool
	// builds counts those that are not skipped.
	builds int
}

func (j keyJudge) warn(at *yaml.Node, what, fix string) report.Problems {
	return report.Problems{{Warning: true, What: what, Fix: fix, Place: report.Place{File: j.path, Line: at.Line}}}
}

// refuse is for a key that kept a release from the public, where a warning would come too late.
func (j keyJudge) refuse(at *yaml.Node, what, fix string) report.Problems {
	problems := j.warn(at, what, fix)
	problems[0].Warning = !j.Publishes
	return problems
}

// section judges each key of a section. The name of the file's top is empty.
func (j keyJudge) section(name string, node *yaml.Node) (problems report.Problems) {
	for _, item := range items(node) {
		if name == "builds" {
			var b goreleaserBuild
			_ = item.Decode(&b) // It has been read once already.
			if b.isSkipped() {
				continue
			}
			problems = append(problems, j.build(item, b)...)
		}
		for _, e := range entries(item) {
			problems = append(problems, j.key(strings.TrimPrefix(name+"."+e.key.Value, "."), e)...)
		}
	}
	return problems
}

func (j keyJudge) build(at *yaml.Node, b goreleaserBuild) report.Problems {
	if j.buildsProvider(b) {
		return nil
	}
	return j.warn(at,
		"goreleaser's builds.dir and builds.main name the program in "+path.Join(".", b.Dir, b.Main)+
			", and tfdev releases only the provider's main package",
		"If that program is the provider, set main: in tfdev.yaml. If not, ship it in another way.")
}

func (j keyJudge) key(name string, e entry) (problems report.Problems) {
	switch {
	case isEmpty(e.value) || slices.Contains(quietKeys, name):
		return nil
	case slices.Contains(sections, name):
		return j.section(name, e.value)
	}
	for _, item := range items(e.value) {
		found, isKnown := j.value(name, item)
		if !isKnown {
			return j.warn(e.key, "tfdev does not carry over goreleaser's "+name, takeOutFix)
		}
		problems = append(problems, found...)
	}
	return problems
}

// value judges a key's value, or one item of it. isKnown is false for a key that tfdev has no judgement of.
func (j keyJudge) value(name string, node *yaml.Node) (_ report.Problems, isKnown bool) {
	text := node.Value
	unless := func(harmless bool, problems report.Problems) (report.Problems, bool) {
		if harmless {
			return nil, true
		}
		return problems, true
	}
	differs := j.warn(node, "tfdev does not carry over goreleaser's "+name+": "+text, takeOutFix)
	if usual, ok := usualValues[name]; ok {
		return unless(slices.Contains(usual, text), differs)
	}
	if usual, ok := j.usualName(name); ok {
		filled, _ := j.Stamp.fields(samplePlatform).fill(text)
		differs[0].Detail = "tfdev calls it " + usual + "."
		return unless(filled == usual, differs)
	}
	switch name {
	case "env", "builds.env":
		variable, _, _ := strings.Cut(text, "=")
		return unless(text == "CGO_ENABLED=0" || text == "GO111MODULE=on", j.warn(node,
			"goreleaser set "+variable+" for the build, and tfdev does not",
			"Set it in the workflow, if it still matters. A release is always built without cgo."))
	case "before.hooks":
		hook := textOf(node, "cmd")
		return unless(slices.Contains([]string{"go mod tidy", "go mod download", "go mod verify"}, hook), j.warn(node,
			"goreleaser ran a hook before the build, and tfdev does not: "+hook,
			"Run it in an earlier step of the workflow, if it still matters."))
	case "builds.targets":
		platform, variant := parseTarget(text)
		return unless(isFirstClass(text) || variant == "" || variant == variants[platform.Arch], differs)
	case "archives.ids", "archives.builds", "checksum.ids", "signs.ids", "release.ids":
		// They choose among the builds.
		return nil, j.builds <= 1
	case "archives.files":
		glob := textOf(node, "src")
		// A glob such as none* is goreleaser's way to ask for no file.
		return unless(project.IsLicence(strings.TrimSuffix(glob, "*")) || strings.HasPrefix(glob, "none"), j.warn(node,
			"goreleaser put "+glob+" in each zip, and tfdev puts only the licence there", extraFilesFix))
	case "release.extra_files.glob":
		return unless(isManifest(text), j.warn(node, "goreleaser uploaded "+text+" too", extraFilesFix))
	case "checksum.extra_files.glob":
		return unless(isManifest(text), differs)
	case "changelog":
		// tfdev writes no notes from the commits.
		return nil, textOf(node, "disable") == "true" || textOf(node, "skip") == "true"
	case "release.disable", "release.skip_upload":
		return unless(text == "false", j.refuse(node,
			"goreleaser's "+name+" kept the files off GitHub, and tfdev would publish them for good",
			"Take it out of this file, or pass --dry-run."))
	case "release.github.owner", "release.github.name":
		owner, repository, _ := strings.Cut(j.Repository, "/")
		ours := map[string]string{"release.github.owner": owner, "release.github.name": repository}[name]
		filled, _ := j.Stamp.fields(samplePlatform).fill(text)
		return unless(j.Repository == "" || strings.EqualFold(filled, ours), j.refuse(node,
			"goreleaser's "+name+" is "+text+", and tfdev would publish to "+j.Repository,
			"Set GITHUB_REPOSITORY to the right one, or take release.github out of this file."))
	case "includes":
		return j.refuse(node,
			"tfdev does not read goreleaser's includes, which may keep the release a draft",
			"Copy what matters into this file, and take includes out."), true
	}
	return nil, false
}

// samplePlatform is the one that name templates are tried with.
var samplePlatform = plugin.Platform{OS: "linux", Arch: "amd64"}

// usualName returns what tfdev calls the thing that a key names.
func (j keyJudge) usualName(key string) (string, bool) {
	names := j.Stamp.Names
	name, ok := map[string]string{
		"project_name":                       plugin.Prefix + names.Name,
		"builds.binary":                      names.Executable(samplePlatform),
		"archives.name_template":             strings.TrimSuffix(names.Zip(samplePlatform), ".zip"),
		"checksum.name_template":             names.Sums(),
		"checksum.extra_files.name_template": names.Manifest(),
		"release.extra_files.name_template":  names.Manifest(),
		"release.name_template":              "v" + names.Version,
	}[key]
	return name, ok
}

func isManifest(glob string) bool { return strings.HasSuffix(glob, "manifest.json") }
