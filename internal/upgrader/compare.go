package upgrader

import (
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/schema"
)

// A conversion is what becomes of each top-level attribute and block.
type conversion struct {
	Copied []string
	// Dropped no longer exist, and nothing new could have taken their place.
	Dropped []string
	// Open says, for each of the rest, why only the author can tell.
	Open []string
}

func compare(prior, current *tfjson.SchemaBlock) (c conversion) {
	before, after := typeOf(prior).AttributeTypes(), typeOf(current).AttributeTypes()
	var added []string
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if _, existed := before[name]; !existed {
			added = append(added, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		switch now, exists := after[name]; {
		case exists && now.Equals(before[name]):
			c.Copied = append(c.Copied, name)
		case exists && now.FriendlyName() == before[name].FriendlyName():
			c.Open = append(c.Open, fmt.Sprintf("convert %s, whose nested attributes have changed", name))
		case exists:
			c.Open = append(c.Open,
				fmt.Sprintf("convert %s from %s to %s", name, before[name].FriendlyName(), now.FriendlyName()))
		case len(added) > 0:
			c.Open = append(c.Open, fmt.Sprintf("%s is gone: copy it to a new attribute, or drop it", name))
		default:
			c.Dropped = append(c.Dropped, name)
		}
	}
	for _, name := range added {
		if attribute := current.Attributes[name]; attribute != nil && attribute.Required {
			c.Open = append(c.Open, fmt.Sprintf("%s is new and required: give it a value", name))
		}
	}
	return c
}

// typeOf gives the type of the object that a block is in the state.
func typeOf(block *tfjson.SchemaBlock) cty.Type {
	fields := map[string]cty.Type{}
	for name, attribute := range block.Attributes {
		fields[name] = schema.TypeOf(attribute)
	}
	for name, nested := range block.NestedBlocks {
		switch object := typeOf(nested.Block); nested.NestingMode {
		case tfjson.SchemaNestingModeList:
			fields[name] = cty.List(object)
		case tfjson.SchemaNestingModeSet:
			fields[name] = cty.Set(object)
		case tfjson.SchemaNestingModeMap:
			fields[name] = cty.Map(object)
		default:
			fields[name] = object
		}
	}
	return cty.Object(fields)
}

// sample gives a value of a type, as it is in a state's JSON.
func sample(name string, t cty.Type) any {
	switch {
	case t == cty.String:
		return "some " + name
	case t == cty.Number:
		return 1
	case t == cty.Bool:
		return true
	case t.IsListType(), t.IsSetType():
		return []any{sample(name, t.ElementType())}
	case t.IsMapType():
		return map[string]any{"key": sample(name, t.ElementType())}
	case t.IsObjectType():
		fields := map[string]any{}
		for field, fieldType := range t.AttributeTypes() {
			fields[field] = sample(field, fieldType)
		}
		return fields
	}
	return nil
}
