package schema

import (
	"iter"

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
	return nestedType(nested.NestingMode, cty.Object(fields))
}

func nestedType(mode tfjson.SchemaNestingMode, object cty.Type) cty.Type {
	switch mode {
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
	for sensitive := range SensitiveAttributes(block) {
		if sensitive == name {
			return true
		}
	}
	return false
}

// SensitiveAttributes yields those attributes, with their names. block may be nil.
func SensitiveAttributes(block *tfjson.SchemaBlock) iter.Seq2[string, *tfjson.SchemaAttribute] {
	return func(yield func(string, *tfjson.SchemaAttribute) bool) {
		for queue := []*tfjson.SchemaBlock{block}; len(queue) > 0; queue = queue[1:] {
			if queue[0] == nil {
				continue
			}
			for name, attribute := range queue[0].Attributes {
				if (attribute.Sensitive || attribute.WriteOnly) && !yield(name, attribute) {
					return
				}
				if nested := attribute.AttributeNestedType; nested != nil {
					queue = append(queue, asBlock(nested))
				}
			}
			for _, nested := range queue[0].NestedBlocks {
				queue = append(queue, nested.Block)
			}
		}
	}
}

// asBlock lets what walks blocks walk a nested attribute too.
func asBlock(nested *tfjson.SchemaNestedAttributeType) *tfjson.SchemaBlock {
	return &tfjson.SchemaBlock{Attributes: nested.Attributes}
}
