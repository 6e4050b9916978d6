package apigen

import (
	"embed"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfdev/tfdev/internal/naming"
)

//go:embed all:templates
var templates embed.FS

// readTemplate undoes the CRLF that git may have checked a template out with.
func readTemplate(name string) string {
	text, _ := templates.ReadFile("templates/" + name + ".tmpl") // Its name is from the embedded files.
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

var parsedTemplates = sync.OnceValue(func() *template.Template {
	// Go's composite literals contain "{{".
	all := template.New("").Delims("[[", "]]").Funcs(template.FuncMap{
		"quote": strconv.Quote, "quoteAll": quoteAll, "multiline": multiline, "exported": naming.Exported,
		"join": strings.Join,
	})
	for _, dir := range []string{"provider", "resource", "start"} {
		for _, name := range templatesIn(dir) {
			template.Must(all.New(strings.TrimPrefix(dir+"/"+name, "provider/")).Parse(readTemplate(dir + "/" + name)))
		}
	}
	return all
})

// A writer collects files, and the first error in making them.
type writer struct {
	files Files
	err   error
}

// render fills a template, and formats the result if it is Go or HCL.
func (w *writer) render(file, templateName string, data any) {
	var out strings.Builder
	err := parsedTemplates().ExecuteTemplate(&out, templateName, data)
	text := out.String()
	switch {
	case err != nil:
	case path.Ext(file) == ".go":
		text, err = formatGo(file, text)
	case path.Ext(file) == ".tf":
		text = formatHCL(text)
	}
	if err != nil && w.err == nil {
		w.err = fmt.Errorf("cannot write %s: %w", file, err)
	}
	w.files[file] = text
}

// copyFolder adds Go code that is the same in every provider, but for the module that it imports itself from.
func (w *writer) copyFolder(from, to, module string) {
	for _, name := range templatesIn(from) {
		w.files[to+"/"+name] = strings.ReplaceAll(readTemplate(from+"/"+name), `"MODULE/`, `"`+module+"/")
	}
}

func formatHCL(text string) string { return string(hclwrite.Format([]byte(text))) }

// formatGo also drops unused imports, so that a template can import all that any of its branches may need.
func formatGo(name, text string) (string, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	isUsed := map[string]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if qualifier, ok := selector.X.(*ast.Ident); ok {
				isUsed[qualifier.Name] = true
			}
		}
		return true
	})
	lines := strings.SplitAfter(text, "\n")
	for _, spec := range slices.Backward(file.Imports) {
		if line := positions.Position(spec.Pos()).Line; !isUsed[path.Base(strings.Trim(spec.Path.Value, `"`))] {
			lines = slices.Delete(lines, line-1, line)
		}
	}
	formatted, err := format.Source([]byte(strings.Join(lines, "")))
	return string(formatted), err
}

func quoteAll(texts []string) string { return strings.Join(mapped(texts, strconv.Quote), ", ") }

// multiline gives a Go literal for lines of text, which is a raw one wherever that can hold them.
func multiline(text string) string {
	if strings.ContainsAny(text, "`\r\ufeff\x00") {
		return strconv.Quote(text)
	}
	return "`\n" + text + "`"
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// those gives the items that are wanted.
func those[T any](items []T, isWanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !isWanted(item) })
}
