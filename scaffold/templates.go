package scaffold

import (
	"bytes"
	"embed"
	"go/ast"
	"go/format"
	"strings"
	"text/template"
)

//go:embed all:templates
var templates embed.FS

// render fills one embedded template, and formats it if it is Go.
func render(name string, data any) ([]byte, error) {
	// Go's composite literals and the workflows both contain "{{".
	tmpl := template.New(name).Delims("[[", "]]")
	for _, file := range []string{"templates/shared.tmpl", name} {
		text, err := templates.ReadFile(file)
		if err != nil {
			return nil, err
		}
		// Git may have checked the templates out with CRLF.
		if _, err := tmpl.Parse(strings.ReplaceAll(string(text), "\r\n", "\n")); err != nil {
			return nil, err
		}
	}
	var out bytes.Buffer
	if err := tmpl.Execute(&out, data); err != nil {
		return nil, err
	}
	if !strings.HasSuffix(name, ".go.tmpl") {
		return out.Bytes(), nil
	}
	return tidyGo(name, out.String())
}

// tidyGo formats generated code and drops the imports that it does not use.
func tidyGo(name, text string) ([]byte, error) {
	g, err := parseGo(&file{path: name, text: text})
	if err != nil {
		return nil, err
	}
	used := map[string]bool{}
	for sel := range nodes[*ast.SelectorExpr](g.syntax) {
		used[g.importOf(sel)] = true
	}
	var unused edits
	for _, spec := range g.syntax.Imports {
		if start := g.offset(spec.Pos()); !used[stringValue(spec.Path)] {
			unused.replace(strings.LastIndexByte(text[:start], '\n'), g.offset(spec.End()), "")
		}
	}
	return format.Source([]byte(unused.apply(text)))
}
