package rename

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
)

// An hclEditor edits labels, references and comments. String values are the user's data, and stay.
type hclEditor struct {
	names     *table
	addresses ownAddresses
	text      textEditor
	links     linkEditor
}

func (e hclEditor) file(text string, configuration *codebase.Configuration) edit.Replacements {
	body := codebase.ParseHCL(text)
	if body == nil {
		return e.text.edit(text) // Examples are often fragments.
	}
	return e.body(text, body, configuration)
}

var (
	formatVerb     = regexp.MustCompile(`%(\[\d+\])?[a-z]`)
	formatVerbLine = regexp.MustCompile(`(?m)^[ \t]*%(\[\d+\])?s[ \t]*$`)
)

// snippet edits text that may be a configuration by itself, such as a test's format string.
func (e hclEditor) snippet(text string) edit.Replacements {
	if !strings.Contains(text, "{") || !strings.Contains(lowerASCII(text), e.names.oldName) {
		return e.text.edit(text)
	}
	// A verb on its own line stands for blocks, and any other for a name or a value.
	parsable := overwrite(overwrite(text, formatVerbLine, " "), formatVerb, "x")
	body := codebase.ParseHCL(parsable)
	if body == nil || len(body.Blocks) == 0 {
		return e.text.edit(text)
	}
	return e.body(text, body, codebase.ConfigurationOf(body))
}

// overwrite fills each match with one character, so that offsets hold.
func overwrite(text string, pattern *regexp.Regexp, filler string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string { return strings.Repeat(filler, len(match)) })
}

func (e hclEditor) body(text string, body *hclsyntax.Body, configuration *codebase.Configuration) edit.Replacements {
	v := &hclVisitor{names: e.names, addresses: e.addresses, configuration: configuration, text: text}
	_ = hclsyntax.VisitAll(body, v.visit) // visit reports nothing.

	found := v.found
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenComment:
			found.AddFragment(token.Range.Start.Byte, e.text.edit(string(token.Bytes)))
		case hclsyntax.TokenQuotedLit:
			found.AddFragment(token.Range.Start.Byte, e.links.edit(string(token.Bytes)))
		}
	}
	return found
}

// An hclVisitor collects the replacements in one syntax tree.
type hclVisitor struct {
	names         *table
	addresses     ownAddresses
	configuration *codebase.Configuration
	text          string
	found         edit.Replacements
}

func (v *hclVisitor) visit(n hclsyntax.Node) hcl.Diagnostics {
	switch n := n.(type) {
	case *hclsyntax.Block:
		v.block(n)
	case *hclsyntax.ScopeTraversalExpr:
		v.reference(n.Traversal)
	case *hclsyntax.FunctionCallExpr:
		if strings.HasPrefix(n.Name, "provider::"+v.names.oldName+"::") {
			afterKeyword := n.NameRange
			afterKeyword.Start.Byte += len("provider")
			v.localName(afterKeyword, v.names.oldName)
		}
	}
	return nil
}

func (v *hclVisitor) block(block *hclsyntax.Block) {
	switch {
	case block.Type == "required_providers":
		for _, entry := range block.Body.Attributes {
			v.requirement(entry)
		}
	case block.Type == "import":
		v.providerArgument(block)
	case len(block.Labels) == 0:
	case block.Type == "provider", block.Type == "mock_provider", block.Type == "provider_meta":
		v.localName(block.LabelRanges[0], block.Labels[0])
	case block.Type == "module", block.Type == "run":
		v.providersMap(block)
	case codebase.IsTypedMode(block.Type):
		v.providerArgument(block)
		typeName := block.Labels[0]
		if renamed := v.names.types[typeName]; renamed != "" && v.isOwn(codebase.ProviderOf(typeName, block.Body)) {
			v.replace(block.LabelRanges[0], typeName, renamed)
		}
	}
}

// requirement edits one entry of required_providers.
func (v *hclVisitor) requirement(entry *hclsyntax.Attribute) {
	v.localName(entry.NameRange, entry.Name)
	fields, _ := hcl.ExprMap(entry.Expr)
	for _, field := range fields {
		switch constantString(field.Key) {
		case "source":
			if address := constantString(field.Value); v.addresses.hasSource(address) {
				v.replace(field.Value.Range(), address, v.names.newAddress(address))
			}
		case "configuration_aliases":
			aliases, _ := hcl.ExprList(field.Value)
			for _, alias := range aliases {
				v.providerReference(alias)
			}
		}
	}
}

func (v *hclVisitor) providerArgument(block *hclsyntax.Block) {
	if argument, ok := block.Body.Attributes["provider"]; ok {
		v.providerReference(argument.Expr)
	}
}

func (v *hclVisitor) providersMap(block *hclsyntax.Block) {
	argument, ok := block.Body.Attributes["providers"]
	if !ok {
		return
	}
	// The keys are the child module's names, which change only if the child is among these files.
	moduleSource, hasSource := block.Body.Attributes["source"]
	isChildHere := !hasSource || strings.HasPrefix(constantString(moduleSource.Expr), ".")

	entries, _ := hcl.ExprMap(argument.Expr)
	for _, entry := range entries {
		references := entry.Value.Variables()
		if len(references) == 0 || !v.isOwn(references[0].RootName()) {
			continue
		}
		v.providerReference(entry.Value)
		key, _ := hcl.AbsTraversalForExpr(entry.Key)
		if isChildHere && len(key) > 0 && key.RootName() == v.names.oldName {
			v.replace(key[0].SourceRange(), v.names.oldName, v.names.newName)
		}
	}
}

// providerReference edits NAME, NAME.alias, or OpenTofu's NAME.alias[local.key].
func (v *hclVisitor) providerReference(expr hcl.Expression) {
	if references := expr.Variables(); len(references) > 0 {
		v.localName(references[0][0].SourceRange(), references[0].RootName())
		return
	}
	// A provider may be called null, which parses as a value.
	v.localName(expr.Range(), hcl.ExprAsKeyword(expr))
}

// reference edits the type in an address such as module.a[0].data.TYPE.NAME.id.
func (v *hclVisitor) reference(traversal hcl.Traversal) {
	// nameAt is empty for an index, and past the end.
	nameAt := func(i int) string {
		if i < len(traversal) {
			switch step := traversal[i].(type) {
			case hcl.TraverseRoot:
				return step.Name
			case hcl.TraverseAttr:
				return step.Name
			}
		}
		return ""
	}
	i := 0
	for nameAt(i) == "module" && i+2 < len(traversal) { // in moved, import and removed blocks
		i += 2
		if nameAt(i) == "" {
			i++
		}
	}
	mode := "resource"
	if codebase.IsTypedMode(nameAt(i)) {
		mode = nameAt(i)
		i++
	}
	typeName, name := nameAt(i), nameAt(i+1)
	renamed := v.names.types[typeName]
	if renamed != "" && name != "" && v.addresses.hasBlock(v.configuration, mode, typeName, name) {
		v.replace(traversal[i].SourceRange(), typeName, renamed)
	}
}

func (v *hclVisitor) isOwn(localName string) bool {
	return v.addresses.hasLocalName(v.configuration, localName)
}

// localName renames the provider where a configuration calls it by its own name. Any other local name stays.
func (v *hclVisitor) localName(at hcl.Range, name string) {
	if name == v.names.oldName && v.isOwn(name) {
		v.replace(at, name, v.names.newName)
	}
}

// replace edits the first old in a range, which may also cover quotes or a dot.
func (v *hclVisitor) replace(at hcl.Range, old, renamed string) {
	if i := strings.Index(v.text[at.Start.Byte:at.End.Byte], old); i >= 0 {
		start := at.Start.Byte + i
		v.found.Add(start, start+len(old), renamed)
	}
}

func constantString(expr hcl.Expression) string {
	value, diags := expr.Value(nil)
	if diags.HasErrors() || value.Type() != cty.String || value.IsNull() || !value.IsKnown() {
		return ""
	}
	return value.AsString()
}

func formatHCL(text string) string { return string(hclwrite.Format([]byte(text))) }
