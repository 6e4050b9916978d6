package finding

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
)

func about(subject string, cause Cause, attributes ...string) *Finding {
	f := &Finding{Subject: subject, Addresses: []string{subject + ".a"}, Check: Deep, Cause: cause}
	for _, attribute := range attributes {
		f.Evidence = append(f.Evidence, Evidence{Attribute: attribute})
	}
	return f
}

func brief(findings List) string {
	var texts []string
	for _, f := range findings {
		texts = append(texts, fmt.Sprint(f.Subject, ":", f.Cause, f.Attributes()))
	}
	return strings.Join(texts, " ")
}

func TestOneCauseIsOneFinding(t *testing.T) {
	var list List
	for _, f := range []*Finding{
		about("a", Erased, "x"), about("a", Erased, "y", "x"), about("a", Lost, "x"), about("b", Erased, "x"),
	} {
		list.Add(f)
	}
	if got, want := brief(list), "a:erased[x y] a:lost[x] b:erased[x]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestErrorsComeFirstAndTheGravestAmongThem(t *testing.T) {
	known, warning := about("known", Crash), about("warning", NotDeleted)
	known.Known, warning.Warning = true, true
	list := List{known, warning, about("a", StrictDelete), about("b", Erased), about("a", Erased)}
	list.Sort()
	want := "a:erased[] b:erased[] a:strict-delete[] warning:not-deleted[] known:crash[]"
	if got := brief(list); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestABaselineKnowsOnlyWhatItHasInFull(t *testing.T) {
	everything := func(Entry) bool { return true }
	baseline := Baseline{}.With(List{about("a", Erased, "x", "y"), about("a", Crash)}, everything)
	for _, c := range []struct {
		finding *Finding
		known   bool
	}{
		{about("a", Erased, "y"), true},
		{about("a", Crash), true},
		{about("a", Erased, "x", "z"), false},
		{about("a", Lost, "x"), false},
		{about("b", Crash), false},
	} {
		if baseline.Mark(List{c.finding}); c.finding.Known != c.known {
			t.Errorf("%s: known is %t", brief(List{c.finding}), c.finding.Known)
		}
	}
}

func TestANarrowRunLeavesTheRestOfABaseline(t *testing.T) {
	before := Baseline{}.With(List{about("a", Erased, "x"), about("b", Erased, "x")}, func(Entry) bool { return true })
	onlyA, found := func(e Entry) bool { return e.Subject == "a" }, List{about("a", Lost, "y")}
	if got, want := fmt.Sprint(before.Mended(found, onlyA)), "[a, deep: erased x]"; got != want {
		t.Errorf("mended: got %s, want %s", got, want)
	}
	if got, want := fmt.Sprint(before.With(found, onlyA).Findings), "[a, deep: lost y b, deep: erased x]"; got != want {
		t.Errorf("written: got %s, want %s", got, want)
	}
}

func TestReadBaseline(t *testing.T) {
	const sound = `{"format": 1,` + "\r\n" + `"findings": [{"subject": "a", "check": "deep", "cause": "crash"}]}`
	for text, wantError := range map[string]string{
		sound:            "",
		"\ufeff" + sound: "",
		`{"format": 2}`:  "from a newer tfdev",
		`{"name": "x"}`:  "it is not a baseline",
		`{"format": 1`:   "unexpected end",
	} {
		path := filepath.Join(t.TempDir(), "baseline.json")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		b, err := ReadBaseline(path)
		isRead := err == nil && slices.Equal(b.Findings, []Entry{{Subject: "a", Check: Deep, Cause: Crash}})
		isRefused := err != nil && strings.Contains(report.ProblemsOf(err)[0].Detail, wantError)
		if wantError == "" && !isRead || wantError != "" && !isRefused {
			t.Errorf("%q: got %v, %v", text, b, err)
		}
	}
}
