package importer

import (
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/tfstate"
)

// secretsIn returns the values that a schema marks as sensitive.
func secretsIn(block *tfjson.SchemaBlock, value any) (secrets []string) {
	for _, fields := range elements(value) {
		for name, attribute := range block.Attributes {
			if attribute.Sensitive {
				secrets = append(secrets, tfstate.Leaves(fields[name])...)
			} else if nested := attribute.AttributeNestedType; nested != nil {
				inner := &tfjson.SchemaBlock{Attributes: nested.Attributes}
				secrets = append(secrets, secretsIn(inner, nestedItems(nested.NestingMode, fields[name]))...)
			}
		}
		for name, nested := range block.NestedBlocks {
			secrets = append(secrets, secretsIn(nested.Block, nestedItems(nested.NestingMode, fields[name]))...)
		}
	}
	return secrets
}

// nestedItems turns a map of objects into a list of them, as elements cannot tell it from one object.
func nestedItems(mode tfjson.SchemaNestingMode, value any) any {
	if keyed, ok := value.(map[string]any); ok && mode == tfjson.SchemaNestingModeMap {
		return slices.Collect(maps.Values(keyed))
	}
	return value
}

// elements returns an object, or those in a list.
func elements(value any) (objects []map[string]any) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if fields, ok := item.(map[string]any); ok {
			objects = append(objects, fields)
		}
	}
	return objects
}

// A secretSet finds known secrets inside other values, such as a password in a URL.
type secretSet []string

func (s secretSet) in(text string) bool {
	// A short secret turns up inside other values by chance.
	const shortestPart = 8
	return slices.ContainsFunc(s, func(secret string) bool {
		return text == secret || len(secret) >= shortestPart && strings.Contains(text, secret)
	})
}

func (j *Job) secrets() secretSet {
	all := slices.Clone(j.provider.secrets)
	for _, o := range j.objects {
		all = append(all, secretsIn(j.schema.Of("resource", o.Type), o.values)...)
	}
	// Shorter values equal ordinary ones by chance.
	const shortest = 6
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(secret string) bool { return len(secret) < shortest })
}
