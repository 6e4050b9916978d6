// Package example finds a provider's examples, says what each one needs, and validates them against a build.
package example

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// An Example is a folder of configuration under examples/, or one file of a folder whose files are alternatives.
type Example struct {
	// Name is the folder or the file, from the provider's root, with slashes.
	Name string
	// Dir and Files are absolute. Files holds only configuration.
	Dir   string
	Files []string
	// Uses lists this provider's types and functions in it.
	Uses []Use
	Needs

	files []file
	// names are its local names for this provider.
	names []string
	// unreadable says why a file does not parse.
	unreadable report.Problems
}

// A Use is a type that an example has a block of, or a function that it calls.
type Use struct {
	Kind Kind
	Name string
}

// A Kind is the word that starts a block, or Function.
type Kind string

// The kinds.
const (
	Resource   Kind = "resource"
	DataSource Kind = "data"
	Ephemeral  Kind = "ephemeral"
	Action     Kind = "action"
	Function   Kind = "function"
)

// A file is one file of configuration. One in JSON, or one that does not parse, has an empty body.
type file struct {
	path    string
	src     []byte
	body    *hclsyntax.Body
	problem *report.Problem
}

// Find returns a provider's examples, as an engine of this kind would read them. It starts no program.
func Find(p *project.Project, kind engine.Kind) (examples []Example) {
	for _, dir := range p.Examples() {
		// What does not parse is found again below, where it can be put down to one example.
		config, _ := tfconf.Load(dir, tfconf.Options{Tofu: kind == engine.Tofu})
		var files []file
		for _, path := range slices.Sorted(maps.Keys(config.Files)) {
			if filepath.Dir(path) == dir && tfconf.IsConfigFile(filepath.Base(path)) {
				files = append(files, parse(path, textfile.Decode(config.Files[path])))
			}
		}
		together, alone := split(files)
		if len(together) > 0 {
			examples = append(examples, newExample(p, config, dir, together))
		}
		for _, f := range alone {
			examples = append(examples, newExample(p, config, f.path, []file{f}))
		}
	}
	return examples
}

func newExample(p *project.Project, folder *tfconf.Config, path string, files []file) Example {
	name, _ := filepath.Rel(p.Root, path)
	e := Example{Name: filepath.ToSlash(name), Dir: folder.Dir, files: files}
	for _, f := range files {
		e.Files = append(e.Files, f.path)
		if f.problem != nil {
			e.unreadable = append(e.unreadable, f.problem)
		}
	}
	e.inspect(providersOf(p, folder))
	return e
}

func parse(path string, src []byte) file {
	f := file{path: path, src: src, body: &hclsyntax.Body{}}
	if isJSON(path) {
		return f
	}
	parsed, diags := hclsyntax.ParseConfig(src, path, hcl.InitialPos)
	if !diags.HasErrors() {
		f.body = parsed.Body.(*hclsyntax.Body)
		return f
	}
	// One slip sets off a run of follow-on errors, so the first is the one to show.
	first := diags[0]
	f.problem = &report.Problem{What: first.Summary, Detail: first.Detail, Place: report.Place{File: path}}
	if first.Subject != nil {
		f.problem.Place = report.At(path, src, first.Subject.Start.Line, first.Subject.Start.Column)
	}
	return f
}

func isJSON(path string) bool { return strings.HasSuffix(path, ".json") }

// split tells the files that make one configuration from those that each stand alone. A folder often holds several
// snippets for one page, which declare the same names. tfplugindocs shows import-by-*.tf in a section of its own.
func split(files []file) (together, alone []file) {
	seen, clash := map[string]bool{}, false
	for _, f := range files {
		base := filepath.Base(f.path)
		if strings.HasPrefix(base, "import-by-") {
			alone = append(alone, f)
			continue
		}
		together = append(together, f)
		stem := strings.TrimSuffix(base, filepath.Ext(base))
		isOverride := stem == "override" || strings.HasSuffix(stem, "_override")
		if isOverride {
			continue
		}
		names := declarations(f)
		clash = clash || slices.ContainsFunc(names, func(name string) bool { return seen[name] })
		for _, name := range names {
			seen[name] = true
		}
	}
	if clash {
		return nil, files
	}
	return together, alone
}

// declarations lists what a file declares, each as a reference to it would begin.
func declarations(f file) (names []string) {
	for _, b := range f.body.Blocks {
		labels := strings.Join(b.Labels, ".")
		switch b.Type {
		case "resource":
			names = append(names, labels)
		case "variable":
			names = append(names, "var."+labels)
		case "data", "ephemeral", "action", "module", "output":
			names = append(names, b.Type+"."+labels)
		case "provider":
			names = append(names, strings.TrimSuffix("provider."+labels+"."+literal(b, "alias"), "."))
		case "locals":
			for name := range b.Body.Attributes {
				names = append(names, "local."+name)
			}
		}
	}
	return names
}

// literal returns an argument that is a constant, as text.
func literal(b *hclsyntax.Block, name string) string { return asBlock(b).Literal(name) }

func asBlock(b *hclsyntax.Block) *tfconf.Block {
	return &tfconf.Block{Type: b.Type, Labels: b.Labels, Body: b.Body}
}
