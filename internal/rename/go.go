package rename

import (
	"go/ast"
	"go/format"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/source"
)

// A goEditor edits identifiers, imports, strings and comments. It has no type information, so that it works on code
// that does not compile, and under every build tag.
type goEditor struct {
	names  *table
	module *source.Module
	paths  *mover
	hcl    hclEditor
	text   textEditor
	pinned pinnedTests

	// These stand in for types, where a name follows a dot or precedes a colon, or is in a comment.
	isFieldName  map[string]bool
	embedded     map[string]string // renamed types that a struct embeds, which name a field too
	inAnyPackage map[string]string // the table's identifiers
}

func newGoEditor(s subject, names *table, paths *mover, hcl hclEditor, text textEditor) goEditor {
	module := s.provider.Module
	e := goEditor{
		names: names, module: module, paths: paths, hcl: hcl, text: text, pinned: s.pinned,
		isFieldName:  map[string]bool{},
		embedded:     map[string]string{},
		inAnyPackage: map[string]string{},
	}
	for old, renamed := range names.identifiers {
		e.inAnyPackage[old.name] = renamed
	}
	for _, f := range module.Files() {
		for structType := range source.Nodes[*ast.StructType](f.Syntax) {
			for _, field := range structType.Fields.List {
				e.noteField(f, field)
			}
		}
	}
	return e
}

func (e goEditor) noteField(f *source.File, field *ast.Field) {
	for _, name := range field.Names {
		e.isFieldName[name.Name] = true
	}
	if len(field.Names) > 0 {
		return
	}
	embeddedType := identifier{f.Dir, source.LastName(field.Type)}
	if importPath := f.ImportOf(field.Type); importPath != "" {
		embeddedType.dir, _ = e.module.DirOf(importPath)
	}
	if renamed, ok := e.names.identifiers[embeddedType]; ok {
		e.embedded[embeddedType.name] = renamed
	}
}

func (e goEditor) file(f *source.File) edit.Replacements {
	var found edit.Replacements
	ast.PreorderStack(f.Syntax, nil, func(n ast.Node, ancestors []ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if renamed := e.identifier(f, n, ancestors); renamed != "" {
				found.Add(f.Offset(n.Pos()), f.Offset(n.End()), renamed)
			}
		case *ast.BasicLit:
			afterQuote := f.Offset(n.Pos()) + 1
			switch {
			case n.Kind != token.STRING:
			case e.pinned.holds(n, ancestors):
				found.AddFragment(afterQuote, e.text.links.edit(insideQuotes(f, n)))
			default:
				found.AddFragment(afterQuote, e.stringLiteral(f, n, ancestors[len(ancestors)-1]))
			}
		}
		return true
	})
	for _, comment := range f.Syntax.Comments {
		found.AddFragment(f.Offset(comment.Pos()), e.comment(f, f.TextOf(comment)))
	}
	return found
}

// identifier gives an identifier's new name, or "". Its parent is the last of its ancestors.
func (e goEditor) identifier(f *source.File, ident *ast.Ident, ancestors []ast.Node) string {
	name := ident.Name
	switch parent := ancestors[len(ancestors)-1].(type) {
	case *ast.File:
		if renamed, ok := e.names.packages[f.Dir]; ok {
			return renamed + strings.TrimPrefix(name, path.Base(f.Dir)) // with any _test
		}
		return ""
	case *ast.ImportSpec:
		return ""
	case *ast.FuncDecl:
		if parent.Recv != nil {
			return ""
		}
	case *ast.Field:
		if slices.Contains(parent.Names, ident) && isMember(ancestors) {
			return e.embedded[name]
		}
	case *ast.SelectorExpr:
		if ident == parent.Sel {
			return e.selected(f, parent)
		}
		if dir, isOwn := e.module.DirOf(f.ImportOf(parent)); isOwn && name == path.Base(dir) {
			return e.names.packages[dir]
		}
	case *ast.KeyValueExpr:
		lit, inLiteral := ancestors[len(ancestors)-2].(*ast.CompositeLit)
		if inLiteral && parent.Key == ident && e.isFieldKey(f, lit, name) {
			return e.embedded[name]
		}
	}

	if renamed, ok := e.names.identifiers[identifier{f.Dir, name}]; ok {
		return renamed
	}
	if dotImported, isOwn := e.module.DirOf(f.Imports["."]); isOwn {
		return e.names.identifiers[identifier{dotImported, name}]
	}
	return ""
}

// isMember tells a struct's field or an interface's method from a parameter, by the ancestors of its name.
func isMember(ancestors []ast.Node) bool {
	// The last two are the field and its list.
	switch ancestors[len(ancestors)-3].(type) {
	case *ast.StructType, *ast.InterfaceType:
		return true
	}
	return false
}

// selected gives the new name for what follows a dot, or "".
func (e goEditor) selected(f *source.File, selector *ast.SelectorExpr) string {
	importPath := f.ImportOf(selector)
	if importPath == "" {
		return e.embedded[selector.Sel.Name]
	}
	if dir, isOwn := e.module.DirOf(importPath); isOwn {
		return e.names.identifiers[identifier{dir, selector.Sel.Name}]
	}
	return ""
}

// isFieldKey reports whether a key in a literal names a struct's field, and not a constant.
func (e goEditor) isFieldKey(f *source.File, lit *ast.CompositeLit, key string) bool {
	switch lit.Type.(type) {
	case *ast.MapType, *ast.ArrayType:
		return false
	}
	isImportedType := f.ImportOf(lit.Type) != ""
	return isImportedType || e.isFieldName[key] || e.embedded[key] != ""
}

// stringLiteral edits what is between a literal's quotes.
func (e goEditor) stringLiteral(f *source.File, lit *ast.BasicLit, parent ast.Node) edit.Replacements {
	text := insideQuotes(f, lit)
	replaceAll := func(renamed string) edit.Replacements {
		return edit.Replacements{{Start: 0, End: len(text), Text: renamed}}
	}
	if renamed, ok := e.names.literals[lit]; ok {
		return replaceAll(renamed)
	}
	switch parent := parent.(type) {
	case *ast.Field: // a struct tag
		return nil
	case *ast.ImportSpec:
		if dir, isOwn := e.module.DirOf(text); isOwn {
			return replaceAll(path.Join(e.names.newModule, e.paths.newFolder(dir)))
		}
		return nil
	case *ast.BinaryExpr: // as in a test's rs.Type == "acme_server"
		if source.LastName(parent.X) == "Type" && e.names.types[text] != "" {
			return replaceAll(e.names.types[text])
		}
	}
	return e.hcl.snippet(text)
}

// insideQuotes gives a literal's text, with the offsets that it has in the file.
func insideQuotes(f *source.File, lit *ast.BasicLit) string {
	if strings.HasPrefix(lit.Value, "`") {
		// Not lit.Value, from which the parser drops carriage returns.
		text, _, _ := strings.Cut(f.Text[f.Offset(lit.Pos())+1:], "`")
		return text
	}
	return unescapeInPlace(lit.Value[1 : len(lit.Value)-1])
}

var identifierPattern = regexp.MustCompile(`\w+`)

func (e goEditor) comment(f *source.File, text string) edit.Replacements {
	found := e.text.edit(text)
	for _, word := range identifierPattern.FindAllStringIndex(text, -1) {
		name := text[word[0]:word[1]]
		// A name that is one plain word is likelier to be prose.
		isMixedCase := name[1:] != lowerASCII(name[1:])
		if renamed, ok := e.inAnyPackage[name]; ok && isMixedCase {
			found.Add(word[0], word[1], renamed)
		}
	}
	packageDoc := "// Package " + path.Base(f.Dir)
	if renamed, ok := e.names.packages[f.Dir]; ok && strings.HasPrefix(text, packageDoc+" ") {
		found.Add(0, len(packageDoc), "// Package "+renamed)
	}
	return found
}

func formatGo(text string) string {
	formatted, err := format.Source([]byte(text))
	if err != nil {
		return text
	}
	return string(formatted)
}
