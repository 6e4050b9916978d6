package locate

import (
	"go/ast"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
)

// The methods that run before anything is applied.
const (
	ValidateConfig Method = "ValidateConfig"
	ModifyPlan     Method = "ModifyPlan"
	// CustomizeDiff is SDKv2's ModifyPlan.
	CustomizeDiff Method = "CustomizeDiff"
	// Configure is the provider's own.
	Configure Method = "Configure"
)

// IsStateOnly reports whether the source shows that nothing is behind the resource: Read and Delete reach for nothing.
func (c Code) IsStateOnly() bool {
	return c.component != nil && c.component.IsInert(string(Read)) && c.component.IsInert(string(Delete))
}

// First returns the first of the methods that the type has, with its place.
func (c Code) First(methods ...Method) (Method, report.Place) {
	for _, m := range methods {
		if place := c.Place(m); place.File != "" {
			return m, place
		}
	}
	return "", report.Place{}
}

// Saying finds the function that words an error, and the line where it does, if just one string in the code fits.
func Saying(root, message string) (Method, report.Place) {
	at := printing(root, message)
	if at.Node == nil {
		return "", report.Place{}
	}
	for fn := range at.File.Functions() {
		if fn.Pos() <= at.Node.Pos() && at.Node.Pos() < fn.End() {
			return Method(fn.Name.Name), placeOf(root, at)
		}
	}
	return "", placeOf(root, at)
}

// ProviderConfigure finds the function that configures the provider, in the framework or SDKv2.
func ProviderConfigure(root string) report.Place {
	for pkg := range source.Open(root).PackagesWith("provider.ConfigureRequest", "ConfigureContextFunc", "ConfigureFunc") {
		for _, f := range pkg.Files {
			if node := configureIn(f); node != nil && !f.IsTest() {
				return placeOf(root, source.Location{File: f, Node: node})
			}
		}
	}
	return report.Place{}
}

func configureIn(f *source.File) ast.Node {
	for fn := range f.Functions() {
		if fn.Name.Name == string(Configure) && strings.Contains(f.TextOf(fn.Type), "provider.ConfigureRequest") {
			return fn
		}
	}
	for name := range source.Nodes[*ast.Ident](f.Syntax) {
		if name.Name == "ConfigureContextFunc" || name.Name == "ConfigureFunc" {
			return name
		}
	}
	return nil
}
