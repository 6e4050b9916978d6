package sdk

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/tfdev/tfdev/internal/source"
)

// An entry is a key of a map, with its value.
type entry struct {
	key   string
	value Value
}

// entries lists those of a map in the order written, with those of the maps that are merged into it.
func (p *Program) entries(of Value, depth int) (found []entry) {
	if depth > maxDepth {
		return nil
	}
	steps := p.Follow(of)
	// What is done to a variable comes after what it was given.
	for _, step := range slices.Backward(steps) {
		if lit, ok := step.Expr.(*ast.CompositeLit); ok {
			for key, value := range source.Pairs(lit) {
				found = append(found, entry{p.String(step.With(key)), step.With(value)})
			}
		}
		for _, other := range p.mergedInto(step.Expr) {
			found = append(found, p.entries(step.With(other), depth+1)...)
		}
	}
	for _, c := range p.changes(steps) {
		if element, ok := c.target.(*ast.IndexExpr); ok {
			found = append(found, entry{p.String(c.value.With(element.Index)), c.value})
		}
	}
	return found
}

// mergedInto lists the other maps in merge(a, b), in maps.Copy(m, a), and in for k, v := range a { m[k] = v }.
func (p *Program) mergedInto(target ast.Expr) (others []ast.Expr) {
	switch target := target.(type) {
	case *ast.CallExpr:
		others = slices.Clone(target.Args)
	case *ast.Ident:
		for _, mention := range p.mentions[p.Named(target)] {
			others = append(others, p.copiedTo(mention)...)
		}
	}
	return slices.DeleteFunc(others, func(other ast.Expr) bool {
		return !types.Identical(p.TypeOf(other), p.TypeOf(target))
	})
}

func (p *Program) copiedTo(mention *ast.Ident) []ast.Expr {
	switch parent := p.Parent(mention).(type) {
	case *ast.CallExpr:
		_, isStatement := p.Parent(parent).(*ast.ExprStmt)
		if isStatement && slices.Index(parent.Args, ast.Expr(mention)) == 0 {
			return parent.Args[1:]
		}
	case *ast.IndexExpr:
		_, isTarget := p.assignedTo(parent)
		if key := p.mentions[p.Named(parent.Index)]; isTarget && len(key) > 0 {
			if loop, ok := p.Parent(key[0]).(*ast.RangeStmt); ok {
				return []ast.Expr{loop.X}
			}
		}
	}
	return nil
}
