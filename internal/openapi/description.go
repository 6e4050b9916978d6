// Package openapi reads Swagger 2.0 and OpenAPI 3 descriptions into one small model.
//
// Real descriptions fail validators, so nothing is validated. A fault, such as a broken reference, is noted at the
// schema or operation that has it, and costs only what uses that.
package openapi

// A Description is what an API says of itself.
type Description struct {
	Title string
	// Server is the URL that paths are added to. It may be only a path, or empty.
	Server     string
	Operations []*Operation
	Schemes    []Scheme
	// Faults are the paths that could not be read at all.
	Faults []PathFault
}

// A PathFault says why a path could not be read.
type PathFault struct{ Path, Fault string }

// An Operation is one method on one path.
type Operation struct {
	// Method is in upper case. Path has its parameters in braces.
	Method, Path string
	// Summary is all that it says of itself.
	Summary    string
	Deprecated bool
	Parameters []Parameter
	// Request is nil if there is no body. MediaType is that of the body.
	Request   *Schema
	MediaType string
	// Response is the body of a success, and nil if none is described.
	Response *Schema
	// IsAccepted means that the operation may answer 202, and so finish later.
	IsAccepted bool
	Fault      string
}

// A Parameter is a value in the path or the query.
type Parameter struct {
	Name, In, Description string
	Required              bool
	Type                  Type
	// Constant is its value, if it may have only one.
	Constant string
}

// A Scheme is a way to sign in.
type Scheme struct {
	Kind        SchemeKind
	Description string
	// Header is the name of a HeaderKey's header.
	Header string
	// TokenURL is where ClientCredentials are exchanged for a token.
	TokenURL string
}

// SchemeKind is a sort of [Scheme].
type SchemeKind int

// The sorts.
const (
	OtherScheme SchemeKind = iota
	Bearer
	HeaderKey
	Basic
	ClientCredentials
)

// Type is a JSON type.
type Type string

// The types. Any is also for a schema that allows several.
const (
	Any     Type = ""
	String  Type = "string"
	Boolean Type = "boolean"
	Integer Type = "integer"
	Number  Type = "number"
	Array   Type = "array"
	Object  Type = "object"
)

// IsScalar reports whether a value of the type has no parts.
func (t Type) IsScalar() bool { return t == String || t == Boolean || t == Integer || t == Number }

// A Schema describes a JSON value, with its allOf merged and its references followed. Schemas may form cycles.
type Schema struct {
	// Name is that of the component that it was read from, if any.
	Name                string
	Type                Type
	Format, Description string

	Nullable, ReadOnly, WriteOnly, Unique bool
	// HasMinimum means that the empty string, or zero, is not allowed.
	HasMinimum bool

	// Enum, Default and Example are JSON values, with numbers as json.Number.
	Enum             []any
	Default, Example any

	Properties []Property
	Required   []string
	// Items are an array's, and Values a map's.
	Items, Values *Schema

	// Variants are those of oneOf or anyOf.
	Variants []*Schema
	// Discriminator is the property that tells the variants apart. Tags gives its value by a variant's Name.
	Discriminator string
	Tags          map[string]string

	// Fault says why the schema could not be read.
	Fault string
}

// A Property is a named part of an object.
type Property struct {
	Name   string
	Schema *Schema
}

// Property gives the schema of a property, or nil. The schema itself may be nil.
func (s *Schema) Property(name string) *Schema {
	if s == nil {
		return nil
	}
	for _, property := range s.Properties {
		if property.Name == name {
			return property.Schema
		}
	}
	return nil
}
