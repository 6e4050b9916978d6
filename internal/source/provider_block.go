package source

import (
	"go/ast"
	"slices"
)

// ProviderBlockNames lists, each sorted, the keys of the maps in the framework's schema for the provider block.
// element is "Attribute" or "Block". Nested objects have maps of their own.
func (m *Module) ProviderBlockNames(element string) (maps [][]string) {
	const schemaPackage = FrameworkModule + "/provider/schema"
	for pkg := range m.PackagesWith(schemaPackage) {
		for f, n := range pkg.nodes() {
			lit, isLiteral := n.(*ast.CompositeLit)
			if !isLiteral {
				continue
			}
			mapType, isMap := lit.Type.(*ast.MapType)
			if !isMap || f.ImportOf(mapType.Value) != schemaPackage || LastName(mapType.Value) != element {
				continue
			}
			var names []string
			for key := range Pairs(lit) {
				names = append(names, m.Constant(f, key).Value)
			}
			slices.Sort(names)
			maps = append(maps, names)
		}
	}
	return maps
}

// Declaration gives the component's Metadata method, or its entry in SDKv2's map.
func (c Component) Declaration() Location { return c.declared }
