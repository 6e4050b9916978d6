package generate

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/infer"
)

func TestSettle(t *testing.T) {
	for _, c := range []struct {
		name, file string
		versions
		want         string
		hasConflicts bool
	}{
		{"new", "a.tf", versions{"", "", "t\n"}, "t\n", false},
		{"untouched", "a.tf", versions{"b\n", "b\n", "t\n"}, "t\n", false},
		{"deleted by the author", "a.tf", versions{"b\n", "", "t\n"}, "", false},
		{"no longer generated", "a.tf", versions{"b\n", "b\n", ""}, "", false},
		{"edited, and no longer generated", "a.tf", versions{"b\n", "m\n", ""}, "m\n", true},
		{"the author's own", "a.tf", versions{"", "m\n", "t\n"}, "m\n", true},
		{"the same, with no base", "a.tf", versions{"", "t\n", "t\n"}, "t\n", false},
		{"the author's workspace", "testenv/main.tf", versions{"b\n", "m\n", "t\n"}, "m\n", false},
		{"an untouched page", "docs/a.md", versions{asKept("docs/a.md", "b\n"), "b\n", "t\n"}, "t\n", false},
		{"an edited page", "docs/a.md", versions{asKept("docs/a.md", "b\n"), "m\n", "b\n"}, "m\n", false},
		{"an edited, stale page", "docs/a.md", versions{asKept("docs/a.md", "b\n"), "m\n", "t\n"}, "m\n", true},
	} {
		if got, conflicts := settle(c.file, c.versions); got != c.want || (len(conflicts) > 0) != c.hasConflicts {
			t.Errorf("%s: got %q, %v", c.name, got, conflicts)
		}
	}
}

func TestSettleSettings(t *testing.T) {
	const start, old, added = "check:\n  resources:\n", "- {match: a, ignore: [b]}\n", "- {match: a, ignore: [b, c]}\n"
	for mine, want := range map[string]string{
		start + "    " + old + "service:\n  run: x\n": start + "    " + added + "service:\n  run: x\n",
		start + "  - match: mine\n":                   start + "  " + added + "  - match: mine\n",
		start + "    " + added + "# Mine.\n":          start + "    " + added + "# Mine.\n",
		"engine: tofu":                                "engine: tofu\n" + start + "    " + added,
		"# Mine.\n":                                   "# Mine.\n" + start + "    " + added,
		"check:\n    warn: [gone]\n":                  "check:\n    resources:\n      " + added + "    warn: [gone]\n",
		"check: {warn: [gone]}\n":                     "",
		"check: [\n":                                  "",
	} {
		got, isSettled := settleSettings(versions{start + "    " + old, mine, start + "    " + added})
		if isSettled != (want != "") || got != cmp.Or(want, mine) {
			t.Errorf("%q: got %q, %v", mine, got, isSettled)
		}
	}
}

func TestPick(t *testing.T) {
	var all []infer.Candidate
	for i := range maxUnpicked + 1 {
		all = append(all, infer.Candidate{Name: fmt.Sprint("zone_", i), Entry: apifile.Resource{Create: fmt.Sprint(i)}})
	}
	for picks, want := range map[string]string{
		"":                  "found 21 resources, so pick those that the provider should have",
		"zone_2* zone_2":    "zone_2 zone_20 ",
		"area=zone_3":       "area ",
		"zoen_3":            `the description has no resource "zoen_3"`,
		"a=zone_1 a=zone_2": "two resources would be called a",
		"A=zone_1":          `"A" is not a legal resource name`,
	} {
		picked, err := pick(all, strings.Fields(picks))
		got := ""
		for _, c := range picked {
			got += c.Name + " "
		}
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q", picks, got)
		}
	}
	if picked, _ := pick(all[1:], nil); len(picked) != maxUnpicked {
		t.Errorf("got %d of %d", len(picked), maxUnpicked)
	}
}
