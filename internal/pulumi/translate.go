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

// A program is the workspace's simple resources.
type program struct {
	language Language
	pkg      *packageSchema
	config   map[string]cty.Value
	// unset are the provider's arguments whose values only the engine could work out.
	unset []string
	// resources each come after those that they refer to.
	resources []*resource
	leftOut   []report.Kept
}

type resource struct {
	address, name, token string
	described            *tfjson.SchemaBlock
	inputs               []input
	// id is the output that holds the attribute id. It is nil if there is none.
	id *output
}

// An input is a value, or another resource's output.
type input struct {
	name       string
	kind       property
	required   bool
	value      cty.Value
	from       *output
	conversion conversion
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

func translate(
	tools *toolset.Tools, config *tfconf.Config, s *schema.Schema, pkg *packageSchema, language Language,
) *program {
	t := &translator{
		program:   &program{language: language, pkg: pkg, config: map[string]cty.Value{}},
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
	described := t.schema.Of("resource", a.Type())
	r := &resource{address: a.String(), name: a[1].Name, token: t.pkg.token(a.Type()), described: described}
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
	bridged := t.pkg.Resources[r.token]
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		in := input{name: t.pkg.nameOf(r, name, bridged.InputProperties)}
		in.kind, in.required = bridged.InputProperties[in.name], slices.Contains(bridged.RequiredInputs, in.name)
		if described.Attributes[name] == nil || in.name == "" {
			return nil, fmt.Errorf("it has %s", name)
		}
		if err := t.fill(&in, attributes[name].Expr, described.Attributes[name]); err != nil {
			return nil, fmt.Errorf("its %s %w", name, err)
		}
		if in.from != nil || !in.value.IsNull() {
			r.inputs = append(r.inputs, in)
		}
	}
	r.id = t.pkg.output(r, "id")
	return r, nil
}

// fill gives an input its value or its source. The error completes the sentence "its NAME ...".
func (t *translator) fill(in *input, expr hcl.Expression, described *tfjson.SchemaAttribute) error {
	value, known := t.workspace.Evaluate(expr)
	if !known {
		return t.refer(in, expr)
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
