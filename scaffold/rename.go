package scaffold

import (
	"go/ast"
	"go/format"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfdev/tfdev/internal/project"
)

// A renamer holds every old name with its new one. [RenameProvider] and
// [RenameResource] fill it; the rename_*.go files each apply it to one language.
type renamer struct {
	*provider
	newName   string // equal to name when only a type is renamed
	newModule string
	address   string   // replaces the public address, namespace and all; only for a copy of a template
	sources   []source // the addresses that mean this provider

	types     map[string]string
	variables map[string]string // of the environment
	idents    map[string]string // package-level Go names
	packages  map[string]string // a Go package's folder to its new name
	literals  map[*ast.BasicLit]string
	paths     map[string]string // of the files that move
	mentions  map[string]string // how other files refer to those

	owned    map[string]bool   // the Go files of the type that is renamed
	scopes   map[string]*scope // by folder
	byLength []string          // filled by longestTypesFirst
}

func newRenamer(p *provider) *renamer {
	r := &renamer{
		provider: p, newName: p.name, newModule: p.module,
		types: map[string]string{}, variables: map[string]string{}, idents: map[string]string{},
		packages: map[string]string{}, literals: map[*ast.BasicLit]string{},
		paths: map[string]string{}, mentions: map[string]string{}, owned: map[string]bool{},
	}
	r.readScopes()
	r.findSources()
	return r
}

func (r *renamer) renamesProvider() bool { return r.newName != r.name }

// plan applies the names to every file. Unchanged files are included only if all is set.
func (r *renamer) plan(leftovers *leftoverFinder, all bool) (*Plan, error) {
	r.planPaths()
	code := map[*file]*goFile{}
	for _, g := range r.code {
		code[g.file] = g
	}
	uses := r.surveyUses()

	plan := &Plan{root: r.root}
	for _, f := range r.files {
		var found edits
		tidy := func(text string) string { return text }
		switch {
		case f.raw == nil || isRecord(f.path) || isSecret(f.path):
		case code[f] != nil:
			found, tidy = r.goEdits(code[f], uses), formatGo
		case isHCL(f.path):
			found, tidy = r.hclFileEdits(f), formatHCL
		default:
			found = r.otherEdits(f)
		}
		text := found.apply(f.text)
		// Alignment and the order of imports depend on names, but an untidy file is the author's business.
		if text != f.text && tidy(f.text) == f.text {
			text = tidy(text)
		}
		to := r.newPath(f.path)
		if !isRecord(f.path) {
			plan.doubts = append(plan.doubts, leftovers.find(to, f.text, found)...)
		}
		if all || text != f.text || to != f.path {
			c, err := r.changeTo(f, to, text)
			if err != nil {
				return nil, err
			}
			plan.changes = append(plan.changes, c)
		}
	}
	plan.doubts = append(plan.doubts, r.pathDoubts()...)
	return plan, nil
}

func (r *renamer) otherEdits(f *file) edits {
	var found edits
	switch name := lowerASCII(path.Base(f.path)); {
	case f.path == "go.mod":
		line := r.mod.Module.Syntax
		// The last one, as a module may be called "module".
		start := line.Start.Byte + strings.LastIndex(f.text[line.Start.Byte:line.End.Byte], r.module)
		if start >= line.Start.Byte {
			found.replace(start, start+len(r.module), r.newModule)
		}
		r.moduleEdits(&found, f.text)
	case name == "go.mod" || name == "go.work":
		r.moduleEdits(&found, f.text)
	case strings.HasSuffix(name, ".tf.json") || strings.HasSuffix(name, ".tofu.json"):
		found = r.jsonEdits(f)
	case strings.Contains(name, ".md") || strings.HasSuffix(name, ".markdown"):
		found = r.markdownEdits(f.text)
	case project.IsSettingsFile(name):
		found = r.settingsEdits(f.text)
	default:
		found = r.textEdits(f.text)
	}
	return found
}

// isRecord reports files that tell of the past or of other people's code.
func isRecord(name string) bool {
	base := lowerASCII(path.Base(name))
	return strings.HasPrefix(base, "changelog") && path.Ext(base) != ".go" || base == "license" || path.Ext(base) == ".sum" ||
		strings.HasPrefix(name, ".changes/") || strings.HasPrefix(name, ".changelog/")
}

// isSecret reports files of variables. The old build needs them as they are to destroy its objects.
func isSecret(name string) bool {
	base := path.Base(name)
	return strings.HasPrefix(base, ".env") && !strings.HasSuffix(base, ".example") || path.Ext(base) == ".env" || strings.Contains(base, ".tfvars")
}

func formatGo(text string) string {
	formatted, err := format.Source([]byte(text))
	if err != nil {
		return text
	}
	return string(formatted)
}

func formatHCL(text string) string { return string(hclwrite.Format([]byte(text))) }
