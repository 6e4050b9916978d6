package example

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// unknown is a variable that stands for whatever an example leaves to its reader.
// To validate, the engine takes it for a value of any type.
const unknown = "tfdev_unknown"

// A substitution is text for a range of a file.
type substitution struct {
	at   hcl.Range
	text string
}

// asModule returns a file of the example as part of a module that stands alone, and can be validated beside
// others. Every line keeps its number.
func (e Example) asModule(f file) []byte {
	var all []substitution
	for _, b := range f.body.Blocks {
		if e.leavesOut(b) || isEmptyProvider(b) {
			all = append(all, substitution{at: b.Range()})
		} else if provider := b.Body.Attributes["provider"]; provider != nil && hasType(b) {
			// A snippet often chooses an alias that it does not declare.
			all = append(all, substitution{provider.Expr.Range(), providerName(b)})
		}
	}
	declared := e.declared()
	for _, r := range references(f.body) {
		if !declared[r.name] || strings.HasPrefix(r.name, "module.") {
			all = append(all, substitution{r.at, "var." + unknown})
		}
	}
	for _, b := range f.body.Blocks {
		all = append(all, danglingTriggers(b, declared)...)
	}
	for _, call := range calls(f.body) {
		// Its path is from the example's own folder. The brackets let it span lines, as the call may.
		if readsFile(call) {
			all = append(all, substitution{call.Range(), "(var." + unknown + ")"})
		}
	}
	return substitute(f.src, all)
}

// leavesOut reports whether a block is one that only a root module may have, or that would need an init.
func (e Example) leavesOut(b *hclsyntax.Block) bool {
	return slices.Contains([]string{"terraform", "import", "module", "moved", "removed"}, b.Type) || e.isImportStub(b)
}

// isImportStub reports whether a block is an empty one, which is there only to give an import its target.
func (e Example) isImportStub(b *hclsyntax.Block) bool {
	return e.Import && Kind(b.Type) == Resource && len(b.Body.Attributes)+len(b.Body.Blocks) == 0
}

// isEmptyProvider reports whether a block is one with no argument, of which the engine warns in a module.
func isEmptyProvider(b *hclsyntax.Block) bool {
	arguments := len(b.Body.Attributes) + len(b.Body.Blocks)
	return b.Type == "provider" && (arguments == 0 || arguments == 1 && b.Body.Attributes["alias"] != nil)
}

// danglingTriggers drops a lifecycle block that names what is not declared: no variable may stand in there.
func danglingTriggers(b *hclsyntax.Block, declared map[string]bool) (all []substitution) {
	isUndeclared := func(r reference) bool { return !declared[r.name] }
	for _, nested := range b.Body.Blocks {
		if nested.Type == "lifecycle" && slices.ContainsFunc(referencesIn(nested, nil), isUndeclared) {
			all = append(all, substitution{at: nested.Range()})
		}
	}
	return all
}

// isEmptyModule reports whether the example has no block that is left to validate.
func (e Example) isEmptyModule() bool {
	for _, f := range e.files {
		if slices.ContainsFunc(f.body.Blocks, func(b *hclsyntax.Block) bool { return !e.leavesOut(b) }) {
			return false
		}
	}
	return true
}

// substitute applies the outermost substitutions. The line breaks of each range go before the text's closing
// bracket, if it has one, and else after the text.
func substitute(src []byte, all []substitution) []byte {
	slices.SortFunc(all, func(a, b substitution) int {
		return cmp.Or(a.at.Start.Byte-b.at.Start.Byte, b.at.End.Byte-a.at.End.Byte)
	})
	var out bytes.Buffer
	done := 0
	for _, s := range all {
		if s.at.Start.Byte < done {
			continue
		}
		out.Write(src[done:s.at.Start.Byte])
		open := strings.TrimSuffix(s.text, ")")
		breaks := strings.Repeat("\n", s.at.End.Line-s.at.Start.Line)
		out.WriteString(open + breaks + s.text[len(open):])
		done = s.at.End.Byte
	}
	out.Write(src[done:])
	return out.Bytes()
}
