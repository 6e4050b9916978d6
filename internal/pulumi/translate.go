package pulumi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
)

// A program is the workspace's simple resources, in no language yet.
type program struct {
	pkg    *packageSchema
	config map[string]cty.Value
	// unset are the provider's arguments whose values only the engine could work out.
	unset []string
	// resources each come after those that they refer to.
	resources []*resource
	leftOut   []report.Kept
}

type resource struct {
	address, name, token string
	inputs               []input
}

// An input is a value, or another resource's output.
type input struct {
	name   string
	kind   property
	value  cty.Value
	source *resource
	output string
}

// A translator reads one workspace.
type translator struct {
	*program
	tools   *toolset.Tools
	files   *tfconf.Config
	schema  *schema.Schema
	secrets []string
	// done holds each resource that has been tried: nil if it was left out, or is being tried.
	done map[string]*resource
}

func translate(tools *toolset.Tools, config *tfconf.Config, s *schema.Schema, pkg *packageSchema) *program {
	t := &translator{&program{pkg: pkg, config: map[string]cty.Value{}}, tools, config, s, tools.Secrets().InConfig(config, nil).Values, map[string]*resource{}}
	plain, _, unknown := providerArguments(tools, config)
	for name, value := range plain {
		if key := pkg.Config.Variables.find(name); key != "" {
			t.config[key] = value
		}
	}
	for _, name := range unknown {
		t.unset = append(t.unset, cmp.Or(pkg.Config.Variables.find(name), camel(name)))
	}
	for _, block := range config.Root().Find("resource") {
		t.resource(block.Labels[0] + "." + block.Labels[1])
	}
	for _, call := range config.Root().Find("module") {
		t.leftOut = append(t.leftOut, report.Kept{Address: "module." + call.Labels[0], Why: "it is a module"})
	}
	return t.program
}

func holdsSecret(value cty.Value, secrets []string) bool {
	for _, leaf := range cty.DeepValues(value) {
		if leaf.IsNull() || !leaf.Type().IsPrimitiveType() || leaf.Type() == cty.Bool {
			continue
		}
		if slices.ContainsFunc(secrets, func(secret string) bool {
			return secret != "" && text(leaf) == secret || len(secret) >= 4 && strings.Contains(text(leaf), secret)
		}) {
			return true
		}
	}
	return false
}

// providerArguments sorts the provider block's arguments. Nested blocks count as unknown.
func providerArguments(tools *toolset.Tools, config *tfconf.Config) (plain, secret map[string]cty.Value, unknown []string) {
	plain, secret = map[string]cty.Value{}, map[string]cty.Value{}
	secrets := tools.Secrets().InConfig(config, nil).Values
	required, _ := config.Requirement(tools.Project.Addresses())
	for _, block := range config.ProviderBlocks(required.Name) {
		attributes, _ := block.Body.JustAttributes()
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			switch value, known := config.Evaluate(attributes[name].Expr); {
			case !known:
				unknown = append(unknown, name)
			case holdsSecret(value, secrets):
				secret[name] = value
			case !value.IsNull():
				plain[name] = value
			}
		}
		if native, ok := block.Body.(*hclsyntax.Body); ok {
			for _, nested := range native.Blocks {
				unknown = append(unknown, append(nested.Labels, nested.Type)[0])
			}
		}
	}
	return plain, secret, unknown
}

// text words a value as Pulumi's configuration holds it: a string bare, and all else as JSON.
func text(value cty.Value) string {
	if value.Type() == cty.String {
		return value.AsString()
	}
	return asJSON(value)
}

func asJSON(value cty.Value) string {
	encoded, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON() // It is wholly known.
	return string(encoded)
}

func (t *translator) resource(address string) *resource {
	if r, tried := t.done[address]; tried {
		return r
	}
	t.done[address] = nil
	r, err := t.convert(tfconf.ParseAddress(address))
	if err != nil {
		t.leftOut = append(t.leftOut, report.Kept{Address: address, Why: err.Error()})
		return nil
	}
	if slices.ContainsFunc(t.resources, func(other *resource) bool { return bare(other.name) == bare(r.name) }) {
		r.name += class(r.token)
	}
	t.done[address], t.resources = r, append(t.resources, r)
	return r
}

func (t *translator) convert(a tfconf.Address) (*resource, error) {
	_, blocks := t.files.Resource(a)
	r, described := &resource{address: a.String(), name: a[1].Name, token: t.pkg.token(a.Type())}, t.schema.Of("resource", a.Type())
	switch {
	case r.token == "" || described == nil:
		return nil, errors.New("it is another provider's")
	case len(blocks) != 1:
		return nil, errors.New("it has an override")
	case t.files.Lifecycle().Imported(a):
		return nil, errors.New("it is imported, and the program would create it again")
	}
	attributes, nested := blocks[0].Body.JustAttributes()
	if nested.HasErrors() {
		return nil, errors.New("it has a nested block")
	}
	inputs := t.pkg.Resources[r.token].InputProperties
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		in := input{name: inputs.find(name)}
		in.kind = inputs[in.name]
		if described.Attributes[name] == nil || in.name == "" {
			return nil, fmt.Errorf("it has %s", name)
		}
		var known bool
		if in.value, known = t.files.Evaluate(attributes[name].Expr); !known {
			if in.source, in.output = t.reference(attributes[name].Expr); in.source == nil {
				return nil, fmt.Errorf("its %s is neither a plain value nor an attribute of a resource in the program", name)
			}
		} else if in.value.IsNull() {
			continue
		} else if value, err := convert.Convert(in.value, schema.TypeOf(described.Attributes[name])); err != nil || goTypes[in.kind.element()] == "" {
			return nil, fmt.Errorf("its %s is a nested value", name)
		} else if in.value = value; described.Attributes[name].Sensitive || holdsSecret(value, t.secrets) {
			return nil, fmt.Errorf("its %s is a secret", name)
		}
		r.inputs = append(r.inputs, in)
	}
	return r, nil
}

// element returns the type of a list's or a map's items, and any other property's own.
func (p property) element() string {
	return cmp.Or(p.Items, p.AdditionalProperties, &p).Type
}

// reference reads TYPE.NAME.ATTRIBUTE.
func (t *translator) reference(expr hcl.Expression) (source *resource, output string) {
	traversal, _ := hcl.AbsTraversalForExpr(expr)
	a := tfconf.Address(nil).Follow(traversal)
	if len(a) != 3 || len(traversal) != 3 || len(t.files.Root().Find("resource", a[0].Name, a[1].Name)) == 0 {
		return nil, ""
	}
	if source = t.resource(a[:2].String()); source == nil || a[2].Name == "id" {
		return source, "id"
	}
	if output = t.pkg.Resources[source.token].Properties.find(a[2].Name); output == "" {
		return nil, ""
	}
	return source, output
}
