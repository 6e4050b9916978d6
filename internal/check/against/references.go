package against

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdev/tfdev/internal/tfconf"
)

// references lists what an expression refers to, with no indexes: a.b[count.index].c gives a.b.c and count.index.
func references(expr hclsyntax.Expression) (names []string) {
	// Variables knows a reference from a for expression's own name, but stops at a splat or a computed index.
	isReference := map[hcl.Pos]bool{}
	for _, traversal := range expr.Variables() {
		isReference[traversal.SourceRange().Start] = true
	}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if steps := stepsOf(node); len(steps) > 0 && isReference[steps[0].SourceRange().Start] {
			names = append(names, tfconf.Address(nil).Follow(steps).Resource())
		}
		return nil
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// stepsOf joins a chain of attributes, indexes and splats into one traversal. It is empty for any other node.
func stepsOf(node hclsyntax.Node) hcl.Traversal {
	switch node := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return node.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		return slices.Concat(stepsOf(node.Source), node.Traversal)
	case *hclsyntax.IndexExpr:
		return stepsOf(node.Collection)
	case *hclsyntax.SplatExpr:
		return slices.Concat(stepsOf(node.Source), stepsOf(node.Each))
	}
	return nil
}

// providerFunctions lists the NAME of each call of provider::PROVIDER::NAME.
func providerFunctions(expr hclsyntax.Expression) (names []string) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			if parts := strings.Split(call.Name, "::"); len(parts) >= 3 && parts[0] == "provider" {
				names = append(names, parts[2])
			}
		}
		return nil
	})
	return names
}
