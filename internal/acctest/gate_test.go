package acctest

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
)

// placesOfHere parses Go, and returns where the name "here" stands.
func placesOfHere(t *testing.T, path, text string) map[string]bool {
	files, places := token.NewFileSet(), map[string]bool{}
	file, err := parser.ParseFile(files, path, text, 0)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	for node := range ast.Preorder(file) {
		if name, ok := node.(*ast.Ident); ok && name.Name == "here" {
			places[files.Position(name.Pos()).String()] = true
		}
	}
	return places
}

func TestTheGateIsInEveryTestAndMovesNothing(t *testing.T) {
	path := t.TempDir() + string(os.PathSeparator) + "mes tests é_test.go"
	for text, want := range map[string]int{
		"package p\nfunc TestA(t *testing.T) { here() }":                                 1,
		"package p // c\nfunc TestA(*testing.T) { here() }\nfunc Test(_ *T) {\nhere() }": 2,
		"\ufeff//go:build x\r\n\r\npackage p; func TestA(x *tt.T) { // c\r\nhere()\r\n}": 1,
		"package p\nfunc TestMain(m *testing.M) {}\nfunc Testify(t *testing.T) {}":       0,
		"package p\nfunc (s S) TestA(t *testing.T) {}\nfunc TestB(a, b *testing.T) {}":   0,
		"package p\nfunc TestA(t *testing.T) {":                                          0,
	} {
		gated, hasTests := withGate(path, []byte(text), 7)
		if calls := strings.Count(string(gated), `");/*line`); calls != want || hasTests != (want > 0) {
			t.Errorf("%q: got %d calls, want %d", text, calls, want)
		}
		if hasTests && !maps.Equal(placesOfHere(t, path, text), placesOfHere(t, "copy.go", string(gated))) {
			t.Errorf("%q: the code has moved:\n%s", text, gated)
		}
	}
}

// listener calls a function with each note.
type listener struct {
	report.Reporter
	hear func()
}

func (l listener) Report(e report.Event) {
	if _, isNote := e.(report.Notice); isNote {
		l.hear()
	}
}

func TestAnInterruptWaitsForATestThatNoEventHasToldOf(t *testing.T) {
	g, err := newGate(t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	mark, err := os.MkdirTemp(g.path(marksDir), "")
	if err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()

	// The events come only once the interrupt has been answered, in one way or the other.
	lines := make(chan []byte, 4)
	tally := newTally(Job{Reporter: listener{report.Discard, func() {
		lines <- []byte(`{"Action":"start","Package":"p"}`)
		lines <- []byte(`{"Action":"run","Package":"p","Test":"TestA"}`)
		lines <- []byte(`{"Action":"pass","Package":"p","Test":"TestA"}`)
		lines <- []byte(`{"Action":"pass","Package":"p"}`)
	}}})
	tally.endProgress = func() { _ = os.Remove(mark) } // The test ends after its run event.
	follow(ctx, tally, g, lines, func() { close(lines) })
	if tally.summary.Passed != 1 {
		t.Error("go test was stopped before the test had ended")
	}
}
