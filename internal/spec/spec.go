// Package spec describes a resource, or another thing that a provider serves, as plain data.
// It knows nothing of the provider that the thing is for, or of the code that will be written for it.
package spec

import "strings"

// A Component is one thing that a provider serves: a resource, a data source, a function and so on.
type Component struct {
	Kind Kind
	// Name may have the provider's prefix.
	Name string
	// Description is any text.
	Description string
	// Attributes are a function's parameters, in order.
	Attributes []Attribute
}

// A Kind is a sort of component.
type Kind string

// The kinds, as the command line spells them.
const (
	Resource          Kind = "resource"
	DataSource        Kind = "data-source"
	Function          Kind = "function"
	EphemeralResource Kind = "ephemeral-resource"
	ListResource      Kind = "list-resource"
	Action            Kind = "action"
)

var kinds = []Kind{Resource, DataSource, Function, EphemeralResource, ListResource, Action}

// Label is the kind in a sentence.
func (k Kind) Label() string { return strings.ReplaceAll(string(k), "-", " ") }

// An Attribute is one entry of a schema.
type Attribute struct {
	Name string
	// Description is any text.
	Description string
	// Type is that of the value, or of each element of a Collection.
	Type       Type
	Collection Collection
	// Attributes are those nested in an Object. gen renders them, but --attr has no way to say them.
	Attributes []Attribute
	Mode       Mode
	Sensitive  bool
}

// A Type is the type of one value.
type Type string

// The types, as the framework spells them.
const (
	String  Type = "String"
	Bool    Type = "Bool"
	Int64   Type = "Int64"
	Float64 Type = "Float64"
	Object  Type = "Object"
)

// A Collection says how an attribute holds several values.
type Collection string

// The collections, as the framework spells them. Single is one value by itself.
const (
	Single Collection = ""
	List   Collection = "List"
	Set    Collection = "Set"
	Map    Collection = "Map"
)

// A Mode says who gives an attribute its value.
type Mode string

// The modes, as the framework spells them.
const (
	Required Mode = "Required"
	Optional Mode = "Optional"
	Computed Mode = "Computed"
)
