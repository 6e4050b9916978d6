// Package rename gives a provider, or one of its types, a new name in every file.
//
// It works in two stages. First [Provider], [Type] or [Template] fills a table with each old name and its new one.
// Then an editor for each language finds those names in a file: go.go, hcl.go, json.go, markdown.go, settings.go,
// gomod.go, and text.go for whatever has no parser. An editor changes a name only where it is sure what is meant.
// The mentions that remain become the plan's doubts.
package rename

import (
	"path"
	"strings"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/source"
)

// A subject is the provider as it is before the rename.
type subject struct {
	plan           *edit.Plan
	provider       *source.Provider
	configurations map[string]*codebase.Configuration // by folder
	addresses      ownAddresses
	pinned         pinnedTests
}

func readSubject(code *codebase.Codebase) (subject, error) {
	provider, err := code.Provider()
	if err != nil {
		return subject{}, err
	}
	configurations := code.Configurations()
	addresses := findOwnAddresses(provider, code.Identity.Address, configurations)
	return subject{
		plan:           code.Plan,
		provider:       provider,
		configurations: configurations,
		addresses:      addresses,
		pinned:         findPinnedTests(provider.Module, addresses),
	}, nil
}

// rewrite applies the table to every file's text and path. leftovers may be nil.
func (s subject) rewrite(names *table, leftovers *leftoverFinder) error {
	paths := newMover(names, s.provider, s.plan)
	languages := newEditors(s, names, paths)
	for _, f := range s.plan.Files() {
		replacements, text := languages.edit(f)
		if text != f.Text {
			if err := s.plan.SetText(f.Path, text); err != nil {
				return err
			}
		}
		newPath := paths.newPath(f.Path)
		if newPath != f.Path {
			if err := s.plan.Move(f.Path, newPath); err != nil {
				return err
			}
		}
		if leftovers != nil && !isHistory(f.Path) {
			s.plan.Doubts = append(s.plan.Doubts, leftovers.find(newPath, f.Text, replacements)...)
		}
	}
	s.plan.Doubts = append(s.plan.Doubts, s.pinned.doubts(names, paths)...)
	s.plan.Doubts = append(s.plan.Doubts, paths.doubts(s.plan.Links())...)
	return nil
}

// editors has the editor of each language, and chooses among them.
type editors struct {
	goCode   goEditor
	goMod    goModEditor
	hcl      hclEditor
	json     jsonEditor
	markdown markdownEditor
	settings settingsEditor
	text     textEditor

	goFiles        map[string]*source.File
	settingsFiles  map[string]bool
	configurations map[string]*codebase.Configuration
}

func newEditors(s subject, names *table, paths *mover) editors {
	module := s.provider.Module
	goMod := goModEditor{names: names, module: module, paths: paths}
	links := newLinkEditor(names, paths.moves)
	text := textEditor{
		names:      names,
		addresses:  s.addresses,
		attributes: module.AttributeNames(),
		goMod:      goMod,
		links:      links,
	}
	hcl := hclEditor{names: names, addresses: s.addresses, text: text, links: links}

	e := editors{
		goCode:         newGoEditor(s, names, paths, hcl, text),
		goMod:          goMod,
		hcl:            hcl,
		json:           jsonEditor{names: names, addresses: s.addresses, text: text},
		markdown:       markdownEditor{hcl: hcl, text: text},
		settings:       settingsEditor{names: names, text: text},
		text:           text,
		goFiles:        map[string]*source.File{},
		settingsFiles:  findSettingsFiles(s.plan),
		configurations: s.configurations,
	}
	for _, f := range module.Files() {
		e.goFiles[f.Path] = f
	}
	return e
}

// edit gives the replacements in a file, and its text after them.
func (e editors) edit(f *edit.File) (edit.Replacements, string) {
	var found edit.Replacements
	var format func(string) string
	name, configuration := lowerASCII(path.Base(f.Path)), e.configurations[path.Dir(f.Path)]
	switch {
	case f.Binary, isHistory(f.Path):
	case codebase.HoldsSecrets(f.Path): // The old build needs its variables as they are, to destroy its objects.
	case e.settingsFiles[f.Path]:
		found = e.settings.file(f.Text)
	case e.goFiles[f.Path] != nil:
		found, format = e.goCode.file(e.goFiles[f.Path]), formatGo
	case codebase.IsHCL(name):
		found, format = e.hcl.file(f.Text, configuration), formatHCL
	case codebase.IsJSON(name):
		found = e.json.file(f.Text, configuration)
	case f.Path == "go.mod":
		found = e.goMod.ownGoMod(f.Text)
	case name == "go.mod" || name == "go.work":
		found = e.goMod.importPaths(f.Text)
	case isMarkdown(name):
		found = e.markdown.file(f.Text)
	default:
		found = e.text.edit(f.Text)
	}

	text := found.Apply(f.Text)
	// Alignment and the order of imports depend on names, but an untidy file is the author's business.
	if format != nil && text != f.Text && format(f.Text) == f.Text {
		text = format(text)
	}
	return found, text
}

// isHistory reports files that tell of the past, or of other people's code.
func isHistory(name string) bool {
	base := lowerASCII(path.Base(name))
	isChangelog := strings.HasPrefix(base, "changelog") && path.Ext(base) != ".go" ||
		strings.HasPrefix(name, ".changes/") || strings.HasPrefix(name, ".changelog/")
	return isChangelog || base == "license" || path.Ext(base) == ".sum"
}
