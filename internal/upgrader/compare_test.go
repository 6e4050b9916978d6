package upgrader

import (
	"reflect"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

type attributes = map[string]*tfjson.SchemaAttribute

func TestCompare(t *testing.T) {
	text, number := &tfjson.SchemaAttribute{AttributeType: cty.String}, &tfjson.SchemaAttribute{AttributeType: cty.Number}
	required := &tfjson.SchemaAttribute{AttributeType: cty.String, Required: true}
	flat := func(all attributes) *tfjson.SchemaBlock { return &tfjson.SchemaBlock{Attributes: all} }
	inBlock := func(all attributes) *tfjson.SchemaBlock {
		return &tfjson.SchemaBlock{NestedBlocks: map[string]*tfjson.SchemaBlockType{
			"rule": {NestingMode: tfjson.SchemaNestingModeList, Block: flat(all)},
		}}
	}
	nested := flat(attributes{"rule": {AttributeNestedType: &tfjson.SchemaNestedAttributeType{
		NestingMode: tfjson.SchemaNestingModeList, Attributes: attributes{"port": text},
	}}})

	for name, c := range map[string]struct {
		prior, current *tfjson.SchemaBlock
		want           conversion
	}{
		"new and optional": {flat(attributes{"a": text}), flat(attributes{"a": text, "b": text}),
			conversion{Copied: []string{"a"}}},
		"new and required": {flat(nil), flat(attributes{"b": required}),
			conversion{Open: []string{"b is new and required: give it a value"}}},
		"removed": {flat(attributes{"a": text}), flat(nil), conversion{Dropped: []string{"a"}}},
		"perhaps renamed": {flat(attributes{"a": text}), flat(attributes{"b": text}),
			conversion{Open: []string{"a is gone: copy it to a new attribute, or drop it"}}},
		"another type": {flat(attributes{"a": text}), flat(attributes{"a": number}),
			conversion{Open: []string{"convert a from string to number"}}},
		"another type in a block": {inBlock(attributes{"port": text}), inBlock(attributes{"port": number}),
			conversion{Open: []string{"convert rule, whose nested attributes have changed"}}},
		"a block that became an attribute": {inBlock(attributes{"port": text}), nested,
			conversion{Copied: []string{"rule"}}},
	} {
		if got := compare(c.prior, c.current); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
