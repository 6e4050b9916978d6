package example

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A reference is a use of something that a module has to declare.
type reference struct {
	// name is the declared thing, without the attributes that follow it.
	name string
	at   hcl.Range
}

// references lists those in a file, in the order written.
func references(body *hclsyntax.Body) (all []reference) {
	for _, b := range body.Blocks {
		// These name objects and providers without evaluating them.
		if !slices.Contains([]string{"terraform", "variable", "moved", "removed"}, b.Type) {
			all = append(all, referencesIn(b, nil)...)
		}
	}
	slices.SortFunc(all, func(a, b reference) int { return a.at.Start.Byte - b.at.Start.Byte })
	return all
}

// referencesIn is given the names that the dynamic blocks around b bring into scope.
func referencesIn(b *hclsyntax.Block, iterators []string) (all []reference) {
	if b.Type == "dynamic" {
		iterators = slices.Concat(iterators, b.Labels)
		if own := b.Body.Attributes["iterator"]; own != nil {
			iterators = append(iterators, hcl.ExprAsKeyword(own.Expr))
		}
	}
	for attribute := range maps.Values(b.Body.Attributes) {
		if attribute.Name == "ignore_changes" || attribute.Name == "provider" && hasType(b) {
			continue
		}
		for _, traversal := range attribute.Expr.Variables() {
			if name := declaredName(traversal); name != "" && !slices.Contains(iterators, traversal.RootName()) {
				all = append(all, reference{name, traversal.SourceRange()})
			}
		}
	}
	for _, nested := range b.Body.Blocks {
		all = append(all, referencesIn(nested, iterators)...)
	}
	return all
}

// declaredName is empty for what needs no declaration, such as each.key, and for what is no reference at all.
func declaredName(traversal hcl.Traversal) string {
	root := traversal.RootName()
	length := 2
	switch {
	case root == "data" || root == "ephemeral" || root == "action":
		length = 3
	case root != "var" && root != "local" && root != "module" && !strings.Contains(root, "_"):
		return ""
	}
	if len(traversal) < length {
		return ""
	}
	name := root
	for _, step := range traversal[1:length] {
		attribute, ok := step.(hcl.TraverseAttr)
		if !ok {
			return ""
		}
		name += "." + attribute.Name
	}
	return name
}

// calls lists the function calls in a file, in the order written.
func calls(body *hclsyntax.Body) (all []*hclsyntax.FunctionCallExpr) {
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			all = append(all, call)
		}
		return nil
	})
	slices.SortFunc(all, func(a, b *hclsyntax.FunctionCallExpr) int {
		return a.NameRange.Start.Byte - b.NameRange.Start.Byte
	})
	return all
}

var fileFunctions = []string{
	"file", "filebase64", "filebase64sha256", "filebase64sha512", "filemd5", "filesha1", "filesha256", "filesha512",
	"templatefile",
}

// readsFile reports whether a call fails unless the file in its first argument is there.
func readsFile(call *hclsyntax.FunctionCallExpr) bool {
	return len(call.Args) > 0 && slices.Contains(fileFunctions, call.Name)
}
