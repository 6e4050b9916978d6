package apifile

import (
	"strings"
	"testing"
)

func TestFactsLeaveTheRestAsItWas(t *testing.T) {
	const start, end = "# Mine.\nopenapi: a  # Mine too.\n", "# About resources.\nresources:\n  zone: {read: GET /z}\n"
	const old = "learned:\n  zone:\n    name: {compare: case, evidence: {compare: old}}\n"
	for _, text := range []string{start + old + end, start + end + "\n" + old + "proposed: {zone: {a: {update: false}}}"} {
		file, err := Parse(Name, text)
		if err != nil {
			t.Fatal(err)
		}
		file.Proposed = nil
		file.Learned.Note("zone", "name", Field{Clear: ClearNull}, "it said: \"no\"\n# twice")
		written, err := file.WithFacts()
		if err != nil || !strings.HasPrefix(written, start+end+"\nlearned: #") || strings.Contains(written, "proposed") {
			t.Fatal(err, written)
		}
		again, err := Parse(Name, written)
		if err != nil {
			t.Fatal(err)
		}
		fact := again.Learned["zone"]["name"]
		hasEvidence := fact.Evidence["compare"] == "old" && strings.HasSuffix(fact.Evidence["clear"], "\n# twice")
		if fact.String() != `{clear: "null", compare: [case]}` || !hasEvidence {
			t.Errorf("got %s with %q", fact, fact.Evidence)
		}
		if same, _ := again.WithFacts(); same != written {
			t.Errorf("a second writing gives\n%s", same)
		}
	}
}
