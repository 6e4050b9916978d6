// Package reach tells which parts of a provider's Go each of its types can reach.
//
// It goes by names, with no type checking, so it is quick enough for every save. It errs one way only: a
// name counts as a use of whatever it might mean, and a type that is used keeps all its methods.
package reach

import (
	"bytes"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
)

// A File is what matters of one Go file. It never changes, so Programs may share it.
type File struct {
	Path string
	Text []byte

	// pkg is the import path of its package.
	pkg     string
	imports []importSpec
	decls   []*decl
	// constraint is its go:build line.
	constraint string
	// opaque says that names do not show all that the file needs or gives, so none of it may be cut.
	opaque bool
	// holders gives what each that may hold a registry was declared to hold.
	holders map[holder]holder
}

// A span is a range of a file's bytes.
type span struct{ start, end int }

type importSpec struct {
	// alias is empty if the import goes by the package's own name.
	alias, path string
	// aliasAt is where the alias is, or would be.
	aliasAt span
}

// A kind is a sort of declaration.
type kind int

const (
	function kind = iota
	method
	typeName
	constant
	variable
	// An assertion, such as var _ I = &T{}, matters only to the compiler.
	assertion
	// A start is init or main.
	start
)

// A decl is one package-level declaration.
type decl struct {
	file *File
	kind kind
	// names are those that it declares. A method has its receiver's.
	names []string
	// member is a method's own name.
	member string
	// span takes in the comments above it, as they may be directives. code does not.
	span, code span
	// body is a function's, with its braces.
	body span
	// head has the mentions outside the body, and inside those in it. Neither has those in the entries.
	head, inside []mention
	entries      []*entry
	effects      effects
	// inspected are the holders whose contents it looks at. It would see that entries are missing.
	inspected []holder

	// aliasOf is the type that an alias stands for, if that is in the same package.
	aliasOf string
	// constructs is the type whose value a constructor returns.
	constructs mention
	// text is a string constant's value, or the name that a Metadata method gives.
	text text
}

// opaqueDirective matches what ties a file to code elsewhere, or its lines to other numbers.
var opaqueDirective = regexp.MustCompile(`^(//go:linkname |//export |//line |/\*line )`)

// Parse reads one file of the package with this import path.
func Parse(pkg, path string, text []byte) (*File, error) {
	files := token.NewFileSet()
	syntax, err := parser.ParseFile(files, path, text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	r := &reader{File: &File{Path: path, Text: text, pkg: pkg, holders: map[holder]holder{}}, syntax: syntax}
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			r.opaque = r.opaque || opaqueDirective.MatchString(comment.Text)
			if constraint.IsGoBuild(comment.Text) {
				r.constraint = comment.Text
			}
		}
	}
	for _, spec := range syntax.Imports {
		r.readImport(spec)
	}
	after := syntax.Name.End()
	for _, d := range syntax.Decls {
		whole := r.spanOf(after, d.End())
		switch d := d.(type) {
		case *ast.FuncDecl:
			r.readFunction(d, whole)
		case *ast.GenDecl:
			r.readGroup(d, whole)
		}
		after = d.End()
	}
	return r.File, nil
}

// Lines counts the file's.
func (f *File) Lines() int { return countLines(f.Text) }

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }

func (f *File) textOf(s span) []byte { return f.Text[s.start:s.end] }

// A reader fills in a File from its syntax.
type reader struct {
	*File
	syntax *ast.File
}

func (r *reader) spanOf(from, to token.Pos) span {
	return span{int(from - r.syntax.FileStart), int(to - r.syntax.FileStart)}
}

func (r *reader) readImport(spec *ast.ImportSpec) {
	imported := importSpec{aliasAt: r.spanOf(spec.Pos(), spec.Path.Pos())}
	imported.path, _ = strconv.Unquote(spec.Path.Value)
	if spec.Name != nil {
		imported.alias = spec.Name.Name
	}
	r.opaque = r.opaque || imported.alias == "." || imported.path == "C"
	r.imports = append(r.imports, imported)
}

// add adds the declaration at node. whole is the text that goes with it.
func (r *reader) add(k kind, node ast.Node, whole span, names ...*ast.Ident) *decl {
	d := &decl{file: r.File, kind: k, span: whole, code: r.spanOf(node.Pos(), node.End())}
	for _, name := range names {
		if name.Name != "_" {
			d.names = append(d.names, name.Name)
		}
	}
	r.decls = append(r.decls, d)
	return d
}

func (r *reader) readFunction(fn *ast.FuncDecl, whole span) {
	d := r.add(function, fn, whole, fn.Name)
	switch {
	case fn.Recv != nil && len(fn.Recv.List) > 0:
		d.kind, d.member, d.names = method, fn.Name.Name, []string{lastName(fn.Recv.List[0].Type)}
		d.head = r.mentions(fn.Recv, nil)
	case fn.Name.Name == "init":
		d.kind, d.names = start, nil
	case fn.Name.Name == "main":
		d.kind = start
	}
	d.head = append(d.head, r.mentions(fn.Type, nil)...)
	if fn.Body == nil {
		r.opaque = true // It is written in assembly, or in another package.
		return
	}
	d.body = r.spanOf(fn.Body.Pos(), fn.Body.End())
	d.inside = r.mentions(fn.Body, r.readRegistries(d, fn))
	d.effects = r.effectsOf(fn.Body)
	if d.kind == function {
		d.constructs = r.constructed(fn.Body)
	} else if d.member == "Metadata" {
		d.text = r.typeNameIn(fn.Body)
	}
}

func (r *reader) readGroup(group *ast.GenDecl, whole span) {
	after := group.Lparen + 1
	for _, spec := range group.Specs {
		if group.Lparen.IsValid() {
			whole, after = r.spanOf(after, spec.End()), spec.End()
		}
		var d *decl
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			d = r.add(typeName, spec, whole, spec.Name)
			if spec.Assign.IsValid() {
				d.aliasOf = lastName(spec.Type)
			}
		case *ast.ValueSpec:
			d = r.readValue(group, spec, whole)
		default:
			continue
		}
		d.head = append(d.head, r.mentions(spec, r.readRegistries(d, spec))...)
	}
}

func (r *reader) readValue(group *ast.GenDecl, spec *ast.ValueSpec, whole span) *decl {
	d := r.add(variable, spec, whole, spec.Names...)
	switch {
	case group.Tok == token.CONST:
		d.kind = constant
		if len(spec.Names) == 1 && len(spec.Values) == 1 {
			d.text = r.evaluate(spec.Values[0])
		}
		// With iota, or with no value of its own, a constant depends on those above it.
		if d.text == nil {
			d.code.start = r.spanOf(group.Pos(), group.End()).start
			d.head = r.mentions(&ast.GenDecl{Specs: lastWithValue(group.Specs, spec)}, nil)
		}
	case len(d.names) == 0 && len(spec.Values) == 1 && r.onlyMakesValue(spec.Values[0]):
		d.kind = assertion
	}
	d.effects = r.effectsOf(spec)
	return d
}

// lastWithValue returns the constant whose expression a later one repeats, if there is one.
func lastWithValue(specs []ast.Spec, of ast.Spec) []ast.Spec {
	for i := slices.Index(specs, of); i >= 0; i-- {
		if len(specs[i].(*ast.ValueSpec).Values) > 0 {
			return specs[i : i+1]
		}
	}
	return nil
}

// onlyMakesValue reports whether an expression is one of the usual ways to show the compiler a type.
func (r *reader) onlyMakesValue(expr ast.Expr) bool {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.UnaryExpr:
		return expr.Op == token.AND && r.onlyMakesValue(expr.X)
	case *ast.CompositeLit:
		return len(expr.Elts) == 0
	case *ast.CallExpr:
		_, converts := ast.Unparen(expr.Fun).(*ast.StarExpr)
		if converts {
			return len(expr.Args) == 1 && lastName(expr.Args[0]) == "nil"
		}
		name := lastName(expr.Fun)
		return name == "new" || len(expr.Args) == 0 && constructorName.MatchString(name)
	}
	return false
}

var constructorName = regexp.MustCompile(`^[Nn]ew[A-Z]`)
