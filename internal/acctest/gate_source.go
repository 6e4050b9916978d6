package acctest

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"github.com/tfdev/tfdev/internal/source"
)

const (
	// gateVariable names the gate's folder. Were that in the code, each run would compile the tests again.
	gateVariable = "TFDEV_TEST_GATE"
	// turnedAway is what a test says that found the gate shut.
	turnedAway = "tfdev was interrupted before this test started"
)

// gateSource ends each file that has tests. It must compile under any go line in go.mod.
// A test function that another test calls is part of that one, and must run.
const gateSource = `

var tfdevDir%[1]d = tfdevOS.Getenv("` + gateVariable + `")

func tfdevGate%[1]d(t interface{ Name() string; Cleanup(func()); Skip(...interface{}) }, name string) {
	if t.Name() != name || tfdevDir%[1]d == "" {
		return
	}
	if mark, err := tfdevOS.MkdirTemp(tfdevDir%[1]d+"/` + marksDir + `", ""); err == nil {
		t.Cleanup(func() { tfdevOS.Remove(mark) })
	}
	if _, err := tfdevOS.Stat(tfdevDir%[1]d + "/` + shutFile + `"); err == nil {
		t.Skip("` + turnedAway + `")
	}
}
`

// withGate returns a test file in which each test starts at the gate. number sets it apart from the other files of
// its package. All the user's code keeps its place, which go/printer would not see to.
func withGate(path string, text []byte, number int) (gated []byte, hasTests bool) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, text, parser.SkipObjectResolution)
	if err != nil || strings.ContainsAny(path, "\r\n") {
		return nil, false
	}
	gated = fmt.Appendf(nil, "//line %s:1:1\n", path)
	copied := 0
	replace := func(from, to token.Pos, code string) {
		next := files.Position(to)
		gated = append(gated, text[copied:files.Position(from).Offset]...)
		gated = fmt.Appendf(gated, "%s/*line :%d:%d*/", code, next.Line, max(next.Column, 1))
		copied = next.Offset
	}

	replace(file.Name.End(), file.Name.End(), `; import tfdevOS "os"`)
	for _, decl := range file.Decls {
		test, isFunction := decl.(*ast.FuncDecl)
		if !isFunction || !isTest(test) {
			continue
		}
		hasTests = true
		parameter, t := test.Type.Params.List[0], "tfdevT"
		if len(parameter.Names) == 1 && parameter.Names[0].Name != "_" {
			t = parameter.Names[0].Name
		} else {
			replace(parameter.Pos(), parameter.Type.Pos(), t+" ")
		}
		start := test.Body.Lbrace + 1
		replace(start, start, fmt.Sprintf("tfdevGate%d(%s, %q);", number, t, test.Name.Name))
	}
	gated = append(gated, text[copied:]...)
	return fmt.Appendf(gated, gateSource, number), hasTests
}

// isTest reports whether a function has the form TestX(t *testing.T), under any name for that package.
func isTest(f *ast.FuncDecl) bool { return hasTestForm(f, "Test", "T") }

func hasTestForm(f *ast.FuncDecl, prefix, parameterType string) bool {
	parameters := f.Type.Params
	if f.Recv != nil || f.Body == nil || parameters.NumFields() != 1 {
		return false
	}
	pointer, isPointer := parameters.List[0].Type.(*ast.StarExpr)
	afterPrefix, hasPrefix := strings.CutPrefix(f.Name.Name, prefix)
	continuesWord := afterPrefix != "" && 'a' <= afterPrefix[0] && afterPrefix[0] <= 'z'
	return hasPrefix && !continuesWord && isPointer && source.LastName(pointer.X) == parameterType
}
