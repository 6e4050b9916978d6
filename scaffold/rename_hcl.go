package scaffold

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// An hclRenamer edits labels, references and comments. String values are the user's data, and stay.
type hclRenamer struct {
	*renamer
	scope *scope
	text  string
	found edits
}

func (r *renamer) hclFileEdits(f *file) edits {
	if body := parseHCL(f.text); body != nil {
		return r.hclEdits(f.text, body, r.scopeOf(f))
	}
	return r.textEdits(f.text) // Examples are often fragments.
}

var (
	formatVerb     = regexp.MustCompile(`%(\[\d+\])?[a-z]`)
	formatVerbLine = regexp.MustCompile(`(?m)^[ \t]*%(\[\d+\])?s[ \t]*$`)
)

// snippetEdits edits text that may be a configuration, such as a test's format string.
func (r *renamer) snippetEdits(text string) edits {
	if !strings.Contains(text, "{") || !strings.Contains(lowerASCII(text), r.name) {
		return r.textEdits(text)
	}
	blank := func(with string) func(string) string {
		return func(match string) string { return strings.Repeat(with, len(match)) }
	}
	masked := formatVerb.ReplaceAllStringFunc(formatVerbLine.ReplaceAllStringFunc(text, blank(" ")), blank("x"))
	body := parseHCL(masked)
	if body == nil || len(body.Blocks) == 0 {
		return r.textEdits(text)
	}
	s := newScope()
	s.read(body)
	return r.hclEdits(text, body, s)
}

func (r *renamer) hclEdits(text string, body *hclsyntax.Body, s *scope) edits {
	h := &hclRenamer{renamer: r, scope: s, text: text}
	_ = hclsyntax.VisitAll(body, func(n hclsyntax.Node) hcl.Diagnostics {
		switch n := n.(type) {
		case *hclsyntax.Block:
			h.block(n)
		case *hclsyntax.ScopeTraversalExpr:
			h.reference(n.Traversal)
		case *hclsyntax.FunctionCallExpr:
			if strings.HasPrefix(n.Name, "provider::"+r.name+"::") {
				name := n.NameRange
				name.Start.Byte += len("provider")
				h.localName(name, r.name)
			}
		}
		return nil
	})
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	for _, t := range tokens {
		switch t.Type {
		case hclsyntax.TokenComment:
			h.found.include(t.Range.Start.Byte, r.textEdits(string(t.Bytes)))
		case hclsyntax.TokenQuotedLit:
			h.found.include(t.Range.Start.Byte, r.pathEdits(string(t.Bytes)))
		}
	}
	return h.found
}

func (h *hclRenamer) block(block *hclsyntax.Block) {
	switch {
	case block.Type == "required_providers":
		for name, entry := range block.Body.Attributes {
			h.localName(entry.NameRange, name)
			if expr := objectField(entry.Expr, "source"); expr != nil && h.isOwn(h.scope, name) {
				address := constantString(expr)
				h.replace(expr.Range(), address, h.newSource(address))
			}
			h.providerReferences(objectField(entry.Expr, "configuration_aliases"))
		}
	case len(block.Labels) == 0 && block.Type != "import":
	case slices.Contains([]string{"provider", "mock_provider", "provider_meta"}, block.Type):
		h.localName(block.LabelRanges[0], block.Labels[0])
	case block.Type == "module" || block.Type == "run":
		h.providersMap(block)
	case block.Type == "import" || slices.Contains(typedBlocks, block.Type):
		if attribute, ok := block.Body.Attributes["provider"]; ok {
			h.providerReferences(attribute.Expr)
		}
		if len(block.Labels) > 0 && h.types[block.Labels[0]] != "" && h.isOwn(h.scope, providerOf(block)) {
			h.replace(block.LabelRanges[0], block.Labels[0], h.types[block.Labels[0]])
		}
	}
}

func (h *hclRenamer) providersMap(block *hclsyntax.Block) {
	attribute, ok := block.Body.Attributes["providers"]
	if !ok {
		return
	}
	// The keys are the child's names, which change only if the child is in this tree.
	source, hasSource := block.Body.Attributes["source"]
	childIsHere := !hasSource || strings.HasPrefix(constantString(source.Expr), ".")
	items, _ := hcl.ExprMap(attribute.Expr)
	for _, item := range items {
		refs := item.Value.Variables()
		if len(refs) == 0 || !h.isOwn(h.scope, refs[0].RootName()) {
			continue
		}
		h.providerReferences(item.Value)
		if key, _ := hcl.AbsTraversalForExpr(item.Key); childIsHere && len(key) > 0 && key.RootName() == h.name {
			h.replace(key[0].SourceRange(), h.name, h.newName)
		}
	}
}

func (h *hclRenamer) providerReferences(expr hcl.Expression) {
	if expr == nil {
		return
	}
	// Only the first name of each element: OpenTofu allows NAME.alias[local.key].
	elements, diags := hcl.ExprList(expr)
	if diags.HasErrors() {
		elements = []hcl.Expression{expr}
	}
	for _, element := range elements {
		if refs := element.Variables(); len(refs) > 0 {
			h.localName(refs[0][0].SourceRange(), refs[0].RootName())
		} else if element.Range().End.Byte-element.Range().Start.Byte == len(h.name) {
			h.localName(element.Range(), h.name) // A provider may be called null.
		}
	}
}

func (h *hclRenamer) reference(ref hcl.Traversal) {
	var names []string
	for _, step := range ref {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		default:
			names = append(names, "")
		}
	}
	i := 0
	for i+2 < len(names) && names[i] == "module" { // in moved, import and removed blocks
		if i += 2; names[i] == "" {
			i++
		}
	}
	mode := "resource"
	if i < len(names) && slices.Contains(typedBlocks, names[i]) {
		mode = names[i]
		i++
	}
	if i+1 >= len(names) || names[i+1] == "" {
		return
	}
	if renamed := h.newType(h.scope, mode, names[i], names[i+1]); renamed != "" {
		h.replace(ref[i].SourceRange(), names[i], renamed)
	}
}

func (h *hclRenamer) localName(at hcl.Range, name string) {
	if name == h.name && h.isOwn(h.scope, name) {
		h.replace(at, name, h.newName)
	}
}

// replace edits the first old in a range, which may also cover quotes or a dot.
func (h *hclRenamer) replace(at hcl.Range, old, renamed string) {
	if i := strings.Index(h.text[at.Start.Byte:at.End.Byte], old); i >= 0 && old != "" {
		h.found.replace(at.Start.Byte+i, at.Start.Byte+i+len(old), renamed)
	}
}
