package source

import (
	"go/ast"
	"go/token"
	"iter"
	"slices"
)

// References yields the module's functions, and the values of its constants and variables, that the code under root
// names. It does not look inside the nodes in skip. Tests count, and methods do not.
func (m *Module) References(root Location, skip map[ast.Node]bool) iter.Seq[Location] {
	return func(yield func(Location) bool) {
		isStopped := false
		ast.PreorderStack(root.Node, nil, func(n ast.Node, ancestors []ast.Node) bool {
			if isStopped || skip[n] {
				return false
			}
			var parent ast.Node
			if len(ancestors) > 0 {
				parent = ancestors[len(ancestors)-1]
			}
			if name, ok := n.(*ast.Ident); ok && !isDeclaredBy(parent, name) {
				if declared := m.declaration(root.File, name, parent); declared.Node != nil {
					isStopped = !yield(declared)
				}
			}
			return true
		})
	}
}

// Uses follows References to their end, through the files that isFollowed accepts.
func (m *Module) Uses(root Location, isFollowed func(*File) bool) []Location {
	reached, isReached := []Location{root}, map[Location]bool{root: true}
	for i := 0; i < len(reached); i++ {
		for declared := range m.References(reached[i], nil) {
			if !isReached[declared] && isFollowed(declared.File) {
				reached, isReached[declared] = append(reached, declared), true
			}
		}
	}
	return reached[1:]
}

func isDeclaredBy(parent ast.Node, name *ast.Ident) bool {
	switch parent := parent.(type) {
	case *ast.FuncDecl, *ast.Field:
		return true
	case *ast.ValueSpec:
		return slices.Contains(parent.Names, name)
	case *ast.AssignStmt:
		return parent.Tok == token.DEFINE && slices.Contains(parent.Lhs, ast.Expr(name))
	}
	return false
}

func (m *Module) declaration(f *File, name *ast.Ident, parent ast.Node) Location {
	if selector, ok := parent.(*ast.SelectorExpr); ok && selector.Sel == name {
		if function := m.function(f, selector); function.Node != nil {
			return function
		}
		return m.importedValue(f, selector)
	}
	if value := m.valueOf(f, name); value.Node != nil {
		return value
	}
	if declaring := m.Package(f.Dir).Declaring(name.Name); declaring != nil {
		for fn := range declaring.Functions() {
			if fn.Recv == nil && fn.Name.Name == name.Name {
				return Location{declaring, fn}
			}
		}
	}
	return Location{}
}
