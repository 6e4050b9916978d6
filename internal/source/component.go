package source

import (
	"go/ast"
	"path"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/spec"
)

// A Component is a resource, a data source or another thing that the provider serves.
type Component struct {
	Kind spec.Kind
	// Name is the whole type name, or a function's name. It is empty if the code works it out at run time.
	Name string
	// Literal holds the end of the name, or all of it. It is nil for a type that has the provider's own name.
	Literal *ast.BasicLit
	// GoType implements a framework component. It is empty for SDKv2.
	GoType string

	module *Module
	// declared is the framework's Metadata method, or the value in SDKv2's map.
	declared Location
}

// components lists the package's components in a provider whose types start with prefix.
func (p *Package) components(prefix string) []Component {
	e := evaluator{module: p.module, providerTypeName: prefix}
	return append(p.frameworkComponents(e), p.sdkComponents(e)...)
}

// IsFramework reports whether the component is written with terraform-plugin-framework, and not SDKv2.
func (c Component) IsFramework() bool { return c.GoType != "" }

// File gives the file that implements the component. It is nil for an SDKv2 one that has no function or variable of
// its own in this module.
func (c Component) File() *File {
	if c.IsFramework() {
		return c.declared.File
	}
	if definition := c.sdkDefinition(); definition != c.declared {
		return definition.File
	}
	return nil
}

// Method finds one of the component's operations by the framework's name for it, such as Create or ImportState.
func (c Component) Method(name string) Location {
	if c.IsFramework() {
		return c.frameworkMethod(name)
	}
	return c.sdkMethod(name)
}

// Find looks for one type. A large provider has too many packages to parse, so it reads only those that spell the
// name out, and then those that import them.
func (m *Module) Find(kind spec.Kind, typeName string) (Component, bool) {
	prefix, short, hasPrefix := strings.Cut(typeName, "_")
	spellings := []string{"_" + short + `"`, `"` + short + `"`}
	if !hasPrefix {
		spellings = []string{`"` + typeName + `"`, "ProviderTypeName"}
	}

	var importPaths []string
	for pkg := range m.PackagesWith(spellings...) {
		if c, ok := choose(pkg.components(prefix), kind, typeName); ok {
			return c, true
		}
		importPaths = append(importPaths, `"`+path.Join(m.Path, pkg.Dir)+`"`)
	}
	if len(importPaths) == 0 {
		return Component{}, false
	}
	for pkg := range m.PackagesWith(importPaths...) {
		if c, ok := choose(pkg.components(prefix), kind, typeName); ok {
			return c, true
		}
	}
	return Component{}, false
}

func choose(components []Component, kind spec.Kind, typeName string) (Component, bool) {
	for _, c := range components {
		if c.Kind != kind || !c.mayBeCalled(typeName) {
			continue
		}
		// SDKv2's data sources can pass for resources, but have no Create.
		isDataSource := kind == spec.Resource && !c.IsFramework() && c.Method("Create").Node == nil
		if !isDataSource {
			return c, true
		}
	}
	return Component{}, false
}

// mayBeCalled also accepts a name that is worked out at run time, if Metadata mentions it, as in helper(req, "_thing").
func (c Component) mayBeCalled(typeName string) bool {
	if c.Name != "" || !c.IsFramework() {
		return c.Name == typeName
	}
	_, short, _ := strings.Cut(typeName, "_")
	for expr := range Nodes[ast.Expr](c.declared.Node) {
		mention := c.module.Constant(c.declared.File, expr).Value
		if slices.Contains([]string{typeName, "_" + short}, mention) {
			return true
		}
	}
	return false
}
