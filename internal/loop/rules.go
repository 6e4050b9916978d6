package loop

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/textfile"
	"github.com/tfdev/tfdev/internal/watch"
)

var workspaceSuffixes = []string{".tf", ".tf.json", ".tofu", ".tofu.json", ".auto.tfvars", ".auto.tfvars.json"}

// rules picks what the last cycle read, and the places where the next one might find more.
func (l *Loop) rules() []watch.Rule {
	tools := l.cycle.Tools()
	p, inputs := tools.Project, tools.Inputs()
	rules := slices.Concat(sourceRules(inputs, l.opts.Tests), embedRules(inputs))
	files := slices.Concat(inputs.Files, tools.SettingsInputs())
	if !l.opts.Tests {
		reads := l.cycle.Reads()
		rules = append(rules, workspaceRules(p.Workspace, reads.Modules)...)
		files = append(files, reads.Files...)
		// A cycle that stopped early has read none of these.
		for _, v := range tools.Vars {
			if v.File != "" {
				files = append(files, v.File)
			}
		}
	}
	return append(rules, fileRules(files, p.Root)...)
}

func sourceRules(inputs build.Inputs, withTests bool) (rules []watch.Rule) {
	except := []string{"_test.go"}
	if withTests {
		except = nil
	}
	skip := []string{"vendor", "testdata", "node_modules"}
	// Whole modules, since a package that is missing now is not among the inputs.
	for _, dir := range inputs.Modules {
		rules = append(rules, watch.Rule{Dir: dir, Suffixes: build.SourceSuffixes, Except: except, Deep: true, Skip: skip})
	}
	for _, dir := range inputs.Packages {
		rules = append(rules, watch.Rule{Dir: dir, Suffixes: build.SourceSuffixes, Except: except})
	}
	return rules
}

// neverEmbedded are the folders that go leaves out, and those that a cycle itself writes.
var neverEmbedded = []string{".git", ".hg", ".svn", ".bzr", private.Name, ".terraform"}

// embedRules allows for a new file that comes to match: one in a named folder, or beside those that a glob names.
// Hidden ones count, as go embeds those that a glob matches, and all in a folder named with all:.
func embedRules(inputs build.Inputs) (rules []watch.Rule) {
	for _, embed := range inputs.Embeds {
		pattern := filepath.Join(embed.Dir, embed.Pattern)
		if dir, name := filepath.Split(pattern); strings.Contains(name, "*") {
			suffix := name[strings.LastIndex(name, "*")+1:]
			rules = append(rules, watch.Rule{Dir: filepath.Clean(dir), Suffixes: []string{suffix}, Hidden: true})
		}
		for _, match := range append(embed.Matches(), pattern) {
			if info, err := os.Stat(match); err == nil && info.IsDir() {
				all := watch.Rule{Dir: match, Suffixes: []string{""}, Hidden: true, Deep: true, Skip: neverEmbedded}
				rules = append(rules, all)
			} else {
				rules = append(rules, watch.File(match))
			}
		}
	}
	return rules
}

// workspaceRules takes the modules that the last cycle read. The first is the root, which the settings may have moved.
func workspaceRules(workspace string, modules []string) (rules []watch.Rule) {
	resolved, _ := filepath.EvalSymlinks(workspace) // Empty if there is none yet.
	dirs := []string{cmp.Or(resolved, workspace)}
	if len(modules) > 1 {
		dirs = append(dirs, modules[1:]...)
	}
	names := []string{"terraform.tfvars", "terraform.tfvars.json"}
	for _, dir := range dirs {
		rules = append(rules, watch.Rule{Dir: dir, Suffixes: workspaceSuffixes, Names: names})
	}
	return rules
}

func fileRules(paths []string, root string) (rules []watch.Rule) {
	for _, path := range paths {
		// A go.work could appear in any folder above. To watch them all would take in the whole home folder's events.
		_, err := os.Stat(path)
		absentGoWorkAbove := err != nil && filepath.Base(path) == "go.work" && filepath.Dir(path) != root
		// Reading a pipe to see whether it has changed would wait for ever.
		if !absentGoWorkAbove && !textfile.IsPipe(path) {
			rules = append(rules, watch.File(path))
		}
	}
	return rules
}

// isSource reports whether a file can matter only through the build.
func (l *Loop) isSource(path string) bool {
	feedsBuild := slices.Contains(build.SourceSuffixes, filepath.Ext(path)) ||
		slices.Contains(l.cycle.Tools().Inputs().Files, path)
	return feedsBuild && !slices.Contains(l.cycle.Reads().Files, path)
}
