package source

import (
	"cmp"
	"go/ast"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/spec"
)

// Attributes reads a framework component's schema, with each block as an object. It gives types, modes, descriptions
// and sensitivity, and leaves out timeouts and what is write-only. unread has the paths of the attributes that
// package spec has no form for, or that only running the code would tell.
func (c Component) Attributes() (attributes []spec.Attribute, unread []string) {
	method := c.Method("Schema")
	if method.Node == nil {
		return nil, nil
	}
	reader := schemaReader{module: c.module}
	for assign := range Nodes[*ast.AssignStmt](method.Node) {
		for target, value := range assignments(assign) {
			if LastName(target) == "Schema" {
				reader.unread = nil
				attributes = reader.attributes("", reader.literal(Location{method.File, value}))
			}
		}
	}
	return attributes, reader.unread
}

type schemaReader struct {
	module *Module
	unread []string
}

// A literal is a composite literal with its file. The zero value has no fields.
type literal struct {
	file *File
	*ast.CompositeLit
}

func (l literal) field(name string) Location {
	if l.CompositeLit != nil {
		for key, value := range Pairs(l.CompositeLit) {
			if LastName(key) == name {
				return Location{l.file, value}
			}
		}
	}
	return Location{}
}

func (l literal) isSet(name string) bool {
	value, _ := l.field(name).Node.(ast.Expr)
	return LastName(value) == "true"
}

// literal follows variables, and functions that only return a value, to the literal that an expression stands for.
func (r *schemaReader) literal(at Location) literal {
	for range maxIndirections {
		switch node := at.Node.(type) {
		case *ast.CompositeLit:
			return literal{at.File, node}
		case *ast.UnaryExpr:
			at.Node = node.X
		case *ast.Ident:
			at = r.module.valueOf(at.File, node)
		case *ast.SelectorExpr:
			at = r.module.importedValue(at.File, node)
		case *ast.CallExpr:
			at = r.module.function(at.File, node.Fun)
		case *ast.FuncDecl:
			at.Node = onlyResult(node)
		}
	}
	return literal{}
}

func onlyResult(fn *ast.FuncDecl) ast.Node {
	if len(fn.Body.List) == 1 {
		if statement, ok := fn.Body.List[0].(*ast.ReturnStmt); ok && len(statement.Results) == 1 {
			return statement.Results[0]
		}
	}
	return nil
}

// A function may return a schema that holds a call of itself.
const maxNesting = 10

// attributes reads those of a schema or of a nested object. prefix starts their paths.
func (r *schemaReader) attributes(prefix string, object literal) []spec.Attribute {
	var all []spec.Attribute
	for _, field := range []string{"Attributes", "Blocks"} {
		entries := r.literal(object.field(field))
		if entries.CompositeLit == nil || strings.Count(prefix, ".") == maxNesting {
			if object.field(field).Node != nil {
				r.unread = append(r.unread, prefix+"*")
			}
			continue
		}
		for key, value := range Pairs(entries.CompositeLit) {
			name := r.module.Constant(entries.file, key).Value
			definition := r.literal(Location{entries.file, value})
			if prefix+name == "timeouts" || definition.isSet("WriteOnly") {
				continue
			}
			if a, ok := r.attribute(prefix, name, definition); ok {
				all = append(all, a)
			} else {
				r.unread = append(r.unread, prefix+cmp.Or(name, entries.file.TextOf(key)))
			}
		}
	}
	return all
}

var (
	// The groups are a collection or a primitive, and whether objects are nested in it.
	attributeType = regexp.MustCompile(`^(\w+?)(Nested)?(?:Attribute|Block)$`)

	primitives = map[string]spec.Type{
		"String": spec.String, "Bool": spec.Bool, "Int64": spec.Int64, "Int32": spec.Int64,
		"Float64": spec.Float64, "Float32": spec.Float64,
	}
	collections = map[string]spec.Collection{"List": spec.List, "Set": spec.Set, "Map": spec.Map}
)

func (r *schemaReader) attribute(prefix, name string, definition literal) (a spec.Attribute, ok bool) {
	if definition.CompositeLit == nil || naming.Check("attribute", name) != nil {
		return a, false
	}
	match := attributeType.FindStringSubmatch(LastName(definition.Type))
	if match == nil {
		return a, false
	}
	kind, isNested := match[1], match[2] != ""
	a = spec.Attribute{
		Name:        name,
		Description: cmp.Or(r.text(definition.field("MarkdownDescription")), r.text(definition.field("Description"))),
		Collection:  collections[kind],
		Type:        primitives[kind],
		Mode:        modeOf(definition),
		Sensitive:   definition.isSet("Sensitive"),
	}
	switch {
	case isNested:
		object := definition
		if a.Collection != spec.Single {
			object = r.literal(definition.field("NestedObject"))
		}
		a.Type, a.Attributes = spec.Object, r.attributes(prefix+name+".", object)
		return a, len(a.Attributes) > 0
	case a.Collection != spec.Single:
		element, _ := definition.field("ElementType").Node.(ast.Expr)
		a.Type = primitives[strings.TrimSuffix(LastName(element), "Type")]
	}
	return a, a.Type != ""
}

func (r *schemaReader) text(at Location) string {
	if expr, ok := at.Node.(ast.Expr); ok {
		return r.module.Constant(at.File, expr).Value
	}
	return ""
}

func modeOf(definition literal) spec.Mode {
	switch {
	case definition.isSet("Required"):
		return spec.Required
	case definition.isSet("Computed") && definition.isSet("Optional"):
		return spec.OptionalComputed
	case definition.isSet("Computed"):
		return spec.Computed
	}
	return spec.Optional
}
