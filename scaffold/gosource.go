package scaffold

import (
	"go/ast"
	"go/parser"
	"go/token"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
)

const frameworkModule = "github.com/hashicorp/terraform-plugin-framework"

// A goFile is parsed but not type-checked, so edits need neither the
// dependencies nor code that compiles, and they cover every build tag.
type goFile struct {
	*file
	dir     string
	syntax  *ast.File
	fset    *token.FileSet
	imports map[string]string   // local name to import path
	members map[*ast.Field]bool // filled by isMember
}

func parseGo(f *file) (*goFile, error) {
	g := &goFile{file: f, dir: path.Dir(f.path), fset: token.NewFileSet(), imports: map[string]string{}}
	var err error
	if g.syntax, err = parser.ParseFile(g.fset, f.path, f.text, parser.ParseComments|parser.SkipObjectResolution); err != nil {
		return nil, refuse("fix the syntax error first", "%v", err)
	}
	for _, spec := range g.syntax.Imports {
		imported := stringValue(spec.Path)
		unversioned, _, _ := module.SplitPathVersion(imported)
		name := path.Base(unversioned)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		g.imports[name] = imported
	}
	return g, nil
}

// isGoSource leaves out what the go command ignores.
func isGoSource(name string) bool {
	return path.Ext(name) == ".go" && !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part == "testdata" || part[0] == '_' || part[0] == '.'
	})
}

func (g *goFile) isTest() bool { return strings.HasSuffix(g.path, "_test.go") }

func (g *goFile) offset(pos token.Pos) int { return g.fset.PositionFor(pos, false).Offset }

func (g *goFile) source(n ast.Node) string { return g.text[g.offset(n.Pos()):g.offset(n.End())] }

// declared yields the file's package-level names, without methods.
func (g *goFile) declared() iter.Seq[string] {
	var names []string
	for _, decl := range g.syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				names = append(names, decl.Name.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name.Name)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						names = append(names, name.Name)
					}
				}
			}
		}
	}
	return slices.Values(slices.DeleteFunc(names, func(name string) bool { return name == "_" || name == "init" }))
}

// nodes yields every node of one type under root.
func nodes[T ast.Node](root ast.Node) iter.Seq[T] {
	return func(yield func(T) bool) {
		for n := range ast.Preorder(root) {
			if n, ok := n.(T); ok && !yield(n) {
				return
			}
		}
	}
}

// lastName is the name that an expression ends in: c for a.b.c, *c, c[T] and c().
func lastName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.StarExpr:
		return lastName(expr.X)
	case *ast.IndexExpr:
		return lastName(expr.X)
	case *ast.IndexListExpr:
		return lastName(expr.X)
	case *ast.CallExpr:
		return lastName(expr.Fun)
	}
	return ""
}

// importOf is the import path of pkg in pkg.Name or *pkg.Name, if that is what expr is.
func (g *goFile) importOf(expr ast.Expr) string {
	if star, ok := expr.(*ast.StarExpr); ok {
		expr = star.X
	}
	if sel, ok := expr.(*ast.SelectorExpr); ok {
		if pkg, ok := sel.X.(*ast.Ident); ok {
			return g.imports[pkg.Name]
		}
	}
	return ""
}

func receiver(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return ""
	}
	return lastName(fn.Recv.List[0].Type)
}

// stringValue is empty for anything but a string literal.
func stringValue(expr ast.Expr) string {
	lit, ok := expr.(*ast.BasicLit)
	if !ok || lit == nil || lit.Kind != token.STRING {
		return ""
	}
	value, _ := strconv.Unquote(lit.Value)
	return value
}

// pairs yields the keys and values of a composite literal.
func pairs(lit *ast.CompositeLit) iter.Seq2[ast.Expr, ast.Expr] {
	return func(yield func(key, value ast.Expr) bool) {
		for _, element := range lit.Elts {
			if kv, ok := element.(*ast.KeyValueExpr); ok && !yield(kv.Key, kv.Value) {
				return
			}
		}
	}
}
