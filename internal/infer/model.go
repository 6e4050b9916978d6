// Package infer works out a provider's resources from an API's description, and from what api.yaml adds to it.
//
// It is pure. [Discover] proposes entries for api.yaml, and [Resolve] turns an api.yaml into all that the generator
// needs to know. No rule here may know an API by its name.
package infer

import (
	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/openapi"
)

// A Provider is an API, and the resources that were picked from it.
type Provider struct {
	Title string
	// Endpoint is the default, if there is one. BasePath is added to an endpoint that has no path.
	Endpoint, BasePath string
	Ping               string
	Auth               apifile.Auth
	// Resources are sorted by name.
	Resources []*Resource
}

// A Resource is one kind of object.
type Resource struct {
	Name string
	// Create is always set, and so is Read or List.
	Create, Read, Update, Delete, List *Call

	// Key is what the API knows an object by: its parents, and then its own id.
	Key        []*Attribute
	Attributes []*Attribute

	Wrapper     apifile.Wrapper
	Paging      apifile.Paging
	Wait        *apifile.Wait
	Gone        *apifile.Gone
	OnlyChanges bool

	// Parent is the resource whose objects hold this one's, if the provider has it.
	Parent *Resource
}

// A Call is one request.
type Call struct {
	Method string
	// Path has a placeholder for each of Params.
	Path   string
	Params []*Attribute
	// Waits means that the resource's Wait applies to this call.
	Waits bool

	// described is never nil, but is blank for a call that the description lacks.
	described *openapi.Operation
}

// An Attribute is a value of an object, as Terraform and the API each have it.
type Attribute struct {
	Name, Description string
	Type              Type
	// Attributes are those of an object, or of each object in a collection.
	Attributes []*Attribute

	// JSON is the name of its property, and is empty for what is only a part of the path.
	JSON string
	// ReadFrom and CreatedAs are dotted paths, for answers that have it elsewhere.
	ReadFrom, CreatedAs string

	Mode               Mode
	OnCreate, OnUpdate bool
	Returned           apifile.Returned

	Replace, Stable, Sensitive bool
	// Mandatory must be in every request, if only as null.
	Mandatory bool

	// Default goes in the schema. Reset is a default that is only sent once the argument is removed.
	Default, Reset any
	Clear          apifile.Clear
	// Example is a value to show. IsShown puts it in the example even if the attribute is optional.
	Example any
	IsShown bool
	// Format is what the description says a string holds, such as email.
	Format string

	Values    []any
	Pattern   string
	Conflicts []*Attribute

	Compare    []apifile.Compare
	Ignore     string
	HiddenKeys []string

	// IsVariant is for one of several objects of which just one is set. Tag is the value of TagName in it.
	IsVariant bool
	TagName   string
	Tag       any

	// Source is the attribute of the resource's Parent that this one refers to.
	Source *Attribute

	// Path is its dotted name in api.yaml, and is empty for an id that is made of others. Given is what the author says
	// of it there, and Learned what a server was seen to do.
	Path    string
	Given   apifile.Field
	Learned apifile.Fact

	// field is the last part of Path.
	field string
}

// Mode says who sets an attribute.
type Mode int

// The modes. An Optional attribute is computed too, if the API returns it.
const (
	Output Mode = iota
	Optional
	Required
)

// A Type is an attribute's type.
type Type struct {
	Kind Kind
	// Element is a collection's.
	Element *Type
}

// Kind is a sort of [Type].
type Kind string

// The kinds, as the framework names them. JSON is a string that holds any JSON.
const (
	String Kind = "String"
	Bool   Kind = "Bool"
	Int    Kind = "Int64"
	Number Kind = "Number"
	JSON   Kind = "JSON"
	List   Kind = "List"
	Set    Kind = "Set"
	Map    Kind = "Map"
	Object Kind = "Object"
)

// Innermost gives the kind of what is inside any collections.
func (t Type) Innermost() Kind {
	if t.Element != nil {
		return t.Element.Innermost()
	}
	return t.Kind
}

// IsScalar reports whether the type is a plain string, bool or number.
func (t Type) IsScalar() bool {
	return t.Kind == String || t.Kind == Bool || t.Kind == Int || t.Kind == Number
}

// IsComputed reports whether the API may give the attribute its value.
func (a *Attribute) IsComputed() bool {
	return a.Mode == Output || (a.Mode == Optional && !a.IsVariant && (a.Returned != apifile.Never || a.Default != nil))
}

// IsRead reports whether reading the object gives the attribute.
func (a *Attribute) IsRead() bool {
	return a.Returned == apifile.Always && (a.JSON != "" || a.ReadFrom != "" || a.IsVariant)
}

// KeyCanChange reports whether an update may give an object another key.
func (r *Resource) KeyCanChange() bool {
	for _, a := range r.Key {
		if !a.Replace && !a.Stable {
			return r.Update != nil
		}
	}
	return false
}

// CanList reports whether the resource gets a list resource.
func (r *Resource) CanList() bool { return r.List != nil && len(r.Key) > 0 }

// CreatesInPlace reports whether the create goes to the object's own path, and so would take over one that exists.
func (r *Resource) CreatesInPlace() bool {
	return len(r.Key) > 0 && len(r.Create.Params) == len(r.Key) && endsInParameter(r.Create.Path)
}

func (c *Call) String() string {
	if c == nil {
		return ""
	}
	return c.Method + " " + c.Path
}

// HasBody reports whether the call sends JSON.
func (c *Call) HasBody() bool {
	return c.Method != "GET" && c.Method != "DELETE" && (c.described.Request != nil || c.described.Path == "")
}

// MediaType is that of the body, if it is not plain JSON.
func (c *Call) MediaType() string {
	if c.described.MediaType == "application/json" {
		return ""
	}
	return c.described.MediaType
}

// FinishesLater reports whether the API may answer before the work is done.
func (c *Call) FinishesLater() bool { return c.described.IsAccepted }
