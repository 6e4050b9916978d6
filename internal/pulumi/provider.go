package pulumi

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
)

// providerArguments sorts the provider block's arguments. Nested blocks count as unknown.
func providerArguments(
	tools *toolset.Tools, config *tfconf.Config,
) (plain, secret map[string]cty.Value, unknown []string) {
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
				name := nested.Type
				if len(nested.Labels) > 0 {
					name = nested.Labels[0] // It is a dynamic block.
				}
				unknown = append(unknown, name)
			}
		}
	}
	return plain, secret, unknown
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
