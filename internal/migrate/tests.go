package migrate

import (
	"go/ast"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/source"
)

// muxHelpers has, for each field of a test case that takes SDKv2 providers, the function that serves them muxed.
var muxHelpers = map[string]string{"Providers": "muxProviders", "ProviderFactories": "muxFactories"}

// A testPackage fills the template of those functions.
type testPackage struct {
	Package, TypeName string
	// Import and Qualifier are empty in the package of the mux itself.
	Import, Qualifier string
	HasProviders      bool
}

// editTests makes every acceptance test run the mux, since SDKv2 alone no longer has all the types.
func (m mux) editTests() error {
	packages := map[string]*testPackage{} // by the path of the file for their helpers
	for _, f := range m.module.Files() {
		fields := m.providerFields(f)
		if len(fields) == 0 {
			continue
		}
		helpers := path.Join(f.Dir, "mux_test.go")
		if strings.HasSuffix(f.PackageName(), "_test") {
			helpers = path.Join(f.Dir, "mux_external_test.go")
		}
		if packages[helpers] == nil {
			packages[helpers] = m.newTestPackage(f)
		}
		e := gocode.Edit{File: f}
		for _, field := range fields {
			name := source.LastName(field.Key)
			e.Replace(field, "ProtoV5ProviderFactories: "+muxHelpers[name]+"("+f.TextOf(field.Value)+")")
			packages[helpers].HasProviders = packages[helpers].HasProviders || name == "Providers"
		}
		if err := e.AddTo(m.plan); err != nil {
			return err
		}
	}
	for name, data := range packages {
		text, err := fill("mux_test.go", data)
		if err != nil {
			return err
		}
		if err := m.plan.Create(name, gocode.Licence(m.beside)+text); err != nil {
			return err
		}
	}
	return nil
}

func (m mux) newTestPackage(f *source.File) *testPackage {
	data := &testPackage{Package: f.PackageName(), TypeName: m.typeName}
	if f.Dir != m.beside.Dir || f.PackageName() != m.beside.PackageName() {
		data.Import, data.Qualifier = strconv.Quote(m.importPath()), m.beside.PackageName()+"."
	}
	return data
}

// providerFields finds the fields of a file's test cases and steps that muxHelpers can convert, and notes as doubts
// the other places where a test serves SDKv2 alone.
func (m mux) providerFields(f *source.File) (fields []*ast.KeyValueExpr) {
	doubt := func(n ast.Node) {
		m.plan.Doubts = append(m.plan.Doubts, edit.Doubt{
			Path: f.Path, Line: source.Location{File: f, Node: n}.Line(),
			Text: "this serves SDKv2 alone, without the framework's types. Serve NewMuxServer instead.",
		})
	}
	for lit := range source.Nodes[*ast.CompositeLit](f.Syntax) {
		if !strings.HasSuffix(f.ImportOf(lit.Type), "/helper/resource") || source.LastName(lit.Type) != "TestCase" {
			continue
		}
		for field := range source.Nodes[*ast.KeyValueExpr](lit) {
			switch {
			case muxHelpers[source.LastName(field.Key)] == "":
			case f.IsTest() && !strings.Contains(f.TextOf(lit), "ProtoV5ProviderFactories"):
				fields = append(fields, field)
			default:
				doubt(field)
			}
		}
	}
	for call := range source.Nodes[*ast.CallExpr](f.Syntax) {
		if slices.Contains([]string{"GRPCProvider", "NewGRPCProviderServer"}, source.LastName(call)) {
			doubt(call)
		}
	}
	return fields
}
