package locate

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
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
	source  source
	methods map[Method]ast.Node
	// Receiver is the Go type of a framework resource.
	Receiver string
}

// Resource finds a resource type's code, in either SDK's usual form.
func Resource(root, typeName string) Code { return find(root, "resource", typeName) }

// DataSource finds a framework data source's code.
func DataSource(root, typeName string) Code { return find(root, "datasource", typeName) }

// find takes kind as the name of the framework's package for it.
func find(root, kind, typeName string) Code {
	_, short, _ := strings.Cut(typeName, "_")
	for _, s := range packagesWith(root, "_"+short+`"`) {
		code := s.framework(kind, typeName, "_"+short)
		if code.methods == nil && kind == "resource" {
			code = s.sdk(root, typeName)
		}
		if code.methods != nil {
			return code
		}
	}
	return Code{}
}

// Place returns where a method starts, or nothing.
func (c Code) Place(m Method) report.Place {
	if node := c.methods[m]; node != nil {
		return c.source.place(node)
	}
	return report.Place{}
}

func receiver(method *ast.FuncDecl) string {
	if method.Recv == nil || len(method.Recv.List) == 0 {
		return ""
	}
	return strings.TrimPrefix(types.ExprString(method.Recv.List[0].Type), "*")
}

// framework looks for the type whose Metadata sets the name, whole or after the provider's.
func (s source) framework(kind string, names ...string) Code {
	constants := map[string]string{}
	for _, spec := range all[*ast.ValueSpec](s) {
		for i, value := range spec.Values[:min(len(spec.Values), len(spec.Names))] {
			constants[spec.Names[i].Name] = literal(value)
		}
	}
	functions := all[*ast.FuncDecl](s)
	for _, metadata := range functions {
		// A data source of the same name has the same method.
		if metadata.Name.Name != "Metadata" || !strings.Contains(types.ExprString(metadata.Type), kind+".MetadataRe") {
			continue
		}
		for node := range ast.Preorder(metadata) {
			ident, _ := node.(*ast.Ident)
			if !slices.Contains(names, literal(node)) && (ident == nil || !slices.Contains(names, constants[ident.Name])) {
				continue
			}
			code := Code{s, map[Method]ast.Node{}, receiver(metadata)}
			for _, method := range functions {
				if receiver(method) == code.Receiver {
					code.methods[Method(method.Name.Name)] = method
				}
			}
			return code
		}
	}
	return Code{}
}

// sdk follows an entry of SDKv2's resource map to its schema.Resource.
func (s source) sdk(root, typeName string) Code {
	for _, entry := range all[*ast.KeyValueExpr](s) {
		if literal(entry.Key) != typeName {
			continue
		}
		call, isCall := entry.Value.(*ast.CallExpr)
		if !isCall {
			return s.operations(entry.Value)
		}
		name, homes := types.ExprString(call.Fun), []source{s}
		if _, after, imported := strings.Cut(name, "."); imported {
			name, homes = after, packagesWith(root, "func "+after+"(")
		}
		for _, home := range homes {
			// A data source of the same name has no Create.
			if code := home.operations(home.function(name)); code.methods[Create] != nil {
				return code
			}
		}
	}
	return Code{}
}

func (s source) function(name string) ast.Node {
	for _, function := range all[*ast.FuncDecl](s) {
		if function.Recv == nil && function.Name.Name == name {
			return function
		}
	}
	return nil
}

func (s source) operations(resource ast.Node) Code {
	if resource == nil {
		return Code{}
	}
	code := Code{source: s, methods: map[Method]ast.Node{}}
	for node := range ast.Preorder(resource) {
		field, ok := node.(*ast.KeyValueExpr)
		if !ok {
			continue
		}
		name := Method(strings.NewReplacer("WithoutTimeout", "", "Context", "", "Importer", string(ImportState), "StateUpgraders", string(UpgradeState)).Replace(types.ExprString(field.Key)))
		if code.methods[name] == nil {
			if code.methods[name] = s.function(types.ExprString(field.Value)); code.methods[name] == nil {
				code.methods[name] = field
			}
		}
	}
	return code
}

// A Field is one field of a model struct.
type Field struct {
	Struct, Name, Type string
	// Attribute is its tfsdk tag.
	Attribute string
	Place     report.Place
}

// Fields lists the tagged fields of the structs that the resource's methods use, directly or through other structs.
func (c Code) Fields() (fields []Field) {
	structs := map[string]*ast.StructType{}
	for _, spec := range all[*ast.TypeSpec](c.source) {
		structs[spec.Name.Name], _ = spec.Type.(*ast.StructType)
	}
	var visit func(ast.Node)
	visit = func(root ast.Node) {
		for node := range ast.Preorder(root) {
			ident, ok := node.(*ast.Ident)
			if !ok || structs[ident.Name] == nil {
				continue
			}
			model := structs[ident.Name]
			delete(structs, ident.Name)
			for _, field := range model.Fields.List {
				if field.Tag != nil && len(field.Names) > 0 {
					fields = append(fields, Field{ident.Name, field.Names[0].Name, types.ExprString(field.Type), reflect.StructTag(literal(field.Tag)).Get("tfsdk"), c.source.place(field)})
				}
			}
			visit(model)
		}
	}
	for _, m := range []Method{Create, Read, Update, Delete} {
		if c.methods[m] != nil {
			visit(c.methods[m])
		}
	}
	return fields
}
