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
	owner *component
	// parent is nil for one of the component's own attributes.
	parent *attribute
}

type attributes []attribute

func attributesOf(owner *component, parent *attribute, described []spec.Attribute) attributes {
	var all attributes
	for _, a := range described {
		all = append(all, attribute{Attribute: a, owner: owner, parent: parent})
	}
	return all
}

func (all attributes) those(keep func(attribute) bool) attributes {
	return slices.DeleteFunc(slices.Clone(all), func(a attribute) bool { return !keep(a) })
}

// Inputs are the attributes that a configuration may set.
func (all attributes) Inputs() attributes {
	return all.those(func(a attribute) bool { return a.Mode.IsInput() })
}

// Outputs are the attributes that the provider may set.
func (all attributes) Outputs() attributes {
	return all.those(func(a attribute) bool { return a.Mode.IsOutput() })
}

// Readable are the attributes that the API returns every time.
func (all attributes) Readable() attributes {
	return all.those(func(a attribute) bool { return !a.Once })
}

// ReturnedOnce are the attributes that the API returns only when it creates the object.
func (all attributes) ReturnedOnce() attributes {
	return all.those(func(a attribute) bool { return a.Once })
}

// AnyComputed reports whether the API gives anything its value, at any depth.
func (all attributes) AnyComputed() bool { return slices.ContainsFunc(all, attribute.HoldsComputed) }

// AnyGuarded reports whether any attribute IsGuarded.
func (all attributes) AnyGuarded() bool { return slices.ContainsFunc(all, attribute.IsGuarded) }

// isComputed reports whether the API may give the value, which is then unknown in a plan. A default is known.
func (a attribute) isComputed() bool { return a.Mode.IsOutput() && a.Default == nil }

// HoldsComputed reports whether the API gives the attribute, or anything nested in it, its value.
func (a attribute) HoldsComputed() bool { return a.isComputed() || a.Nested().AnyComputed() }

// IsGuarded reports whether the attribute is sent only if it is known. The framework would give a pointer to a zero
// value for an unknown one, and the API would take that for the user's choice.
func (a attribute) IsGuarded() bool { return a.IsPrimitive() && a.isComputed() && a.Mode.IsInput() }

// SecretIsGiven is Go code that tells whether the API's object has a resource's computed secret.
// It is empty for any other attribute.
func (a attribute) SecretIsGiven() string {
	field := "object." + a.Field()
	switch {
	case a.owner.Kind != spec.Resource || !a.isComputed() || !a.Sensitive:
		return ""
	case a.IsPointer():
		return field + " != nil"
	case a.Collection != spec.Single:
		return "len(" + field + ") > 0"
	case a.Type == spec.String:
		return field + ` != ""`
	case a.Type == spec.Bool:
		return "" // False is as good an answer as true.
	}
	return field + " != 0"
}

// Field is the attribute's name in a struct.
func (a attribute) Field() string { return naming.Exported(a.Name) }

// Nested gives the attributes of an object, or of each object in a collection.
func (a attribute) Nested() attributes { return attributesOf(a.owner, &a, a.Attributes) }

// path is the name that --attr has for the attribute: rules.port.
func (a attribute) path() string {
	if a.parent == nil {
		return a.Name
	}
	return a.parent.path() + "." + a.Name
}

// isInside reports whether any attribute that this one is nested in matches.
func (a attribute) isInside(matches func(attribute) bool) bool {
	return a.parent != nil && (matches(*a.parent) || a.parent.isInside(matches))
}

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
func (a attribute) NestedStruct() string {
	return a.owner.Stem() + a.owner.Interface + naming.Exported(strings.ReplaceAll(a.path(), ".", "_")) + "Object"
}

// IsPointer reports whether the API's object needs a pointer to keep null apart from a zero value.
// A resource's computed primitive does not, as the API always gives it.
func (a attribute) IsPointer() bool {
	isAlwaysGiven := a.owner.Kind == spec.Resource && a.Mode == spec.Computed && a.IsPrimitive() && !a.Once
	return a.Collection == spec.Single && !isAlwaysGiven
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
