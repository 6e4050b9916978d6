// Package sdk reads an SDKv2 provider twice over. It runs the provider for the facts of a schema.Resource, which code
// may have put together in any way, and it reads the typed syntax for the functions and comments that go with them.
package sdk

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/migrate/gotool"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
)

// SDKv2's module, and the packages of it that tfdev knows.
const (
	Module            = "github.com/hashicorp/terraform-plugin-sdk/v2"
	SchemaPackage     = Module + "/helper/schema"
	ValidationPackage = Module + "/helper/validation"
	DiagPackage       = Module + "/diag"
)

// A Program is the provider's own packages, with types and without tests.
type Program struct {
	*types.Info
	Files []*File
	// PackageNames has the name of each imported package, by its path.
	PackageNames map[string]string

	positions *token.FileSet
	files     map[*token.File]*File
	decls     map[types.Object]*Decl
	parents   map[ast.Node]ast.Node
	mentions  map[types.Object][]*ast.Ident
	// functions are those that the code mentions, by the name that the runtime has for them.
	functions map[string]types.Object
}

// A File is one Go file. Its Syntax is the typed one.
type File struct {
	*source.File
	Package *types.Package
	Decls   []*Decl
}

// A Decl is a declaration at the top of a file, other than of imports.
type Decl struct {
	ast.Decl
	File *File
	// Objects are what it declares.
	Objects []types.Object
	doc     *ast.CommentGroup
}

// Start is where the declaration's comment starts, or else its code.
func (d *Decl) Start() token.Pos {
	if d.doc != nil {
		return d.doc.Pos()
	}
	return d.Pos()
}

// Func gives the function that is declared, or nil.
func (d *Decl) Func() *ast.FuncDecl {
	fn, _ := d.Decl.(*ast.FuncDecl)
	return fn
}

// Load type-checks the packages of the plan's module. Errors in them are left to the compiler.
func Load(ctx context.Context, tool gotool.Tool, plan *edit.Plan) (*Program, error) {
	p := &Program{
		Info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
		PackageNames: map[string]string{},
		positions:    token.NewFileSet(),
		files:        map[*token.File]*File{},
		decls:        map[types.Object]*Decl{},
		parents:      map[ast.Node]ast.Node{},
		mentions:     map[types.Object][]*ast.Ident{},
		functions:    map[string]types.Object{},
	}
	planned := func(name string) *edit.File {
		rel, _ := filepath.Rel(tool.Root, name)
		return plan.File(filepath.ToSlash(rel))
	}
	config := &packages.Config{
		Mode: packages.NeedName | packages.NeedImports | packages.NeedTypes |
			packages.NeedSyntax | packages.NeedTypesInfo,
		Context: ctx, Dir: tool.Root, Env: tool.Environment().List(), Fset: p.positions,
		BuildFlags: append(tool.TagFlags(), "-buildvcs=false"),
		// Offsets have to be those of the plan's text, which has no byte order mark or CRLF.
		ParseFile: func(positions *token.FileSet, name string, content []byte) (*ast.File, error) {
			if f := planned(name); f != nil {
				content = []byte(f.Text)
			}
			return parser.ParseFile(positions, name, content, parser.ParseComments|parser.SkipObjectResolution)
		},
	}
	loaded, err := packages.Load(config, "./...")
	if err != nil {
		return nil, &report.Problem{What: "cannot load the provider's Go", Detail: err.Error(), Fix: "make it build first"}
	}
	for _, pkg := range loaded {
		if pkg.TypesInfo == nil {
			continue
		}
		maps.Copy(p.Types, pkg.TypesInfo.Types)
		maps.Copy(p.Defs, pkg.TypesInfo.Defs)
		maps.Copy(p.Uses, pkg.TypesInfo.Uses)
		for _, imported := range pkg.Types.Imports() {
			p.PackageNames[imported.Path()] = imported.Name()
		}
		for _, syntax := range pkg.Syntax {
			if f := planned(p.positions.File(syntax.FileStart).Name()); f != nil {
				parsed := source.Parse(f.Path, f.Text)
				parsed.Syntax, parsed.Positions = syntax, p.positions
				p.add(&File{File: parsed, Package: pkg.Types})
			}
		}
	}
	return p, nil
}

func (p *Program) add(f *File) {
	p.Files = append(p.Files, f)
	p.files[p.positions.File(f.Syntax.FileStart)] = f
	ast.PreorderStack(f.Syntax, nil, func(n ast.Node, ancestors []ast.Node) bool {
		if len(ancestors) > 0 {
			p.parents[n] = ancestors[len(ancestors)-1]
		}
		if name, ok := n.(*ast.Ident); ok && p.ObjectOf(name) != nil {
			p.mentions[p.ObjectOf(name)] = append(p.mentions[p.ObjectOf(name)], name)
			if fn, ok := p.ObjectOf(name).(*types.Func); ok {
				p.functions[fn.FullName()] = fn
			}
		}
		return true
	})
	for _, node := range f.Syntax.Decls {
		decl := &Decl{Decl: node, File: f}
		switch node := node.(type) {
		case *ast.FuncDecl:
			decl.doc, decl.Objects = node.Doc, []types.Object{p.Defs[node.Name]}
		case *ast.GenDecl:
			if node.Tok == token.IMPORT {
				continue
			}
			decl.doc = node.Doc
			for name := range source.Nodes[*ast.Ident](node) {
				if object := p.Defs[name]; object != nil && IsPackageLevel(object) {
					decl.Objects = append(decl.Objects, object)
				}
			}
		}
		f.Decls = append(f.Decls, decl)
		for _, object := range decl.Objects {
			p.decls[object] = decl
		}
	}
}

// FileOf gives the file that a node is in.
func (p *Program) FileOf(n ast.Node) *File { return p.files[p.positions.File(n.Pos())] }

// Text gives a node as it was written.
func (p *Program) Text(n ast.Node) string { return p.FileOf(n).TextOf(n) }

// Parent gives the node around a node, past any parentheses.
func (p *Program) Parent(n ast.Node) ast.Node {
	if parens, ok := p.parents[n].(*ast.ParenExpr); ok {
		return p.Parent(parens)
	}
	return p.parents[n]
}

// Mentions lists the names that declare an object or refer to it.
func (p *Program) Mentions(object types.Object) []*ast.Ident { return p.mentions[object] }

// DeclOf gives the declaration of a package-level object or a method of the provider's, or nil.
func (p *Program) DeclOf(object types.Object) *Decl {
	if fn, ok := object.(*types.Func); ok {
		object = fn.Origin()
	}
	if object == nil {
		return nil
	}
	return p.decls[object]
}

// DeclAround gives the declaration that a node is in.
func (p *Program) DeclAround(n ast.Node) *Decl {
	for _, decl := range p.FileOf(n).Decls {
		if decl.Pos() <= n.Pos() && n.End() <= decl.End() {
			return decl
		}
	}
	return nil
}

// Named gives what a name, a pkg.Name or a value.Name refers to, and nil for any other expression.
func (p *Program) Named(expr ast.Expr) types.Object {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return p.ObjectOf(expr)
	case *ast.SelectorExpr:
		return p.ObjectOf(expr.Sel)
	}
	return nil
}

// NameIn gives the name of the package-level object of one package that an expression refers to, or "".
func (p *Program) NameIn(importPath string, expr ast.Expr) string {
	if object := p.Named(expr); object != nil && IsPackageLevel(object) && object.Pkg().Path() == importPath {
		return object.Name()
	}
	return ""
}

// Used yields the objects that the code under a node refers to.
func (p *Program) Used(n ast.Node) iter.Seq[types.Object] {
	return func(yield func(types.Object) bool) {
		for name := range source.Nodes[*ast.Ident](n) {
			if object := p.Uses[name]; object != nil && !yield(object) {
				return
			}
		}
	}
}

// Comments lists the comments from one position up to another.
func (f *File) Comments(from, to token.Pos) (found []*ast.Comment) {
	for _, group := range f.Syntax.Comments {
		for _, comment := range group.List {
			if from <= comment.Pos() && comment.Pos() < to {
				found = append(found, comment)
			}
		}
	}
	return found
}

// IsPackageLevel reports whether an object is declared at the top of a package, and is no method.
func IsPackageLevel(object types.Object) bool {
	return object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}

// TypeName spells a type with whole import paths, and with any for the empty interface.
func TypeName(t types.Type) string {
	if t == nil {
		return ""
	}
	return strings.ReplaceAll(types.TypeString(types.Unalias(t), nil), "interface{}", "any")
}
