package reach

import (
	"cmp"
	"go/ast"
	"slices"
)

// A mention is a name that no function declares, as it is written: name, or first.name.
// first may be an import, or something that the package declares.
type mention struct{ first, name string }

// localDeclaration returns what declares a name inside a function or a type, or nil if nothing there does.
func (r *reader) localDeclaration(name *ast.Ident) any {
	// The parser resolves scopes rightly but for a literal's keys, and a key that it takes for a local is no mention.
	object := name.Obj
	if object == nil || r.syntax.Scope.Lookup(name.Name) == object {
		return nil
	}
	return object.Decl
}

func (r *reader) isLocal(name *ast.Ident) bool { return r.localDeclaration(name) != nil }

// mentionAt returns the mention that an expression is, less any type arguments.
func (r *reader) mentionAt(expr ast.Expr) (_ mention, ok bool) {
	switch expr := expr.(type) {
	case *ast.Ident:
		return mention{name: expr.Name}, !r.isLocal(expr)
	case *ast.SelectorExpr:
		if first, ok := expr.X.(*ast.Ident); ok {
			return mention{first.Name, expr.Sel.Name}, !r.isLocal(first)
		}
	case *ast.IndexExpr:
		return r.mentionAt(expr.X)
	case *ast.IndexListExpr:
		return r.mentionAt(expr.X)
	}
	return mention{}, false
}

// mentions lists those under root, once each, but for those under the skipped nodes.
func (r *reader) mentions(root ast.Node, skipped map[ast.Node]bool) (found []mention) {
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		if len(skipped) > 0 && skipped[n] {
			return false
		}
		switch n := n.(type) {
		case *ast.Ident:
			if !r.isLocal(n) {
				found = append(found, mention{name: n.Name})
			}
		case *ast.SelectorExpr:
			if m, ok := r.mentionAt(n); ok {
				found = append(found, m)
			} else {
				ast.Inspect(n.X, visit)
			}
			return false
		}
		return true
	}
	ast.Inspect(root, visit)
	slices.SortFunc(found, func(a, b mention) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.first, b.first))
	})
	return slices.Clone(slices.Compact(found))
}

// effects are what some code does when it runs, as opposed to what it only refers to.
type effects struct {
	calls []mention
	// writes are what it assigns to, or calls a method of for the effect alone.
	writes []mention
}

func (r *reader) effectsOf(root ast.Node) (e effects) {
	write := func(target ast.Expr) {
		if m, ok := r.rootOf(target); ok {
			e.writes = append(e.writes, m)
		}
	}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			if m, ok := r.mentionAt(n.Fun); ok && !slices.Contains(e.calls, m) {
				e.calls = append(e.calls, m)
			}
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				write(target)
			}
		case *ast.IncDecStmt:
			write(n.X)
		case *ast.ExprStmt:
			if call, ok := n.X.(*ast.CallExpr); ok {
				write(call.Fun)
			}
		}
		return true
	})
	return e
}

// rootOf returns the mention that a path such as a.b[i].c starts with.
func (r *reader) rootOf(expr ast.Expr) (_ mention, ok bool) {
	if m, ok := r.mentionAt(expr); ok {
		return m, true
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.SelectorExpr:
		return r.rootOf(expr.X)
	case *ast.IndexExpr:
		return r.rootOf(expr.X)
	case *ast.StarExpr:
		return r.rootOf(expr.X)
	}
	return mention{}, false
}

// lastName is the name that an expression ends in: c for a.b.c, *c and c[T].
func lastName(expr ast.Expr) string {
	switch expr := ast.Unparen(expr).(type) {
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
	}
	return ""
}

// firstValue returns what a local variable was declared with, and its type. Either may be nil.
func (r *reader) firstValue(name *ast.Ident) (value, ofType ast.Expr) {
	isName := func(target ast.Expr) bool { return lastName(target) == name.Name }
	switch declaration := r.localDeclaration(name).(type) {
	case *ast.Field:
		return nil, declaration.Type
	case *ast.ValueSpec:
		if len(declaration.Names) == 1 && len(declaration.Values) == 1 {
			value = declaration.Values[0]
		}
		return value, declaration.Type
	case *ast.AssignStmt:
		if i := slices.IndexFunc(declaration.Lhs, isName); i >= 0 && i < len(declaration.Rhs) {
			return declaration.Rhs[i], nil
		}
	}
	return nil, nil
}
