package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/spec"
)

// An attribute is a spec.Attribute with its spellings in Go.
type attribute struct {
	spec.Attribute
	// parent starts the Go names of what is nested in the attribute.
	parent string
}

type attributes []attribute

func attributesOf(parent string, described []spec.Attribute) attributes {
	var all attributes
	for _, a := range described {
		all = append(all, attribute{Attribute: a, parent: parent})
	}
	return all
}

// Inputs are the attributes that a configuration sets.
func (all attributes) Inputs() attributes {
	return slices.DeleteFunc(slices.Clone(all), func(a attribute) bool { return a.Mode == spec.Computed })
}

// Outputs are the attributes that the provider sets.
func (all attributes) Outputs() attributes {
	return slices.DeleteFunc(slices.Clone(all), func(a attribute) bool { return a.Mode != spec.Computed })
}

// AnyComputed reports whether the provider sets anything, at any depth.
func (all attributes) AnyComputed() bool {
	return slices.ContainsFunc(all, func(a attribute) bool { return a.Mode == spec.Computed || a.Nested().AnyComputed() })
}

// Field is the attribute's name in a struct.
func (a attribute) Field() string { return naming.Exported(a.Name) }

// Nested gives the attributes of an object, or of each object in a collection.
func (a attribute) Nested() attributes { return attributesOf(a.parent+a.Field(), a.Attributes) }

// IsPrimitive reports whether the attribute is one string, number or bool.
func (a attribute) IsPrimitive() bool { return a.Collection == spec.Single && a.Type != spec.Object }

// ValueKind starts the framework's names for the attribute's value: List, for types.List and types.ListValueFrom.
func (a attribute) ValueKind() string {
	if a.Collection != spec.Single {
		return string(a.Collection)
	}
	return string(a.Type)
}

// SchemaKind starts the name of the attribute's type in a schema: ListNested, for schema.ListNestedAttribute.
func (a attribute) SchemaKind() string {
	switch {
	case a.Type != spec.Object:
		return a.ValueKind()
	case a.Collection == spec.Single:
		return "SingleNested"
	}
	return string(a.Collection) + "Nested"
}

// ElementType is Go code for the attr.Type of a single value, or of each element of a collection.
func (a attribute) ElementType() string {
	if a.Type == spec.Object {
		return "types.ObjectType{AttrTypes: " + a.NestedTypes() + "}"
	}
	return "types." + string(a.Type) + "Type"
}

// NestedTypes is Go code for the attr.Type of each nested attribute.
func (a attribute) NestedTypes() string {
	var code strings.Builder
	for _, nested := range a.Nested() {
		attrType := nested.ElementType()
		if nested.Collection != spec.Single {
			attrType = fmt.Sprintf("types.%sType{ElemType: %s}", nested.Collection, attrType)
		}
		fmt.Fprintf(&code, "%q: %s,\n", nested.Name, attrType)
	}
	return "map[string]attr.Type{\n" + code.String() + "}"
}

// NestedStruct names the struct that holds a nested object as the API sees it.
func (a attribute) NestedStruct() string { return a.parent + a.Field() + "Object" }

// IsPointer reports whether the API's object needs a pointer to keep null apart from a zero value.
// A computed primitive does not, as the API always gives it.
func (a attribute) IsPointer() bool {
	return a.Collection == spec.Single && (a.Mode != spec.Computed || a.Type == spec.Object)
}

// APIType is the Go type of the field in the API's object.
func (a attribute) APIType() string {
	element := strings.ToLower(string(a.Type))
	if a.Type == spec.Object {
		element = a.NestedStruct()
	}
	switch {
	case a.Collection == spec.Map:
		return "map[string]" + element
	case a.Collection != spec.Single:
		return "[]" + element
	case a.IsPointer():
		return "*" + element
	}
	return element
}

// Placeholder is Go code for a value that stands in for the API's.
func (a attribute) Placeholder() string {
	switch {
	case a.Collection != spec.Single:
		return fmt.Sprintf("types.%sValueMust(%s, nil)", a.Collection, a.ElementType())
	case a.Type == spec.Object:
		return fmt.Sprintf("types.ObjectNull(%s)", a.NestedTypes())
	}
	return fmt.Sprintf("types.%sValue(%s)", a.Type, firstSample.literal(a.Type))
}
