package source

import (
	"go/ast"
	"go/types"
	"reflect"
)

// A Field is one tagged field of a model struct.
type Field struct {
	Struct, Name string
	// Type has each package's usual name, whatever alias the file has for it: types.String.
	Type string
	// Attribute is the tfsdk tag.
	Attribute string
	Location  Location
}

// Fields lists the tagged fields of the structs that the component's operations use, directly or through other structs.
func (c Component) Fields() []Field {
	finder := fieldFinder{module: c.module, seen: map[*ast.StructType]bool{}}
	for _, name := range []string{"Create", "Read", "Update", "Delete"} {
		if method := c.Method(name); method.Node != nil {
			finder.visit(method)
		}
	}
	return finder.fields
}

type fieldFinder struct {
	module *Module
	seen   map[*ast.StructType]bool
	fields []Field
}

// visit adds the fields of each of the package's structs that is named under a node.
func (finder *fieldFinder) visit(root Location) {
	pkg := finder.module.Package(root.File.Dir)
	for name := range Nodes[*ast.Ident](root.Node) {
		f, model := pkg.Struct(name.Name)
		if model == nil || finder.seen[model] {
			continue
		}
		finder.seen[model] = true
		for _, field := range model.Fields.List {
			if field.Tag == nil || len(field.Names) == 0 {
				continue
			}
			finder.fields = append(finder.fields, Field{
				Struct:    name.Name,
				Name:      field.Names[0].Name,
				Type:      f.typeString(field.Type),
				Attribute: attributeTag(field),
				Location:  Location{f, field},
			})
		}
		finder.visit(Location{f, model})
	}
}

func attributeTag(field *ast.Field) string {
	return reflect.StructTag(StringValue(field.Tag)).Get("tfsdk")
}

func (f *File) typeString(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.SelectorExpr:
		return f.PackageOf(expr) + "." + expr.Sel.Name
	case *ast.StarExpr:
		return "*" + f.typeString(expr.X)
	case *ast.MapType:
		return "map[" + f.typeString(expr.Key) + "]" + f.typeString(expr.Value)
	case *ast.ArrayType:
		if expr.Len == nil {
			return "[]" + f.typeString(expr.Elt)
		}
	}
	return types.ExprString(expr)
}

// AttributeNames gives the name of every attribute and block in any schema or model of the module.
func (m *Module) AttributeNames() map[string]bool {
	names := map[string]bool{}
	for pkg := range m.Packages() {
		for f, n := range pkg.nodes() {
			switch n := n.(type) {
			case *ast.Field:
				names[attributeTag(n)] = true
			case *ast.CompositeLit:
				if element := pkg.mapElement(n); element != "Attribute" && element != "Block" && element != "Schema" {
					continue
				}
				for key := range Pairs(n) {
					names[m.Constant(f, key).Value] = true
				}
			}
		}
	}
	delete(names, "")
	return names
}
