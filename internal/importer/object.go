package importer

import (
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/tfstate"
)

// An object is one thing to import, and what has been decided about its block.
type object struct {
	request
	// identity stands in for the ID of an object that a list found.
	identity cty.Value
	// values is what the provider read, as decoded JSON.
	values map[string]any
	choices
}

func (o *object) address() string { return o.Type + "." + o.Name }

// id is the id attribute, by which others refer to the object. It may differ from the import's ID.
func (o *object) id() string { return (&tfstate.Object{Attributes: o.values}).ID() }

func (o *object) label() string {
	if o.ID != "" {
		return o.ID
	}
	text, _ := ctyjson.SimpleJSONValue{Value: o.identity}.MarshalJSON()
	return string(text)
}

// identityIsID reports whether the identity has one attribute, which holds the same as the id attribute.
func (o *object) identityIsID() bool {
	return o.id() != "" && o.identity.LengthInt() == 1 && o.identity.AsValueSlice()[0].RawEquals(cty.StringVal(o.id()))
}

// choices are what the plans have taught about one object. Keys are paths with no indexes, such as disk.size.
type choices struct {
	// needed are optional arguments that looked like noise, but that the plan wants.
	needed map[string]bool
	// refused are those that the provider does not accept.
	refused map[string]bool
	// ignored are top-level arguments whose value no configuration can match.
	ignored map[string]bool
	// nonsensitive hides a variable's sensitivity, which some engines plan as a change.
	nonsensitive bool
	// written and omitted are the optional arguments with a value that the last rendering has, and lacks.
	written, omitted map[string]argument
}

// An argument is an attribute with its value.
type argument struct {
	*tfjson.SchemaAttribute
	value any
}
