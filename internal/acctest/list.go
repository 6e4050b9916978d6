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
	"github.com/tfdev/tfdev/internal/report"
)

// testNames returns the names of the top-level tests in the job's packages, sorted, and each once.
// It reads the source: go test -list would link every package a second time, and run its TestMain.
func (j Job) testNames(ctx context.Context) (names []string, err error) {
	paths, err := j.testFiles(ctx)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, &report.Problem{What: "cannot read the tests", Detail: err.Error(), Fix: "Correct that file."}
		}
		names = append(names, testsIn(file)...)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// testFiles asks go, which knows what the build tags leave out.
func (j Job) testFiles(ctx context.Context) (paths []string, err error) {
	given := readGoArgs(j.Args)
	args := []string{"list", "-e", "-json=Dir,TestGoFiles,XTestGoFiles"}
	args = slices.Concat(args, j.tagFlags(), given.only("tags", "race", "msan", "asan", "mod", "modfile"), given.packages)
	if len(given.packages) == 0 {
		args = append(args, allPackages)
	}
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
		var pkg struct {
			Dir                       string
			TestGoFiles, XTestGoFiles []string
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		for _, name := range slices.Concat(pkg.TestGoFiles, pkg.XTestGoFiles) {
			paths = append(paths, filepath.Join(pkg.Dir, name))
		}
	}
	return paths, nil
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
