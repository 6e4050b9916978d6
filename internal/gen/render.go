// Package gen writes a provider's files from templates: a new provider, or one more component in any provider that
// uses terraform-plugin-framework. It adds them to a plan, and never touches the disk.
package gen

import (
	"embed"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"golang.org/x/tools/go/ast/astutil"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/source"
)

//go:embed all:templates
var templates embed.FS

// Whatever is not a checked name goes into Go through quote or multiline, and so stays text.
var templateFuncs = template.FuncMap{
	"quote": strconv.Quote, "multiline": multiline, "valueKinds": valueKinds, "action": action,
}

// valueKinds start the names of the framework's packages of defaults and plan modifiers.
func valueKinds() []string { return strings.Fields("bool float64 int64 list map object set string") }

// multiline gives a Go literal for lines of text, which is a raw one wherever that can hold them.
func multiline(text string) string {
	if strings.ContainsAny(text, "`\r\ufeff") {
		return strconv.Quote(text)
	}
	return "`\n" + text + "`"
}

// create adds a file to the plan from a template.
func create(plan *edit.Plan, path, templateName string, data any) error {
	text, err := render(templateName, data)
	if err != nil {
		return err
	}
	return plan.Create(path, text)
}

// render fills the template for a file, such as add/resource.go, and formats the result if it is Go or HCL.
func render(name string, data any) (string, error) {
	// Go's composite literals and the workflows both contain "{{".
	tmpl := template.New(name).Delims("[[", "]]").Funcs(templateFuncs)
	for _, file := range []string{"shared", name} {
		text, err := templates.ReadFile("templates/" + file + ".tmpl")
		if err != nil {
			return "", err
		}
		// Git may have checked the templates out with CRLF.
		if _, err := tmpl.Parse(strings.ReplaceAll(string(text), "\r\n", "\n")); err != nil {
			return "", err
		}
	}
	var out strings.Builder
	if err := tmpl.Execute(&out, data); err != nil {
		return "", err
	}
	switch {
	case strings.HasSuffix(name, ".go"):
		return formatGo(name, out.String(), dropUnusedImports)
	case strings.HasSuffix(name, ".tf"):
		return string(hclwrite.Format([]byte(out.String()))), nil
	}
	return out.String(), nil
}

// formatGo formats code, once fixImports has had its say.
func formatGo(name, text string, fixImports func(*token.FileSet, *ast.File)) (string, error) {
	positions := token.NewFileSet()
	// astutil needs objects resolved, to tell a package from a variable of the same name.
	file, err := parser.ParseFile(positions, name, text, parser.ParseComments)
	if err != nil {
		return "", fmt.Errorf("the generated code does not parse: %w", err)
	}
	fixImports(positions, file)
	var out strings.Builder
	err = format.Node(&out, positions, file)
	return out.String(), err
}

// dropUnusedImports lets a template import everything that any of its branches may need.
func dropUnusedImports(positions *token.FileSet, file *ast.File) {
	for _, spec := range slices.Clone(file.Imports) {
		if path := source.StringValue(spec.Path); !astutil.UsesImport(file, path) {
			astutil.DeleteImport(positions, file, path)
		}
	}
}
