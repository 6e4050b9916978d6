package reach

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// A sample is the text of some packages' files, by path. Those under own/ are the provider's.
type sample map[string]string

func readSample(t *testing.T) sample { return readArchives(t, "provider") }

func readArchives(t *testing.T, names ...string) sample {
	s := sample{}
	for _, name := range names {
		archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			s[f.Name] = string(f.Data)
		}
	}
	return s
}

// with returns the sample after an edit to one of the provider's files. With no old text, the new is added.
func (s sample) with(t *testing.T, file, old, new string) sample {
	t.Helper()
	file = "own/" + file
	edited := maps.Clone(s)
	if !strings.Contains(s[file], old) {
		t.Fatalf("%s has no %q", file, old)
	}
	edited[file] = strings.Replace(s[file], old, new, 1)
	if old == "" {
		edited[file] = s[file] + new
	}
	return edited
}

var packageClause = regexp.MustCompile(`package (\w+)`)

func isExternalTest(text string) bool { return strings.Contains(text, "_test\n") }

func (s sample) parse() (*Program, error) {
	var packages []Package
	names := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if clause := packageClause.FindStringSubmatch(s[name]); clause != nil && !isExternalTest(s[name]) {
			names[path.Dir(name)] = clause[1]
		}
		if strings.HasPrefix(name, "own/") && strings.HasSuffix(name, ".go") {
			pkg := path.Dir(name)
			if isExternalTest(s[name]) {
				pkg += "_test"
			}
			f, err := Parse(pkg, name, []byte(s[name]))
			if err != nil {
				return nil, err
			}
			packages = append(packages, Package{Files: []*File{f}})
		}
	}
	return NewProgram("acme", packages, names), nil
}

func (s sample) program(t *testing.T) *Program {
	t.Helper()
	p, err := s.parse()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (s sample) cut(c *Cut) sample {
	left := maps.Clone(s)
	for _, f := range c.program.files {
		left[f.Path] = string(c.Text(f))
	}
	return left
}

// compile returns the first error in the program.
func (s sample) compile() error {
	_, err := (&checker{sample: s, files: token.NewFileSet(), done: map[string]*types.Package{}}).Import("own/main")
	return err
}

type checker struct {
	sample
	files *token.FileSet
	done  map[string]*types.Package
}

func (c *checker) Import(pkg string) (_ *types.Package, err error) {
	if c.done[pkg] != nil {
		return c.done[pkg], nil
	}
	var files []*ast.File
	for _, name := range slices.Sorted(maps.Keys(c.sample)) {
		if path.Dir(name) == pkg && !isExternalTest(c.sample[name]) {
			f, err := parser.ParseFile(c.files, name, c.sample[name], 0)
			if err != nil {
				return nil, err
			}
			files = append(files, f)
		}
	}
	c.done[pkg], err = (&types.Config{Importer: c}).Check(pkg, c.files, files, nil)
	return c.done[pkg], err
}

// own returns the text of all the provider's files.
func (s sample) own() (text string) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if strings.HasPrefix(name, "own/") {
			text += s[name]
		}
	}
	return text
}
