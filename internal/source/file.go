package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// A File is one Go file, as far as it parses.
type File struct {
	// Path and Dir are relative to the module's folder, with forward slashes.
	Path, Dir string
	Text      string
	Syntax    *ast.File
	Positions *token.FileSet
	// Imports gives the import path of each package, by the name that this file knows it by.
	Imports map[string]string
	// Err holds the syntax errors, if there are any.
	Err error
}

// Parse parses a file, with its comments.
func Parse(path, text string) *File { return parse(path, text, parser.ParseComments) }

func parse(name, text string, mode parser.Mode) *File {
	f := &File{
		Path:      name,
		Dir:       path.Dir(name),
		Text:      text,
		Positions: token.NewFileSet(),
		Imports:   map[string]string{},
	}
	// Without AllErrors, the parser gives up at the tenth error and returns nothing of the file.
	f.Syntax, f.Err = parser.ParseFile(f.Positions, name, text, mode|parser.AllErrors|parser.SkipObjectResolution)
	for _, spec := range f.Syntax.Imports {
		importPath := StringValue(spec.Path)
		localName := usualName(importPath)
		if spec.Name != nil {
			localName = spec.Name.Name
		}
		f.Imports[localName] = importPath
	}
	return f
}

// usualName is the name that a package has by convention: the last part of its path, less a major version.
func usualName(importPath string) string {
	unversioned, _, _ := module.SplitPathVersion(importPath)
	return path.Base(unversioned)
}

// IsGoFile reports whether the go command would read the file at a relative path as Go.
func IsGoFile(name string) bool {
	return path.Ext(name) == ".go" && !slices.ContainsFunc(strings.Split(name, "/"), isIgnoredByGo)
}

func isIgnoredByGo(name string) bool {
	return name == "testdata" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
}

// IsTest reports whether only go test reads the file.
func (f *File) IsTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

// PackageName is the name in the file's package clause.
func (f *File) PackageName() string { return f.Syntax.Name.Name }

// Offset gives a position as an index into Text.
func (f *File) Offset(pos token.Pos) int { return f.Positions.PositionFor(pos, false).Offset }

// TextOf gives a node as it was written.
func (f *File) TextOf(n ast.Node) string { return f.Text[f.Offset(n.Pos()):f.Offset(n.End())] }

// ImportOf gives the import path of pkg in pkg.Name or *pkg.Name, and "" for any other expression.
func (f *File) ImportOf(expr ast.Expr) string { return f.Imports[qualifier(expr)] }

// PackageOf gives the usual name of pkg in pkg.Name or *pkg.Name, whatever alias the file has for it.
// Where the import is missing, as it is in half-typed code, that is the name as written.
func (f *File) PackageOf(expr ast.Expr) string {
	if importPath := f.ImportOf(expr); importPath != "" {
		return usualName(importPath)
	}
	return qualifier(expr)
}

// Declared lists the file's package-level names, without methods.
func (f *File) Declared() []string {
	var names []string
	for fn := range f.Functions() {
		if fn.Recv == nil {
			names = append(names, fn.Name.Name)
		}
	}
	for spec := range Specs[*ast.TypeSpec](f) {
		names = append(names, spec.Name.Name)
	}
	for spec := range Specs[*ast.ValueSpec](f) {
		for _, name := range spec.Names {
			names = append(names, name.Name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" || name == "init" })
}

// A Location is a node, with the file that it is in. The zero value is nowhere.
type Location struct {
	File *File
	Node ast.Node
}

// Line is the line that the node starts on.
func (l Location) Line() int { return l.File.Positions.PositionFor(l.Node.Pos(), false).Line }
