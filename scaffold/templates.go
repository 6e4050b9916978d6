package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"path"
	"strings"
	"text/template"
)

//go:embed all:templates
var templates embed.FS

// render fills one embedded template, and formats it if it is Go.
func render(name string, data any) ([]byte, error) {
	text, err := templates.ReadFile(name)
	if err != nil {
		return nil, err
	}
	// Git may have checked the templates out with CRLF.
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))

	// Go's composite literals and the workflows both contain "{{".
	tmpl, err := template.New(path.Base(name)).Delims("[[", "]]").Parse(string(text))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := tmpl.Execute(&out, data); err != nil {
		return nil, err
	}
	if !strings.HasSuffix(name, ".go.tmpl") {
		return out.Bytes(), nil
	}
	source, err := format.Source(out.Bytes())
	if err != nil {
		return nil, fmt.Errorf("format %s: %w", name, err)
	}
	return source, nil
}
