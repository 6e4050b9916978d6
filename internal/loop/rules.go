package loop

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/textfile"
	"github.com/tfdev/tfdev/internal/watch"
)

var workspaceSuffixes = []string{".tf", ".tf.json", ".tofu", ".tofu.json", ".auto.tfvars", ".auto.tfvars.json"}

// rules picks what the last cycle read, and the places where the next one might find more.
func (l *Loop) rules() (rules []watch.Rule) {
	p, inputs, reads := l.Cycle.Tools().Project, l.Cycle.Tools().Inputs(), l.Cycle.Reads()
	source := watch.Rule{Suffixes: build.SourceSuffixes, Except: []string{"_test.go"}}
	if l.Tests {
		source.Except = nil
	}
	skip := []string{"vendor", "testdata", "node_modules"}
	// Whole modules, since a package that is missing now is not among the inputs.
	for _, dir := range inputs.Modules {
		rules = append(rules, watch.Rule{Dir: dir, Suffixes: source.Suffixes, Except: source.Except, Deep: true, Skip: skip})
	}
	for _, source.Dir = range inputs.Packages {
		rules = append(rules, source)
	}
	for _, embed := range inputs.Embeds {
		// A new file may come to match: one in a named folder, or beside those that a glob names.
		if dir, name := filepath.Split(filepath.Join(embed.Dir, embed.Pattern)); strings.Contains(name, "*") {
			rules = append(rules, watch.Rule{Dir: filepath.Clean(dir), Suffixes: []string{name[strings.LastIndex(name, "*")+1:]}})
		}
		for _, match := range append(embed.Matches(), filepath.Join(embed.Dir, embed.Pattern)) {
			if info, err := os.Stat(match); err == nil && info.IsDir() {
				rules = append(rules, watch.Rule{Dir: match, Suffixes: []string{""}, Deep: true})
			} else {
				rules = append(rules, watch.File(match))
			}
		}
	}
	files := slices.Concat(inputs.Files, p.SettingsFiles, p.Settings.EnvFile)
	if !l.Tests {
		files = append(files, reads.Files...)
		dir, _ := filepath.EvalSymlinks(p.Workspace)
		for _, dir := range append([]string{cmp.Or(dir, p.Workspace)}, reads.Modules[min(1, len(reads.Modules)):]...) {
			rules = append(rules, watch.Rule{Dir: dir, Suffixes: workspaceSuffixes, Names: []string{"terraform.tfvars", "terraform.tfvars.json"}})
		}
	}
	// Reading a pipe to see whether it has changed would wait for ever.
	for _, path := range slices.DeleteFunc(files, textfile.IsPipe) {
		// A go.work could appear in any folder above; watching them all would take in the whole home folder's events.
		if _, err := os.Stat(path); err == nil || filepath.Base(path) != "go.work" || filepath.Dir(path) == p.Root {
			rules = append(rules, watch.File(path))
		}
	}
	return rules
}

// isSource reports whether a file can matter only through the build.
func (l *Loop) isSource(path string) bool {
	return !slices.Contains(l.Cycle.Reads().Files, path) && (slices.Contains(build.SourceSuffixes, filepath.Ext(path)) || slices.Contains(l.Cycle.Tools().Inputs().Files, path))
}
