// Package gocode writes Go that is to stand beside an author's own, and so keeps its imports clear of the author's
// names.
package gocode

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/tfdev/tfdev/internal/source"
)

// A File is a new Go file's imports. It lists only those that its code turns out to use.
type File struct {
	isDeclared func(name string) bool
	names      map[string]string // by import path
	own        map[string]string // import paths, by the name that tfdev's code knows them by
}

// NewFile starts a file in which tfdev's code may refer to some packages by the last part of their paths.
// isDeclared tells which names an import may not take.
func NewFile(isDeclared func(name string) bool, importPaths ...string) *File {
	f := &File{isDeclared: isDeclared, names: map[string]string{}, own: map[string]string{}}
	for _, importPath := range importPaths {
		f.own[path.Base(importPath)] = importPath
		f.Import(importPath, path.Base(importPath))
	}
	return f
}

// Import gives the name that a package has in this file, which is the usual one if that is free.
func (f *File) Import(importPath, usual string) string {
	if name, ok := f.names[importPath]; ok {
		return name
	}
	name := usual
	for i := 1; f.isDeclared(name) || slices.Contains(slices.Collect(maps.Values(f.names)), name); i++ {
		name = aliasPrefix(importPath) + usual
		if i > 1 {
			name += strconv.Itoa(i)
		}
	}
	f.names[importPath] = name
	return name
}

func aliasPrefix(importPath string) string {
	switch {
	case strings.HasPrefix(importPath, source.FrameworkModule):
		return "fw"
	case strings.Contains(importPath, "/terraform-plugin-sdk/"):
		return "sdk"
	case isStandard(importPath):
		return "std"
	}
	return "api"
}

func isStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

var qualifier = regexp.MustCompile(`(^|[^\w.])([a-z]\w*)\.([A-Z%\[])`)

// Code gives the packages in tfdev's own code their names in this file. It must never see the author's text.
func (f *File) Code(code string) string {
	return qualifier.ReplaceAllStringFunc(code, func(match string) string {
		parts := qualifier.FindStringSubmatch(match)
		if importPath, isPackage := f.own[parts[2]]; isPackage {
			return parts[1] + f.names[importPath] + "." + parts[3]
		}
		return match
	})
}

// Codef is fmt.Sprintf for code. Packages are renamed in the format, and never in the arguments.
func (f *File) Codef(format string, args ...any) string {
	return fmt.Sprintf(f.Code(format), args...)
}

// Fill is Codef for a template.
func (f *File) Fill(text string, data any) (string, error) { return Fill(f.Code(text), data) }

// Fill fills a template. Its actions are in [[ ]], since Go's literals have {{.
func Fill(text string, data any) (string, error) {
	// Git may have checked the template out with CRLF.
	tmpl, err := template.New("").Delims("[[", "]]").Funcs(template.FuncMap{"quote": strconv.Quote}).
		Parse(strings.ReplaceAll(text, "\r\n", "\n"))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = tmpl.Execute(&out, data)
	return out.String(), err
}

// Text gives the whole file, formatted. header goes before the package clause.
func (f *File) Text(header, packageName, declarations string) (string, error) {
	clause := header + "package " + packageName + "\n\n"
	syntax, err := parser.ParseFile(token.NewFileSet(), "", clause+declarations, 0)
	if err != nil {
		return "", unparsed(err)
	}
	used := qualifiers(syntax)
	var standard, others string
	for _, importPath := range slices.Sorted(maps.Keys(f.names)) {
		name := f.names[importPath]
		if !used[name] {
			continue
		}
		line := strconv.Quote(importPath) + "\n"
		if name != path.Base(importPath) {
			line = name + " " + line
		}
		if isStandard(importPath) {
			standard += line
		} else {
			others += line
		}
	}
	return Format(clause + "import (\n" + standard + "\n" + others + ")\n\n" + declarations)
}

// Format formats generated code.
func Format(code string) (string, error) {
	formatted, err := format.Source([]byte(code))
	if err != nil {
		return "", unparsed(err)
	}
	return string(formatted), nil
}

func unparsed(err error) error { return fmt.Errorf("the generated code does not parse: %w", err) }

// qualifiers gives each name before a dot that the file does not declare. It needs objects resolved.
func qualifiers(file *ast.File) map[string]bool {
	used := map[string]bool{}
	for selector := range source.Nodes[*ast.SelectorExpr](file) {
		if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
			used[name.Name] = true
		}
	}
	return used
}

// Comment makes lines of text a comment. It breaks no line.
func Comment(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(strings.TrimRight("// "+line, " \t\r\n") + "\n")
	}
	return b.String()
}

var licence = regexp.MustCompile(`(?i)copyright|licen[cs]e|©`)

// Licence gives the notice that a file starts with, and a blank line, or else "".
func Licence(f *source.File) string {
	for _, comment := range f.Syntax.Comments {
		if comment.Pos() < f.Syntax.Package && comment != f.Syntax.Doc && licence.MatchString(comment.Text()) {
			return Comment(comment.Text()) + "\n"
		}
	}
	return ""
}
