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
	// HasStandIns says that nobody asked for these Attributes: they are only there to be copied.
	HasStandIns bool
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
	// Attributes are those nested in an Object.
	Attributes []Attribute
	Mode       Mode
	Sensitive  bool

	// The rest is for resources alone.

	// ForceNew says that a change replaces the object.
	ForceNew bool
	// Once says that the API returns the value only when it creates the object.
	Once bool
	// Default is the value of an OptionalComputed attribute that is left out: a string as it is, and a bool or a
	// number as Go writes it. A collection's is "", for no elements.
	Default *string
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

// The modes, as the framework spells them. OptionalComputed is both of its flags at once.
const (
	Required Mode = "Required"
	Optional Mode = "Optional"
	Computed Mode = "Computed"

	OptionalComputed Mode = "OptionalComputed"
)

// IsInput reports whether a configuration may give the value.
func (m Mode) IsInput() bool { return m != Computed }

// IsOutput reports whether the provider may give the value.
func (m Mode) IsOutput() bool { return m == Computed || m == OptionalComputed }
