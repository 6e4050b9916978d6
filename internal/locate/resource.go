package locate

import (
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// A Method is one of a resource's operations, by the framework's name for it.
type Method string

// The methods.
const (
	Create       Method = "Create"
	Read         Method = "Read"
	Update       Method = "Update"
	Delete       Method = "Delete"
	ImportState  Method = "ImportState"
	Schema       Method = "Schema"
	UpgradeState Method = "UpgradeState"
)

// Code is the source of one resource type. It is empty if that was not found.
type Code struct {
	// Receiver is the Go type of a framework resource.
	Receiver string

	root      string
	component *source.Component
}

// Resource finds a resource type's code, in the framework or SDKv2.
func Resource(root, typeName string) Code { return find(root, spec.Resource, typeName) }

// DataSource finds a data source's code, in the framework or SDKv2.
func DataSource(root, typeName string) Code { return find(root, spec.DataSource, typeName) }

func find(root string, kind spec.Kind, typeName string) Code {
	component, ok := source.Open(root).Find(kind, typeName)
	if !ok {
		return Code{}
	}
	return Code{Receiver: component.GoType, root: root, component: &component}
}

// Place returns where a method starts, or nothing.
func (c Code) Place(m Method) report.Place {
	if c.component == nil {
		return report.Place{}
	}
	return placeOf(c.root, c.component.Method(string(m)))
}

// A Field is one field of a model struct.
type Field struct {
	Struct, Name, Type string
	// Attribute is its tfsdk tag.
	Attribute string
	Place     report.Place
}

// Fields lists the tagged fields of the structs that the resource's methods use, directly or through other structs.
func (c Code) Fields() []Field {
	if c.component == nil {
		return nil
	}
	var fields []Field
	for _, f := range c.component.Fields() {
		fields = append(fields, Field{
			Struct:    f.Struct,
			Name:      f.Name,
			Type:      f.Type,
			Attribute: f.Attribute,
			Place:     placeOf(c.root, f.Location),
		})
	}
	return fields
}
