package importer

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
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

// choices are what the plans have taught about one object. Keys are paths with no indexes, such as disk.size.
type choices struct {
	// needed are optional arguments that looked like noise, but that the plan wants. left are those that it refuses.
	needed, left map[string]bool
	// ignored are top-level arguments whose value no configuration can match.
	ignored map[string]bool
	// unmarked hides a variable's sensitivity, which some engines plan as a change.
	unmarked bool
	// written and omitted are the optional arguments with a value that the last rendering has, and lacks.
	written, omitted map[string]argument
}

// An argument is an attribute with its value.
type argument struct {
	*tfjson.SchemaAttribute
	value any
}

// A secretSet finds known secrets inside other values, such as a password in a URL.
type secretSet []string

func (s secretSet) in(text string) bool {
	return slices.ContainsFunc(s, func(secret string) bool { return text == secret || len(secret) >= 8 && strings.Contains(text, secret) })
}

func (j *Job) secrets() secretSet {
	all := slices.Clone(j.preamble.secrets)
	for _, o := range j.objects {
		all = append(all, secretsIn(j.schema.Of("resource", o.Type), o.values)...)
	}
	// Shorter values equal ordinary ones by chance.
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(all))), func(secret string) bool { return len(secret) < 6 })
}

// A rendering is the workspace's files as the present choices give them.
type rendering struct {
	*linker
	files     map[string][]byte
	variables []variable
	secrets   secretSet
}

func (j *Job) render() *rendering {
	r := &rendering{linker: newLinker(j.objects), secrets: j.secrets()}
	imports, resources := hclwrite.NewEmptyFile(), map[string]*hclwrite.File{}
	for _, o := range j.objects {
		if resources[o.Type] == nil {
			resources[o.Type] = hclwrite.NewEmptyFile()
		}
		body := resources[o.Type].Body().AppendNewBlock("resource", []string{o.Type, o.Name}).Body()
		resources[o.Type].Body().AppendNewline()
		if !j.preamble.implies(o.Type) {
			body.SetAttributeTraversal("provider", hcl.Traversal{hcl.TraverseRoot{Name: j.preamble.name}})
		}
		r.resource(body, o, j.schema.Of("resource", o.Type))
		j.importBlock(imports.Body(), o, o.Name, false)
		imports.Body().AppendNewline()
	}
	r.files = j.preamble.files(r.variables)
	r.files["imports.tf"] = format(imports)
	for resourceType, file := range resources {
		// The engine reads NAME_override.tf as changes to other files' blocks.
		r.files[regexp.MustCompile(`_override$`).ReplaceAllString(resourceType, "_overrides")+".tf"] = format(file)
	}
	return r
}

func format(file *hclwrite.File) []byte {
	return []byte(strings.TrimSpace(string(hclwrite.Format(file.Bytes()))) + "\n")
}

// A writer renders one object.
type writer struct {
	*rendering
	o *object
	// legacy says that the resource is SDKv2's, which reads every unset argument as a zero.
	legacy bool
	ignore []string
}

// A path is a value's place in its object.
type path struct {
	// key has no indexes. exact is as ignore_changes takes it, and stops at a set, whose items have no place.
	key, exact string
	inSet      bool
}

func (p path) field(name string) path {
	if p.key = strings.TrimPrefix(p.key+"."+name, "."); !p.inSet {
		p.exact = strings.TrimPrefix(p.exact+"."+name, ".")
	}
	return p
}

func (p path) item(mode tfjson.SchemaNestingMode, index cty.Value) path {
	if p.inSet = p.inSet || mode == tfjson.SchemaNestingModeSet; !p.inSet {
		p.exact += "[" + string(hclwrite.TokensForValue(index).Bytes()) + "]"
	}
	return p
}

func (r *rendering) resource(body *hclwrite.Body, o *object, block *tfjson.SchemaBlock) {
	id := block.Attributes["id"]
	w := &writer{rendering: r, o: o, legacy: id != nil && id.Optional && id.Computed, ignore: slices.Collect(maps.Keys(o.ignored))}
	o.written, o.omitted = map[string]argument{}, map[string]argument{}
	w.block(body, path{}, block, o.values)
	if len(w.ignore) == 0 {
		return
	}
	var names []hclwrite.Tokens
	for _, name := range slices.Compact(slices.Sorted(slices.Values(w.ignore))) {
		names = append(names, hclwrite.TokensForIdentifier(name))
	}
	body.AppendNewline()
	lifecycle := body.AppendNewBlock("lifecycle", nil).Body()
	lifecycle.AppendUnstructuredTokens(hclwrite.Tokens{{Type: hclsyntax.TokenComment, Bytes: []byte("# The real values are not in this file, and an apply must not overwrite them.\n")}})
	lifecycle.SetAttributeRaw("ignore_changes", hclwrite.TokensForTuple(names))
}

func (w *writer) block(body *hclwrite.Body, at path, block *tfjson.SchemaBlock, values map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		if tokens := w.attribute(at.field(name), block.Attributes[name], values[name]); tokens != nil {
			body.SetAttributeRaw(name, tokens)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		nested, here := block.NestedBlocks[name], at.field(name)
		if tfstate.Zero(values[name]) || w.o.left[here.key] {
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

// each visits the objects of a nested block or attribute. labels is the key, in a map.
func each(mode tfjson.SchemaNestingMode, at path, value any, visit func(at path, labels []string, fields map[string]any)) {
	keyed, isObject := value.(map[string]any)
	switch {
	case mode == tfjson.SchemaNestingModeMap:
		for _, key := range slices.Sorted(maps.Keys(keyed)) {
			fields, _ := keyed[key].(map[string]any)
			visit(at.item(mode, cty.StringVal(key)), []string{key}, fields)
		}
	case isObject:
		visit(at, nil, keyed)
	default:
		for i, fields := range elements(value) {
			visit(at.item(mode, cty.NumberIntVal(int64(i))), nil, fields)
		}
	}
}

// attribute returns an argument's expression, or nil to leave it out.
func (w *writer) attribute(at path, a *tfjson.SchemaAttribute, value any) hclwrite.Tokens {
	secret := a.Sensitive || a.WriteOnly || a.AttributeNestedType == nil && slices.ContainsFunc(tfstate.Leaves(value), w.secrets.in)
	needed := a.Required || w.o.needed[at.key] && !w.o.left[at.key]
	switch {
	case !a.Required && !a.Optional, at.key == "id" && a.Computed:
		return nil
	case needed && (secret || value == nil && a.Required):
		return w.variable(at, a, value, secret)
	case secret:
		// Left out and not ignored, a secret would be erased by the first apply.
		if w.o.omitted[at.key] = (argument{a, value}); !tfstate.Zero(value) {
			w.ignore = append(w.ignore, at.exact)
		}
		return nil
	case value == nil, w.o.left[at.key] && !a.Required:
		return nil
	case !needed && !slices.Contains(naming, at.key) && !w.links(w.o, value) && (a.Computed || a.Deprecated), !needed && w.legacy && tfstate.Zero(value):
		w.o.omitted[at.key] = argument{a, value}
		return nil
	case !a.Required:
		w.o.written[at.key] = argument{a, value}
	}
	nested := a.AttributeNestedType
	if nested == nil {
		return w.value(at, value)
	}
	var items []hclwrite.Tokens
	var keyed []hclwrite.ObjectAttrTokens
	each(nested.NestingMode, at, value, func(at path, labels []string, values map[string]any) {
		var fields []hclwrite.ObjectAttrTokens
		for _, name := range slices.Sorted(maps.Keys(nested.Attributes)) {
			if tokens := w.attribute(at.field(name), nested.Attributes[name], values[name]); tokens != nil {
				fields = append(fields, field(name, tokens))
			}
		}
		items, keyed = append(items, hclwrite.TokensForObject(fields)), append(keyed, field(strings.Join(labels, ""), hclwrite.TokensForObject(fields)))
	})
	switch nested.NestingMode {
	case tfjson.SchemaNestingModeMap:
		return hclwrite.TokensForObject(keyed)
	case tfjson.SchemaNestingModeList, tfjson.SchemaNestingModeSet:
		return hclwrite.TokensForTuple(items)
	}
	return items[0]
}

func field(name string, value hclwrite.Tokens) hclwrite.ObjectAttrTokens {
	// Bare, these would be read as the start of an expression.
	if hclsyntax.ValidIdentifier(name) && !slices.Contains([]string{"for", "null", "true", "false"}, name) {
		return hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForIdentifier(name), Value: value}
	}
	return hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForValue(cty.StringVal(name)), Value: value}
}

func (w *writer) value(at path, value any) hclwrite.Tokens {
	switch value := value.(type) {
	case string:
		if target := w.link(w.o, at.key, value); target != nil {
			return hclwrite.TokensForTraversal(hcl.Traversal{hcl.TraverseRoot{Name: target.Type}, hcl.TraverseAttr{Name: target.Name}, hcl.TraverseAttr{Name: "id"}})
		}
		return hclwrite.TokensForValue(cty.StringVal(value))
	case json.Number:
		w.link(w.o, at.key, value.String())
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
			fields = append(fields, field(name, w.value(at, value[name])))
		}
		return hclwrite.TokensForObject(fields)
	}
	return hclwrite.TokensForIdentifier(tfstate.Display(value))
}

// variable stands in for a required value that is secret, or that the provider does not read. Its changes are
// ignored, so that no value that someone gives it can overwrite the real one.
func (w *writer) variable(at path, a *tfjson.SchemaAttribute, value any, secret bool) hclwrite.Tokens {
	stem := notName.ReplaceAllString(strings.ToLower(w.o.Type+"_"+w.o.Name+"_"+at.key), "_")
	v := variable{Name: stem, typeText: typeexpr.TypeString(schema.TypeOf(a)), Sensitive: secret, For: w.o.address() + "." + at.exact}
	for n := 2; slices.ContainsFunc(w.variables, func(other variable) bool { return other.Name == v.Name }); n++ {
		v.Name = fmt.Sprint(stem, "_", n)
	}
	v.value = standIn(schema.TypeOf(a), value)
	if w.variables = append(w.variables, v); !a.WriteOnly {
		w.ignore = append(w.ignore, at.exact)
	}
	tokens := hclwrite.TokensForTraversal(hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: v.Name}})
	if secret && w.o.unmarked {
		return hclwrite.TokensForFunctionCall("nonsensitive", tokens)
	}
	return tokens
}
