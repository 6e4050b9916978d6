package acctest

import (
	"strings"
	"testing"
)

func TestNamesPackages(t *testing.T) {
	for args, want := range map[string]bool{
		"":                      false,
		"-parallel 4 -v":        false,
		"-coverprofile ./c.out": false,
		"-args ./x y":           false,
		"./internal/x -v":       true,
		"-v ./internal/x":       true,
		"-trimpath ./x":         true,
		"--race ./x":            true,
		"-parallel=4 ./x":       true,
		"-parallel 4 ./x":       true,
	} {
		if got := len(readGoArgs(strings.Fields(args)).packages) > 0; got != want {
			t.Errorf("%q: got %v", args, got)
		}
	}
}

func TestALongFailureKeepsItsFirstLine(t *testing.T) {
	var o output
	o.add("    /p/a_test.go:7: Step 1/2 error: ")
	o.add("the cause\n")
	for range 100 {
		o.add("        a line of the plan\n")
	}
	detail := o.problem("/p", "failed").Detail
	if !strings.Contains(detail, "Step 1/2 error: the cause\n") || strings.Count(detail, "\n") > shownLines {
		t.Errorf("got:\n%s", detail)
	}
}
