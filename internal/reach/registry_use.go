package reach

import (
	"cmp"
	"go/ast"
	"slices"
)

// readUse notes what holds a registry under root, and whose contents d looks at.
func (r *reader) readUse(d *decl, root ast.Node) {
	// harmless has the nodes that only set an entry, or size a copy.
	harmless := map[ast.Node]bool{}
	inspect := func(at ast.Node, expr ast.Expr) {
		if h := r.holderOf(expr); h != "" && !harmless[at] {
			d.inspected = append(d.inspected, h)
		}
	}
	ast.Inspect(root, func(n ast.Node) bool {
		r.readHolders(n)
		switch n := n.(type) {
		case *ast.AssignStmt:
			harmless[n.Lhs[0]] = true
		case *ast.TypeSpec:
			// Its values are not followed, so any of them may be looked at.
			if r.isRegistryType(n.Type) {
				d.inspected = append(d.inspected, aRegistry)
			}
		case *ast.IndexExpr:
			inspect(n, n.X)
		case *ast.SliceExpr:
			inspect(n, n.X)
		case *ast.RangeStmt:
			if onlyCopies(n) {
				return false
			}
			inspect(n, n.X)
		case *ast.CallExpr:
			name, from := lastName(n.Fun), r.importOf(n.Fun)
			looks := name == "len" || (from == "maps" || from == "slices") && !slices.Contains(copiers, name)
			if looks && len(n.Args) > 0 {
				inspect(n, n.Args[0])
			}
			return name != "make"
		}
		return true
	})
}

// readHolders notes a function, a field or a package variable that n declares, if it may hold a registry.
func (r *reader) readHolders(n ast.Node) {
	hold := func(name string, held holder) {
		if held != "" && r.holders[holder(name)] != aRegistry {
			r.holders[holder(name)] = held
		}
	}
	switch n := n.(type) {
	case *ast.FuncDecl:
		if n.Type.Results.NumFields() > 0 {
			hold(n.Name.Name+"()", r.holderOfType(n.Type.Results.List[0].Type))
		}
	case *ast.StructType:
		for _, field := range n.Fields.List {
			for _, name := range field.Names {
				hold(name.Name, r.holderOfType(field.Type))
			}
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if r.isLocal(name) {
				continue
			}
			held := r.holderOfType(n.Type)
			if i < len(n.Values) {
				held = cmp.Or(held, r.holderOf(n.Values[i]))
			}
			hold(name.Name, held)
		}
	}
}

// onlyCopies reports whether a loop puts each entry in another map or list, after any check for duplicates.
func onlyCopies(loop *ast.RangeStmt) bool {
	if loop.Key == nil || loop.Value == nil || len(loop.Body.List) == 0 {
		return false
	}
	last := len(loop.Body.List) - 1
	isOtherThanCheck := func(s ast.Stmt) bool {
		_, isIf := s.(*ast.IfStmt)
		return !isIf
	}
	copying, ok := loop.Body.List[last].(*ast.AssignStmt)
	if !ok || slices.ContainsFunc(loop.Body.List[:last], isOtherThanCheck) {
		return false
	}
	key, value := lastName(loop.Key), lastName(loop.Value)
	if place, ok := copying.Lhs[0].(*ast.IndexExpr); ok {
		return lastName(place.Index) == key && lastName(copying.Rhs[0]) == value
	}
	call, ok := copying.Rhs[0].(*ast.CallExpr)
	return ok && lastName(call.Fun) == "append" && len(call.Args) == 2 && lastName(call.Args[1]) == value
}

// findRegistries returns the holders that lead to one.
func (p *Program) findRegistries() map[holder]bool {
	held := map[holder][]holder{}
	for _, f := range p.files {
		for name, what := range f.holders {
			held[what] = append(held[what], name)
		}
	}
	registries := map[holder]bool{}
	for queue := []holder{aRegistry}; len(queue) > 0; queue = queue[1:] {
		if !registries[queue[0]] {
			registries[queue[0]], queue = true, append(queue, held[queue[0]]...)
		}
	}
	return registries
}

// inspects reports whether a declaration looks at a registry's contents.
func (p *Program) inspects(d *decl) bool {
	return slices.ContainsFunc(d.inspected, func(h holder) bool { return p.registries[h] })
}

// inspector returns a file that looks at a registry's contents, or nil. Tests do not count.
func (p *Program) inspector() *File {
	for d := range p.decls() {
		if !d.file.isTest() && p.inspects(d) {
			return d.file
		}
	}
	return nil
}
