// Package secret finds the values to mask: in a configuration, a state, a plan and the provider's own words.
package secret

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A Finder knows which attributes are secret. Without a schema, it goes by their names alone.
type Finder struct{ Schema *schema.Schema }

// Sensitive reports whether an attribute is secret in a block of this type and first label.
// Its name stands in for the schemas that tfdev does not have: other providers', and a backend's.
func (f Finder) Sensitive(blockType, label, name string) bool {
	return f.Schema != nil && schema.Sensitive(f.Schema.Of(blockType, label), name) || tfconf.IsSecretName(name)
}

// InConfig evaluates the secrets in a configuration. state, which may be nil, supplies what they take from objects.
func (f Finder) InConfig(config *tfconf.Config, state *tfstate.State) tfconf.Secrets {
	sensitive := func(b *tfconf.Block, name string) bool { return f.Sensitive(b.Type, b.Label(), name) }
	return config.Secrets(sensitive, func(address string) cty.Value { return valueIn(state, address) })
}

// valueIn returns a resource or data source as an expression sees it.
func valueIn(state *tfstate.State, address string) cty.Value {
	if state == nil {
		return cty.DynamicVal
	}
	// An object with the keys "0", "1" and so on is indexed as a list is.
	instances := map[string]cty.Value{}
	for _, objects := range [][]*tfstate.Object{state.Objects, state.Data} {
		for _, o := range objects {
			if !strings.HasPrefix(o.Address, address) || o.Resource() != address {
				continue
			}
			var value ctyjson.SimpleJSONValue
			if value.UnmarshalJSON([]byte(tfstate.Display(tfstate.Undynamic(o.Attributes)))) != nil {
				return cty.DynamicVal
			}
			if o.IndexKey == nil {
				return value.Value
			}
			instances[tfstate.Leaves(o.IndexKey)[0]] = value.Value
		}
	}
	if len(instances) == 0 {
		return cty.DynamicVal
	}
	return cty.ObjectVal(instances)
}

// InState returns the values that the state marks sensitive, and those that only the schema does.
func (f Finder) InState(state *tfstate.State) []string {
	secrets := state.Secrets()
	for _, o := range state.Objects {
		secrets = append(secrets, f.inAttributes("resource", o.Type, o.Attributes)...)
	}
	for _, d := range state.Data {
		secrets = append(secrets, f.inAttributes("data", d.Type, d.Attributes)...)
	}
	return secrets
}

// InPlan returns the secrets that a plan has in store, and those that its refresh found.
func (f Finder) InPlan(plan *tfjson.Plan) (secrets []string) {
	for _, rc := range plan.ResourceChanges {
		blockType := "resource"
		if rc.Mode == tfjson.DataResourceMode {
			blockType = "data"
		}
		secrets = append(secrets, f.inAttributes(blockType, rc.Type, rc.Change.Before)...)
		secrets = append(secrets, f.inAttributes(blockType, rc.Type, rc.Change.After)...)
		secrets = append(secrets, marked(rc.Change.After, rc.Change.AfterSensitive)...)
	}
	return secrets
}

func (f Finder) inAttributes(blockType, label string, attributes any) (secrets []string) {
	tfstate.Walk(attributes, func(name string, value any) {
		if value != nil && f.Sensitive(blockType, label, name) {
			secrets = append(secrets, tfstate.Leaves(value)...)
		}
	})
	return secrets
}

// marked returns the parts of a value that a plan's mask of the same shape has true for.
func marked(value, mask any) (secrets []string) {
	switch mask := mask.(type) {
	case bool:
		if mask {
			return tfstate.Leaves(value)
		}
	case map[string]any:
		attributes, _ := value.(map[string]any)
		for name, inner := range mask {
			secrets = append(secrets, marked(attributes[name], inner)...)
		}
	case []any:
		items, _ := value.([]any)
		for i := range min(len(items), len(mask)) {
			secrets = append(secrets, marked(items[i], mask[i])...)
		}
	}
	return secrets
}

// Unforeseeable reports whether an apply may involve a secret that is known only afterwards:
// one that the provider computes, or that the configuration takes from another object.
func (f Finder) Unforeseeable(config *tfconf.Config) bool {
	for _, block := range f.schemasIn(config) {
		for _, attribute := range schema.SensitiveAttributes(block) {
			if attribute.Computed {
				return true
			}
		}
	}
	return f.InConfig(config, nil).Partial
}

// schemasIn returns those of the provider, and of each of its types that a configuration uses.
func (f Finder) schemasIn(config *tfconf.Config) []*tfjson.SchemaBlock {
	if f.Schema == nil {
		return nil
	}
	blocks := []*tfjson.SchemaBlock{f.Schema.Of("provider", "")}
	for _, m := range config.Modules {
		for _, b := range m.Blocks {
			if block := f.Schema.Of(b.Type, b.Label()); !slices.Contains(blocks, block) {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}

// Names lists the secret attributes of the provider, and of the types that a configuration uses.
func (f Finder) Names(config *tfconf.Config) (names []string) {
	for _, block := range f.schemasIn(config) {
		for name := range schema.SensitiveAttributes(block) {
			names = append(names, name)
		}
	}
	return names
}

// AllNames lists those of every resource.
func (f Finder) AllNames() (names []string) {
	if f.Schema == nil {
		return nil
	}
	for _, resource := range f.Schema.ResourceSchemas {
		for name := range schema.SensitiveAttributes(resource.Block) {
			names = append(names, name)
		}
	}
	return names
}
