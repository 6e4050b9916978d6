package acctest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/reach"
	"github.com/tfdev/tfdev/internal/report"
)

// tests returns the top-level tests in the job's packages, sorted by name, and each once.
// It reads the source: go test -list would link every package a second time, and run its TestMain.
func (j Job) tests(ctx context.Context) (tests []reach.Test, err error) {
	packages := readGoArgs(j.Args).packages
	if len(packages) == 0 {
		packages = []string{allPackages}
	}
	listed, err := j.list(ctx, "ImportPath,Dir,TestGoFiles,XTestGoFiles", packages)
	if err != nil {
		return nil, err
	}
	for _, p := range listed {
		for _, path := range p.paths(p.TestGoFiles, p.XTestGoFiles) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				return nil, &report.Problem{What: "cannot read the tests", Detail: err.Error(), Fix: "Correct that file."}
			}
			for _, name := range testsIn(file) {
				tests = append(tests, reach.Test{Package: p.ImportPath, Name: name})
			}
		}
	}
	slices.SortFunc(tests, func(a, b reach.Test) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Package, b.Package))
	})
	return slices.Compact(tests), nil
}

// A listedPackage is what go list says of one.
type listedPackage struct {
	ImportPath, Dir, Name                        string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	CFiles, HFiles, SFiles                       []string
	EmbedFiles, TestEmbedFiles, XTestEmbedFiles  []string
	Module                                       *listedModule
}

type listedModule struct {
	Dir, Version string
	Main         bool
	Replace      *listedModule
}

func (p listedPackage) paths(names ...[]string) (paths []string) {
	for _, name := range slices.Concat(names...) {
		paths = append(paths, filepath.Join(p.Dir, name))
	}
	return paths
}

// list asks go, which knows what the build tags leave out.
func (j Job) list(ctx context.Context, fields string, what []string) (listed []listedPackage, err error) {
	flags := readGoArgs(j.Args).only("tags", "race", "msan", "asan", "mod", "modfile")
	args := slices.Concat([]string{"list", "-e", "-json=" + fields}, j.tagFlags(), flags, what)
	j.Reporter.Report(report.Trace{Text: "go " + strings.Join(args, " ")})
	cmd := proc.Command(ctx, "go", args...)
	cmd.Dir, cmd.Env = j.Project.Root, j.environment().List()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		detail := cmp.Or(strings.TrimSpace(stderr.String()), err.Error())
		return nil, &report.Problem{What: "go cannot list the tests", Detail: detail}
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		listed = append(listed, p)
	}
	return listed, nil
}

// testsIn returns all that -run chooses from: tests, fuzz tests, and the examples that state their output.
func testsIn(file *ast.File) (names []string) {
	for _, decl := range file.Decls {
		if f, isFunction := decl.(*ast.FuncDecl); isFunction && (isTest(f) || hasTestForm(f, "Fuzz", "F")) {
			names = append(names, f.Name.Name)
		}
	}
	for _, example := range doc.Examples(file) {
		if example.Output != "" || example.EmptyOutput {
			names = append(names, "Example"+example.Name)
		}
	}
	return names
}
