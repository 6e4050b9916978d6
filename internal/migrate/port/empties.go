package port

import (
	"go/ast"
	"slices"

	"github.com/tfdev/tfdev/internal/migrate/sdk"
)

// SDKv2 plans null for an argument that is left out, and then stores "", 0 or false if the code sets it or it is in a
// block. The framework has to store what it planned. So a port plans the empty value wherever SDKv2 ended up with it,
// and a create, a refresh and an import go on giving one and the same state.

// empties is what the author's code shows about that.
type empties struct {
	// isAlwaysSet has the attributes that some function sets outside any branch or loop.
	isAlwaysSet map[*sdk.Schema]bool
	// askedAbout has those that GetOkExists tells from empty. Nil stands for a key that could be any.
	askedAbout []*sdk.Schema
}

func (r rewriter) observe(c dataCall) {
	switch {
	case c.method == "GetOkExists":
		r.empties.askedAbout = append(r.empties.askedAbout, c.attribute)
	case c.method == "Set" && !r.isInBranch(c.CallExpr):
		r.empties.isAlwaysSet[c.attribute] = true
	}
}

func (r rewriter) isInBranch(n ast.Node) bool {
	for ; n != nil; n = r.program.Parent(n) {
		if _, isBlock := n.(*ast.BlockStmt); isBlock {
			switch r.program.Parent(n).(type) {
			case *ast.FuncDecl, *ast.FuncLit:
				return false
			}
			return true
		}
	}
	return false
}

// endsUpEmpty reports whether SDKv2 stored the empty value for an optional argument that was left out.
func (e empties) endsUpEmpty(d *definition) bool {
	isToldApart := slices.Contains(e.askedAbout, d.Schema) || slices.Contains(e.askedAbout, nil)
	return d.IsPrimitive() && !isToldApart && (d.isNested || e.isAlwaysSet[d.Schema])
}
