package importer

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A writer renders one object.
type writer struct {
	*rendering
	o *object
	// legacy says that the resource is SDKv2's, which reads every unset argument as a zero.
	legacy bool
	ignore []string
}

func (r *rendering) resource(body *hclwrite.Body, o *object, block *tfjson.SchemaBlock) {
	id := block.Attributes["id"]
	w := &writer{
		rendering: r,
		o:         o,
		legacy:    id != nil && id.Optional && id.Computed,
		ignore:    slices.Collect(maps.Keys(o.ignored)),
	}
	o.written, o.omitted = map[string]argument{}, map[string]argument{}
	w.block(body, path{}, block, o.values)
	if len(w.ignore) == 0 {
		return
	}
	body.AppendNewline()
	lifecycle := body.AppendNewBlock("lifecycle", nil).Body()
	const why = "# The real values are not in this file, and an apply must not overwrite them.\n"
	lifecycle.AppendUnstructuredTokens(hclwrite.Tokens{{Type: hclsyntax.TokenComment, Bytes: []byte(why)}})
	lifecycle.SetAttributeRaw("ignore_changes", ignoreList(w.ignore))
}

func ignoreList(paths []string) hclwrite.Tokens {
	var items []hclwrite.Tokens
	for i, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		item := hclwrite.TokensForIdentifier(path)
		// Bare, an argument called "for" would start a for expression. Quotes cost only a warning.
		if i == 0 && word.FindString(path) == "for" {
			item = hclwrite.TokensForValue(cty.StringVal(path))
		}
		items = append(items, item)
	}
	return hclwrite.TokensForTuple(items)
}

func (w *writer) block(body *hclwrite.Body, at path, block *tfjson.SchemaBlock, values map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		tokens := w.attribute(at.field(name), block.Attributes[name], values[name])
		if tokens != nil {
			body.SetAttributeRaw(name, tokens)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		nested, here := block.NestedBlocks[name], at.field(name)
		if tfstate.Zero(values[name]) || w.o.refused[here.key] {
			continue
		}
		if nested.MinItems == 0 {
			w.o.written[here.key] = argument{&tfjson.SchemaAttribute{}, values[name]}
		}
		each(nested.NestingMode, here, values[name], func(at path, labels []string, fields map[string]any) {
			body.AppendNewline()
			w.block(body.AppendNewBlock(name, labels).Body(), at, nested.Block, fields)
		})
	}
}

// attribute returns an argument's expression, or nil to leave it out.
func (w *writer) attribute(at path, a *tfjson.SchemaAttribute, value any) hclwrite.Tokens {
	// SDKv2 calls its own id optional.
	settable := (a.Required || a.Optional) && (at.key != "id" || !a.Computed)
	if !settable {
		return nil
	}
	holdsSecret := a.AttributeNestedType == nil && slices.ContainsFunc(tfstate.Leaves(value), w.secrets.in)
	secret := a.Sensitive || a.WriteOnly || holdsSecret
	refused := w.o.refused[at.key] && !a.Required
	needed := a.Required || w.o.needed[at.key] && !refused
	switch {
	case needed && secret, a.Required && value == nil:
		return w.variable(at, a, value, secret)
	case secret:
		w.o.omitted[at.key] = argument{a, value}
		// Left out and not ignored, a secret would be erased by the first apply.
		if !tfstate.Zero(value) {
			w.ignore = append(w.ignore, at.exact)
		}
		return nil
	case value == nil, refused:
		return nil
	case !needed && w.isNoise(at, a, value):
		w.o.omitted[at.key] = argument{a, value}
		return nil
	case !a.Required:
		w.o.written[at.key] = argument{a, value}
	}
	if a.AttributeNestedType != nil {
		return w.nestedAttribute(at, a.AttributeNestedType, value)
	}
	return w.value(at, value)
}

// isNoise reports whether a person would have left an optional argument out.
func (w *writer) isNoise(at path, a *tfjson.SchemaAttribute, value any) bool {
	if w.legacy && tfstate.Zero(value) {
		return true
	}
	telling := slices.Contains(nameAttributes, at.key) || w.links(w.o, at.key, value)
	return !telling && (a.Computed || a.Deprecated)
}

func (w *writer) nestedAttribute(at path, nested *tfjson.SchemaNestedAttributeType, value any) hclwrite.Tokens {
	var items []hclwrite.Tokens
	var keyed []hclwrite.ObjectAttrTokens
	each(nested.NestingMode, at, value, func(at path, labels []string, values map[string]any) {
		var fields []hclwrite.ObjectAttrTokens
		for _, name := range slices.Sorted(maps.Keys(nested.Attributes)) {
			tokens := w.attribute(at.field(name), nested.Attributes[name], values[name])
			if tokens != nil {
				fields = append(fields, objectField(name, tokens))
			}
		}
		items = append(items, hclwrite.TokensForObject(fields))
		keyed = append(keyed, objectField(strings.Join(labels, ""), hclwrite.TokensForObject(fields)))
	})
	switch nested.NestingMode {
	case tfjson.SchemaNestingModeMap:
		return hclwrite.TokensForObject(keyed)
	case tfjson.SchemaNestingModeList, tfjson.SchemaNestingModeSet:
		return hclwrite.TokensForTuple(items)
	}
	return items[0]
}

func objectField(name string, value hclwrite.Tokens) hclwrite.ObjectAttrTokens {
	// Bare, these would be read as the start of an expression.
	if hclsyntax.ValidIdentifier(name) && !slices.Contains([]string{"for", "null", "true", "false"}, name) {
		return hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForIdentifier(name), Value: value}
	}
	return hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForValue(cty.StringVal(name)), Value: value}
}

func (w *writer) value(at path, value any) hclwrite.Tokens {
	switch value := value.(type) {
	case string:
		target := w.link(w.o, at.key, value)
		if target != nil {
			return hclwrite.TokensForTraversal(hcl.Traversal{
				hcl.TraverseRoot{Name: target.of.Type},
				hcl.TraverseAttr{Name: target.of.Name},
				hcl.TraverseAttr{Name: target.attribute},
			})
		}
		return hclwrite.TokensForValue(cty.StringVal(value))
	case json.Number:
		w.link(w.o, at.key, value.String()) // A number is never linked, but it is listed if it equals an id.
		return hclwrite.Tokens{{Type: hclsyntax.TokenNumberLit, Bytes: []byte(value)}}
	case []any:
		var items []hclwrite.Tokens
		for _, item := range value {
			items = append(items, w.value(at, item))
		}
		return hclwrite.TokensForTuple(items)
	case map[string]any:
		var fields []hclwrite.ObjectAttrTokens
		for _, name := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, objectField(name, w.value(at, value[name])))
		}
		return hclwrite.TokensForObject(fields)
	}
	return hclwrite.TokensForIdentifier(tfstate.Display(value))
}

// variable stands in for a required value that is secret, or that the provider does not read. Its changes are
// ignored, so that no value that someone gives it can overwrite the real one.
func (w *writer) variable(at path, a *tfjson.SchemaAttribute, value any, secret bool) hclwrite.Tokens {
	stem := notName.ReplaceAllString(strings.ToLower(w.o.Type+"_"+w.o.Name+"_"+at.key), "_")
	v := variable{
		Name:      stem,
		typeText:  typeexpr.TypeString(schema.TypeOf(a)),
		Sensitive: secret,
		For:       w.o.address() + "." + at.exact,
	}
	for n := 2; slices.ContainsFunc(w.variables, func(other variable) bool { return other.Name == v.Name }); n++ {
		v.Name = fmt.Sprint(stem, "_", n)
	}
	v.value = standIn(schema.TypeOf(a), value)
	w.variables = append(w.variables, v)
	if !a.WriteOnly {
		w.ignore = append(w.ignore, at.exact)
	}
	tokens := hclwrite.TokensForTraversal(hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: v.Name}})
	if secret && w.o.nonsensitive {
		return hclwrite.TokensForFunctionCall("nonsensitive", tokens)
	}
	return tokens
}
