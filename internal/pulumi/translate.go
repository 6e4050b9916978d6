package pulumi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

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
	workspace *tfconf.Config
	schema    *schema.Schema
	secrets   []string
	// done holds each resource that has been tried: nil if it was left out, or is being tried.
	done map[string]*resource
}

func translate(tools *toolset.Tools, config *tfconf.Config, s *schema.Schema, pkg *packageSchema) *program {
	t := &translator{
		program:   &program{pkg: pkg, config: map[string]cty.Value{}},
		workspace: config,
		schema:    s,
		secrets:   tools.Secrets().InConfig(config, nil).Values,
		done:      map[string]*resource{},
	}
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
	_, blocks := t.workspace.Resource(a)
	r := &resource{address: a.String(), name: a[1].Name, token: t.pkg.token(a.Type())}
	described := t.schema.Of("resource", a.Type())
	switch {
	case r.token == "" || described == nil:
		return nil, errors.New("it is another provider's")
	case len(blocks) != 1:
		return nil, errors.New("it has an override")
	case t.workspace.Lifecycle().Imported(a):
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
		if err := t.fill(&in, attributes[name].Expr, described.Attributes[name]); err != nil {
			return nil, fmt.Errorf("its %s %w", name, err)
		}
		if in.source != nil || !in.value.IsNull() {
			r.inputs = append(r.inputs, in)
		}
	}
	return r, nil
}

// fill gives an input its value or its source. The error completes the sentence "its NAME ...".
func (t *translator) fill(in *input, expr hcl.Expression, described *tfjson.SchemaAttribute) error {
	value, known := t.workspace.Evaluate(expr)
	if !known {
		in.source, in.output = t.reference(expr)
		if in.source == nil {
			return errors.New("is neither a plain value nor an attribute of a resource in the program")
		}
		return nil
	}
	if value.IsNull() {
		in.value = value
		return nil
	}
	value, err := convert.Convert(value, schema.TypeOf(described))
	if err != nil || goTypes[in.kind.element()] == "" {
		return errors.New("is a nested value")
	}
	if described.Sensitive || holdsSecret(value, t.secrets) {
		return errors.New("is a secret")
	}
	in.value = value
	return nil
}

// element returns the type of a list's or a map's items, and any other property's own.
func (p property) element() string {
	return cmp.Or(p.Items, p.AdditionalProperties, &p).Type
}

// reference reads TYPE.NAME.ATTRIBUTE.
func (t *translator) reference(expr hcl.Expression) (source *resource, output string) {
	traversal, _ := hcl.AbsTraversalForExpr(expr)
	a := tfconf.Address(nil).Follow(traversal)
	if len(a) != 3 || len(traversal) != 3 || len(t.workspace.Root().Find("resource", a[0].Name, a[1].Name)) == 0 {
		return nil, ""
	}
	source = t.resource(a[:2].String())
	if source == nil || a[2].Name == "id" {
		return source, "id"
	}
	output = t.pkg.Resources[source.token].Properties.find(a[2].Name)
	if output == "" {
		return nil, ""
	}
	return source, output
}
