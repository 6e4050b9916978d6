package source

import (
	"go/ast"
	"go/token"
	"iter"
	"strconv"
)

// Nodes yields every node of one type under root.
func Nodes[T ast.Node](root ast.Node) iter.Seq[T] {
	return func(yield func(T) bool) {
		for n := range ast.Preorder(root) {
			if n, ok := n.(T); ok && !yield(n) {
				return
			}
		}
	}
}

// Functions yields the file's functions and methods.
func (f *File) Functions() iter.Seq[*ast.FuncDecl] {
	return func(yield func(*ast.FuncDecl) bool) {
		for _, decl := range f.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && !yield(fn) {
				return
			}
		}
	}
}

// Specs yields a file's package-level declarations of one sort: types, or constants and variables.
func Specs[T ast.Spec](f *File) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, decl := range f.Syntax.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok {
				continue
			}
			for _, spec := range group.Specs {
				if spec, ok := spec.(T); ok && !yield(spec) {
					return
				}
			}
		}
	}
}

// Pairs yields the keys and values of a composite literal.
func Pairs(lit *ast.CompositeLit) iter.Seq2[ast.Expr, ast.Expr] {
	return func(yield func(key, value ast.Expr) bool) {
		for _, element := range lit.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok && !yield(pair.Key, pair.Value) {
				return
			}
		}
	}
}

// LastName is the name that an expression ends in: c for a.b.c, *c, c[T] and c().
func LastName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.StarExpr:
		return LastName(expr.X)
	case *ast.IndexExpr:
		return LastName(expr.X)
	case *ast.IndexListExpr:
		return LastName(expr.X)
	case *ast.CallExpr:
		return LastName(expr.Fun)
	}
	return ""
}

// Receiver is the name of the type that a method belongs to, and "" for a function.
func Receiver(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return ""
	}
	return LastName(fn.Recv.List[0].Type)
}

// StringValue is the value of a string literal, and "" for anything else.
func StringValue(expr ast.Expr) string {
	lit, ok := expr.(*ast.BasicLit)
	if !ok || lit == nil || lit.Kind != token.STRING {
		return ""
	}
	value, _ := strconv.Unquote(lit.Value)
	return value
}

// qualifier gives pkg for pkg.Name and *pkg.Name, and "" for any other expression.
func qualifier(expr ast.Expr) string {
	if star, ok := expr.(*ast.StarExpr); ok {
		expr = star.X
	}
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		if pkg, ok := selector.X.(*ast.Ident); ok {
			return pkg.Name
		}
	}
	return ""
}

// assignments yields each target and its value in a statement or a declaration. Any other node has none.
func assignments(n ast.Node) iter.Seq2[ast.Expr, ast.Expr] {
	return func(yield func(target, value ast.Expr) bool) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i := range min(len(n.Lhs), len(n.Rhs)) {
				if !yield(n.Lhs[i], n.Rhs[i]) {
					return
				}
			}
		case *ast.ValueSpec:
			for i := range min(len(n.Names), len(n.Values)) {
				if !yield(n.Names[i], n.Values[i]) {
					return
				}
			}
		}
	}
}
