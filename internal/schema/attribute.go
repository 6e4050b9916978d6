package schema

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// TypeOf returns an attribute's value type, which a nested one only implies.
func TypeOf(attribute *tfjson.SchemaAttribute) cty.Type {
	nested := attribute.AttributeNestedType
	if nested == nil {
		return attribute.AttributeType
	}
	fields := map[string]cty.Type{}
	for name, field := range nested.Attributes {
		fields[name] = TypeOf(field)
	}
	object := cty.Object(fields)
	switch nested.NestingMode {
	case tfjson.SchemaNestingModeList:
		return cty.List(object)
	case tfjson.SchemaNestingModeSet:
		return cty.Set(object)
	case tfjson.SchemaNestingModeMap:
		return cty.Map(object)
	default:
		return object
	}
}

// Sensitive reports whether a block has a sensitive or write-only attribute of this name, at any depth.
func Sensitive(block *tfjson.SchemaBlock, name string) bool {
	return slices.Contains(SensitiveNames(block), name)
}

// SensitiveNames lists those attributes. block may be nil.
func SensitiveNames(block *tfjson.SchemaBlock) (names []string) {
	if block == nil {
		return nil
	}
	for name, attribute := range block.Attributes {
		if attribute.Sensitive || attribute.WriteOnly {
			names = append(names, name)
		}
		if nested := attribute.AttributeNestedType; nested != nil {
			names = append(names, SensitiveNames(asBlock(nested))...)
		}
	}
	for _, nested := range block.NestedBlocks {
		names = append(names, SensitiveNames(nested.Block)...)
	}
	return names
}

// asBlock lets what walks blocks walk a nested attribute too.
func asBlock(nested *tfjson.SchemaNestedAttributeType) *tfjson.SchemaBlock {
	return &tfjson.SchemaBlock{Attributes: nested.Attributes}
}
