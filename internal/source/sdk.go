package source

import (
	"go/ast"
	"strings"

	"github.com/tfdev/tfdev/internal/spec"
)

// The fields of SDKv2's schema.Provider that list its components.
var kindOfMap = map[string]spec.Kind{"ResourcesMap": spec.Resource, "DataSourcesMap": spec.DataSource}

// sdkComponents reads the entries of SDKv2's maps, whether they are written in a literal or assigned one by one.
func (p *Package) sdkComponents(e evaluator) []Component {
	var found []Component
	add := func(kind spec.Kind, f *File, key, value ast.Expr) {
		name := e.evaluate(f, key)
		found = append(found, Component{
			Kind:     kind,
			Name:     name.Value,
			Literal:  name.Literal,
			module:   p.module,
			declared: Location{f, value},
		})
	}

	// A field comes before its value, so a literal's kind is here by the time that the literal is reached.
	kindOfLiteral := map[ast.Node]spec.Kind{}
	for f, n := range p.nodes() {
		switch n := n.(type) {
		case *ast.KeyValueExpr:
			if kind, ok := kindOfMap[LastName(n.Key)]; ok {
				kindOfLiteral[n.Value] = kind
			}
		case *ast.CompositeLit:
			kind := kindOfLiteral[n]
			// Both maps have one type, so one that is built elsewhere has to pass for resources.
			if kind == "" && p.mapElement(n) == "Resource" {
				kind = spec.Resource
			}
			if kind == "" {
				continue
			}
			for key, value := range Pairs(n) {
				add(kind, f, key, value)
			}
		case *ast.AssignStmt:
			for target, value := range assignments(n) {
				if entry, ok := target.(*ast.IndexExpr); ok && kindOfMap[LastName(entry.X)] != "" {
					add(kindOfMap[LastName(entry.X)], f, entry.Index, value)
				}
			}
		}
	}
	return found
}

// mapElement gives the name of the element type of a map literal, and "" for any other literal.
func (p *Package) mapElement(lit *ast.CompositeLit) string {
	var literalType ast.Node = lit.Type
	if name, ok := lit.Type.(*ast.Ident); ok {
		literalType = p.types[name.Name].Node
	}
	if mapType, ok := literalType.(*ast.MapType); ok {
		return LastName(mapType.Value)
	}
	return ""
}

// sdkDefinition follows a map's entry to the code that makes its schema.Resource: a function, a variable's value, or
// the entry itself. It is nowhere if that is in another module.
func (c Component) sdkDefinition() Location {
	f := c.declared.File
	switch value := c.declared.Node.(type) {
	case *ast.CallExpr:
		return c.module.function(f, value.Fun)
	case *ast.Ident:
		return c.module.valueOf(f, value)
	case *ast.SelectorExpr:
		return c.module.importedValue(f, value)
	}
	return c.declared
}

// function finds the module's function that a file refers to by a name.
func (m *Module) function(f *File, name ast.Expr) Location {
	if pkg := m.packageNamedBy(f, name); pkg != nil {
		return pkg.functions[functionKey{name: LastName(name)}]
	}
	return Location{}
}

// Each field of schema.Resource becomes the framework's name for the same job.
var frameworkSpelling = strings.NewReplacer(
	"WithoutTimeout", "",
	"Context", "",
	"Importer", "ImportState",
	"StateUpgraders", "UpgradeState",
)

// sdkMethod gives the function that a field of the schema.Resource names, or else the field.
func (c Component) sdkMethod(name string) Location {
	definition := c.sdkDefinition()
	if definition.Node == nil {
		return Location{}
	}
	for _, field := range fieldsOutsideTimeouts(definition.Node) {
		key, ok := field.Key.(*ast.Ident)
		if !ok || frameworkSpelling.Replace(key.Name) != name {
			continue
		}
		if _, isCall := field.Value.(*ast.CallExpr); !isCall {
			if function := c.module.function(definition.File, field.Value); function.Node != nil {
				return function
			}
		}
		return Location{definition.File, field}
	}
	return Location{}
}

// fieldsOutsideTimeouts leaves out Timeouts, which has fields called Create, Read and so on too.
func fieldsOutsideTimeouts(root ast.Node) []*ast.KeyValueExpr {
	var fields []*ast.KeyValueExpr
	ast.Inspect(root, func(n ast.Node) bool {
		field, ok := n.(*ast.KeyValueExpr)
		if !ok {
			return true
		}
		fields = append(fields, field)
		return LastName(field.Key) != "Timeouts"
	})
	return fields
}
