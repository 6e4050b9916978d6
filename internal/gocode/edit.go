package gocode

import (
	"cmp"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/imports"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/source"
)

// An Edit is a change to one of the author's files, with the change to its imports that follows from it.
type Edit struct {
	File *source.File
	edit.Replacements
	// PackageNames has, by import path, the names of packages that are not called as their paths end.
	PackageNames map[string]string

	added map[string]string // import paths, by name
}

// Replace puts code in the place of a node.
func (e *Edit) Replace(n ast.Node, code string) {
	e.Add(e.File.Offset(n.Pos()), e.File.Offset(n.End()), code)
}

// Insert puts code at a position.
func (e *Edit) Insert(at token.Pos, code string) { e.Add(e.File.Offset(at), e.File.Offset(at), code) }

// AppendTo adds an element to a composite literal, on a line of its own.
func (e *Edit) AppendTo(list *ast.CompositeLit, element string) {
	before := strings.TrimRight(e.File.Text[:e.File.Offset(list.Rbrace)], " \t")
	switch {
	case strings.HasSuffix(before, "\n"):
	case len(list.Elts) == 0 || strings.HasSuffix(before, ","):
		element = "\n" + element
	default:
		element = ",\n" + element
	}
	e.Insert(list.Rbrace, element+",\n")
}

// Import gives the name that the file has for a package, and imports it if need be.
func (e *Edit) Import(importPath, usual string) string {
	for _, spec := range e.File.Syntax.Imports {
		if source.StringValue(spec.Path) != importPath {
			continue
		}
		if spec.Name == nil {
			return usual
		}
		if spec.Name.Name != "_" && spec.Name.Name != "." {
			return spec.Name.Name
		}
	}
	name := usual
	if e.File.Imports[name] != "" || qualifiers(e.File.Syntax)[name] || slices.Contains(e.File.Declared(), name) {
		name = aliasPrefix(importPath) + usual
	}
	if e.added == nil {
		e.added = map[string]string{}
	}
	e.added[name] = importPath
	return name
}

// AddTo puts the edited file in a plan. It deletes a file that is left with nothing but its header.
func (e *Edit) AddTo(plan *edit.Plan) error {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, e.File.Path, e.Apply(e.File.Text), parser.ParseComments)
	if err != nil {
		return unparsed(err)
	}
	for name, importPath := range e.added {
		if name == path.Base(importPath) {
			name = ""
		}
		astutil.AddNamedImport(positions, file, name, importPath)
	}
	e.dropUnusedImports(positions, file)
	hasComment := slices.ContainsFunc(file.Comments, func(c *ast.CommentGroup) bool {
		return c == file.Doc || c.Pos() > file.Package
	})
	if len(file.Decls) == 0 && !hasComment {
		return plan.Delete(e.File.Path)
	}
	var out strings.Builder
	if err := format.Node(&out, positions, file); err != nil {
		return err
	}
	if len(e.added) == 0 {
		return plan.SetText(e.File.Path, out.String())
	}
	// This sets a standard package apart from the others.
	options := &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8}
	grouped, err := imports.Process(e.File.Path, []byte(out.String()), options)
	if err != nil {
		return err
	}
	return plan.SetText(e.File.Path, string(grouped))
}

// dropUnusedImports drops those that the edit took the last use of.
func (e *Edit) dropUnusedImports(positions *token.FileSet, file *ast.File) {
	before, after := qualifiers(e.File.Syntax), qualifiers(file)
	for _, spec := range slices.Clone(file.Imports) {
		importPath, alias := source.StringValue(spec.Path), ""
		if spec.Name != nil {
			alias = spec.Name.Name
		}
		if name := cmp.Or(alias, e.PackageNames[importPath], path.Base(importPath)); before[name] && !after[name] {
			astutil.DeleteNamedImport(positions, file, alias, importPath)
		}
	}
}

// Returned gives the value of a function that returns one value in one place, and nil for any other.
func Returned(body *ast.BlockStmt) ast.Expr {
	var returns []*ast.ReturnStmt
	ast.Inspect(body, func(n ast.Node) bool {
		if statement, ok := n.(*ast.ReturnStmt); ok {
			returns = append(returns, statement)
		}
		_, isClosure := n.(*ast.FuncLit)
		return !isClosure
	})
	if len(returns) != 1 || len(returns[0].Results) != 1 {
		return nil
	}
	return returns[0].Results[0]
}
