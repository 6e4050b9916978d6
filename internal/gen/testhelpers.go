package gen

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/source"
)

// testHelpers are what a provider's own tests have that a new acceptance test can use.
type testHelpers struct {
	// Package is the name in the package clause of the file with the factories.
	Package string
	// Factories is Go code for the map of provider factories, and is empty if there is none.
	Factories string
	// FactoriesField is the field of resource.TestCase that takes that map.
	FactoriesField string
	HasPreCheck    bool
}

func findTestHelpers(pkg *source.Package) testHelpers {
	// A file with a build constraint may be left out of the build that has the new test.
	files := slices.DeleteFunc(slices.Clone(pkg.Files), func(f *source.File) bool {
		return !f.IsTest() || strings.Contains(f.Text, "//go:build")
	})
	var candidates []testHelpers
	for _, f := range files {
		candidates = append(candidates, factoriesIn(f)...)
	}
	if len(candidates) == 0 {
		return testHelpers{}
	}
	// Of several, the one with the shortest name is the plain one.
	helpers := slices.MinFunc(candidates, func(a, b testHelpers) int { return len(a.Factories) - len(b.Factories) })
	helpers.HasPreCheck = slices.ContainsFunc(files, func(f *source.File) bool {
		return f.PackageName() == helpers.Package && declaresPreCheck(f)
	})
	return helpers
}

// factoriesIn finds the variables that hold provider factories, and the functions that return them.
func factoriesIn(f *source.File) []testHelpers {
	var found []testHelpers
	consider := func(code string, goType ast.Expr) {
		if field := factoriesField(f, goType); field != "" {
			found = append(found, testHelpers{Package: f.PackageName(), Factories: code, FactoriesField: field})
		}
	}
	for spec := range source.Specs[*ast.ValueSpec](f) {
		if len(spec.Values) != 1 {
			continue
		}
		if lit, ok := spec.Values[0].(*ast.CompositeLit); ok {
			consider(spec.Names[0].Name, lit.Type)
		}
	}
	for fn := range f.Functions() {
		if fn.Recv == nil && fn.Type.Params.NumFields() == 0 && fn.Type.Results.NumFields() == 1 {
			consider(fn.Name.Name+"()", fn.Type.Results.List[0].Type)
		}
	}
	return found
}

var fieldOfProtocol = map[string]string{
	"tfprotov5": "ProtoV5ProviderFactories",
	"tfprotov6": "ProtoV6ProviderFactories",
}

// factoriesField is empty for any type but map[string]func() (tfprotovN.ProviderServer, error).
func factoriesField(f *source.File, goType ast.Expr) string {
	mapType, ok := goType.(*ast.MapType)
	if !ok || source.LastName(mapType.Key) != "string" {
		return ""
	}
	factory, ok := mapType.Value.(*ast.FuncType)
	if !ok || factory.Params.NumFields() != 0 || factory.Results.NumFields() != 2 {
		return ""
	}
	server := factory.Results.List[0].Type
	if source.LastName(server) != "ProviderServer" {
		return ""
	}
	return fieldOfProtocol[f.PackageOf(server)]
}

func declaresPreCheck(f *source.File) bool {
	for fn := range f.Functions() {
		if fn.Recv == nil && fn.Name.Name == "testAccPreCheck" && fn.Type.Params.NumFields() == 1 {
			return true
		}
	}
	return false
}
