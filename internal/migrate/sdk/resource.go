package sdk

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"slices"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// Fields says which fields of one of SDKv2's structs are not zero. That is how a port can miss none of them.
// For a function it has the name that the runtime knows it by.
type Fields map[string]string

// Has reports whether a field is not zero.
func (f Fields) Has(name string) bool {
	_, ok := f[name]
	return ok
}

// A Resource is a schema.Resource: a resource, a data source, or what is inside a block.
type Resource struct {
	Fields     Fields
	Attributes []*Schema
	// Description is as served.
	Description string
	IsMarkdown  bool
	Deprecation string
	Version     int
	// Timeouts has the defaults, by "create", "read", "update", "delete" or "default".
	Timeouts map[string]time.Duration
	Importer Fields
	// UpgraderVersions has the version of each of its StateUpgraders.
	UpgraderVersions []int

	// Source is where it is written, if that could be found.
	Source Value `json:"-"`
}

// A Type is one of SDKv2's value types, spelt as in the framework's names.
type Type string

// The types.
const (
	String  Type = "String"
	Bool    Type = "Bool"
	Int64   Type = "Int64"
	Float64 Type = "Float64"
	List    Type = "List"
	Set     Type = "Set"
	Map     Type = "Map"
)

// A Schema is a schema.Schema.
type Schema struct {
	Name   string
	Type   Type
	Fields Fields
	// A collection has an Element or an Object.
	Element *Schema
	Object  *Resource
	// IsBlock is false for objects that the configuration takes as an attribute.
	IsBlock bool

	Description, Deprecation string
	Default                  json.RawMessage
	MinItems, MaxItems       int
	// Related has the keys in ConflictsWith, ExactlyOneOf, AtLeastOneOf and RequiredWith.
	Related map[string][]string

	// Source is where it is written, if that could be found.
	Source Value `json:"-"`
}

// IsPrimitive reports whether the value is no collection.
func (s *Schema) IsPrimitive() bool { return s.Element == nil && s.Object == nil }

// Attribute finds one by name, or gives nil.
func (r *Resource) Attribute(name string) *Schema {
	if i := slices.IndexFunc(r.Attributes, func(s *Schema) bool { return s.Name == name }); i >= 0 {
		return r.Attributes[i]
	}
	return nil
}

// A Component is a resource or a data source that SDKv2 serves.
type Component struct {
	*Resource
	Kind spec.Kind
	Name string
	// Entry registers it: a key with its value in a map's literal, or an assignment.
	Entry ast.Node
}

// Locate finds where a resource that was probed is registered and written.
func (p *Program) Locate(kind spec.Kind, name string, r *Resource) (Component, error) {
	var found []Component
	for _, f := range p.Files {
		for n := range ast.Preorder(f.Syntax) {
			key, value := p.mapEntry(n)
			isResource := value != nil && TypeName(p.TypeOf(value)) == "*"+SchemaPackage+".Resource"
			if isResource && p.String(Value{Expr: key}) == name && p.kindOf(n, value) == kind {
				r.Source = Value{Expr: value}
				found = append(found, Component{Resource: r, Kind: kind, Name: name, Entry: n})
			}
		}
	}
	if len(found) != 1 {
		return Component{}, &report.Problem{
			What: fmt.Sprintf("cannot tell where the %s %s is registered: %d map entries have that name",
				kind.Label(), name, len(found)),
			Fix: fmt.Sprintf("register it in one place, as in %q: someFunction()", name),
		}
	}
	p.locateAttributes(r)
	return found[0], nil
}

func (p *Program) mapEntry(n ast.Node) (key, value ast.Expr) {
	switch n := n.(type) {
	case *ast.KeyValueExpr:
		return n.Key, n.Value
	case *ast.AssignStmt:
		if element, ok := n.Lhs[0].(*ast.IndexExpr); ok && len(n.Lhs) == 1 {
			return element.Index, n.Rhs[0]
		}
	}
	return nil, nil
}

// kindOf goes by the name of the map. Where that is built elsewhere, only a resource can delete.
func (p *Program) kindOf(entry ast.Node, value ast.Expr) spec.Kind {
	var mapName string
	if field, ok := p.Parent(p.Parent(entry)).(*ast.KeyValueExpr); ok {
		mapName = source.LastName(field.Key)
	}
	if assign, ok := entry.(*ast.AssignStmt); ok {
		mapName = source.LastName(assign.Lhs[0])
	}
	canDelete := slices.ContainsFunc(Spellings("Delete"), func(field string) bool {
		return p.Field(Value{Expr: value}, field).Expr != nil
	})
	if mapName == "ResourcesMap" || mapName != "DataSourcesMap" && canDelete {
		return spec.Resource
	}
	return spec.DataSource
}

// Spellings lists the fields that can hold an operation, such as Create.
func Spellings(operation string) []string {
	return []string{operation, operation + "Context", operation + "WithoutTimeout"}
}

// locateAttributes also puts them in the author's order.
func (p *Program) locateAttributes(r *Resource) {
	written := p.Field(r.Source, "Schema")
	if function := p.Field(r.Source, "SchemaFunc"); function.Expr != nil {
		if _, body := p.Body(function); body != nil {
			written = p.End(function).With(gocode.Returned(body))
		}
	}
	order := map[string]int{}
	for i, e := range p.entries(written, 0) {
		if s := r.Attribute(e.key); s != nil {
			s.Source, order[e.key] = e.value, i
		}
	}
	slices.SortFunc(r.Attributes, func(a, b *Schema) int {
		if order[a.Name] != order[b.Name] {
			return order[a.Name] - order[b.Name]
		}
		return strings.Compare(a.Name, b.Name)
	})
	for _, s := range r.Attributes {
		p.locateElement(s)
	}
}

func (p *Program) locateElement(s *Schema) {
	switch written := p.Field(s.Source, "Elem"); {
	case s.Object != nil:
		s.Object.Source = written
		p.locateAttributes(s.Object)
	case s.Element != nil:
		s.Element.Source = written
		p.locateElement(s.Element)
	}
}
