package merge

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func lines(words string) string { return strings.ReplaceAll(words, " ", "\n") + "\n" }

func TestText(t *testing.T) {
	for _, c := range []struct {
		name, base, mine, theirs, want string
		conflictLine                   int
	}{
		{"only theirs", "a b", "a b", "a c", "a c", 0},
		{"only mine", "a b", "a c", "a b", "a c", 0},
		{"neighbouring lines", "a b c", "A b c", "a B c", "A B c", 0},
		{"a line added before mine", "a b", "a B", "a x b", "a x B", 0},
		{"the same change", "a b c d", "a B c D", "a B c d", "a B c D", 0},
		{"both add at one place", "a z", "a m z", "a t z", "a t m z", 0},
		{"both add the same, and I more", "a z", "a t m z", "a t z", "a t m z", 0},
		{"one line changed twice", "a b c d", "x a M c d", "a T c D", "x a M c D", 3},
		{"they delete what I changed", "a b c", "a M c", "a c", "a M c", 2},
		{"I add inside what they delete", "a b c d", "a b m c d", "a d", "a b m c d", 2},
	} {
		got, conflicts := Text(lines(c.base), lines(c.mine), lines(c.theirs))
		line := 0
		if len(conflicts) > 0 {
			line = conflicts[0].Line
		}
		if got != lines(c.want) || line != c.conflictLine {
			t.Errorf("%s: got %q, %+v", c.name, got, conflicts)
		}
	}
}

func TestGoIgnoresAlignment(t *testing.T) {
	code := func(fields string) string {
		return "package p\n\nconst s = \"two  spaces\"\n\ntype t struct {\n" + fields + "}\n"
	}
	got, conflicts := Go(code("\tA int\n"), code("\tA int // Mine.\n"), code("\tA      int\n\tLonger int\n"))
	if want := code("\tA      int // Mine.\n\tLonger int\n"); got != want || len(conflicts) > 0 {
		t.Errorf("got %s%+v", got, conflicts)
	}
}

func TestGoRefusesWhatDoesNotParse(t *testing.T) {
	mine := "package p\n\nvar (\n\ta = 1\n\tm = 2\n)\n"
	got, conflicts := Go("package p\n\nvar (\n\ta = 1\n)\n", mine, "package p\n\nfunc f() {\n\ta = 1\n)\n")
	if got != mine || len(conflicts) != 1 {
		t.Errorf("got %s%+v", got, conflicts)
	}
}

func TestNoLineOfMineIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edited := func(base, mark string) (text string, added []string) {
		for i, line := range strings.SplitAfter(base, "\n") {
			if random.IntN(5) == 0 {
				added = append(added, fmt.Sprintf("%s%d\n", mark, i))
				text += added[len(added)-1]
			}
			if random.IntN(5) > 0 {
				text += line
			}
		}
		return text, added
	}
	for range 2000 {
		base := lines("a b } c d } e f }")
		mine, myLines := edited(base, "mine")
		theirs, theirLines := edited(base, "theirs")
		got, conflicts := Text(base, mine, theirs)
		if len(conflicts) == 0 {
			myLines = append(myLines, theirLines...)
		}
		for _, line := range myLines {
			if strings.Count(got, line) != 1 {
				t.Fatalf("%q and %q give %q", mine, theirs, got)
			}
		}
	}
}
