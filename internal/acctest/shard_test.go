package acctest

import (
	"fmt"
	"slices"
	"testing"
)

func TestShardSet(t *testing.T) {
	for text, want := range map[string]string{
		"1/1": "1/1", "4/4": "4/4", " 2 / 3 ": "2/3",
		"0/4": "", "5/4": "", "-1/4": "", "1/0": "", "1": "", "/4": "", "1/2/3": "", "a/b": "", "": "",
	} {
		var s Shard
		if err := s.Set(text); s.String() != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", text, s, err)
		}
	}
}

func TestShardsHaveEachTestOnceAndDifferByOneAtMost(t *testing.T) {
	var names []string
	for tests := range 40 {
		for count := 1; count <= 12; count++ {
			var together []string
			for number := 1; number <= count; number++ {
				part := Shard{Number: number, Count: count}.deal(names)
				if extra := len(part) - tests/count; extra != 0 && extra != 1 {
					t.Fatalf("%d/%d has %d of %d tests", number, count, len(part), tests)
				}
				together = append(together, part...)
			}
			slices.Sort(together)
			if !slices.Equal(together, names) {
				t.Fatalf("%d shards of %d tests have %v", count, tests, together)
			}
		}
		names = append(names, fmt.Sprintf("Test%02d", tests))
	}
}

func TestANarrowedPatternKeepsItsSubtests(t *testing.T) {
	names := []string{"TestA", "TestA_b", "TestC"}
	for text, want := range map[string]string{
		"":               "^(TestA|TestA_b|TestC)$",
		"A$":             "^(TestA)$",
		"A b":            "^(TestA_b)$",
		"Z":              "^()$",
		"(b|C)/x/(y|z)":  "^(TestA_b|TestC)$/x/(y|z)",
		"b/x|C":          "^(TestA_b)$/x|^(TestC)$",
		`[(|/C]|\(|\|/x`: "^(TestC)$|^()$|^()$/x",
	} {
		pattern, err := parsePattern(text)
		if got := pattern.narrowedTo(names); got != want || err != nil {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
