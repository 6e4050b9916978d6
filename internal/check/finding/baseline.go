package finding

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// A Baseline is the findings that an author has accepted for now. It holds no value, address or line,
// so it has no secret in it, and outlasts edits to the code and the workspace.
type Baseline struct {
	Format   int     `json:"format"`
	Findings []Entry `json:"findings"`
}

const (
	baselineFormat  = 1
	largestBaseline = 64 << 20
)

// An Entry is one cause, at one attribute if it has any.
type Entry struct {
	Subject   string `json:"subject"`
	Check     Check  `json:"check"`
	Cause     Cause  `json:"cause"`
	Attribute string `json:"attribute,omitempty"`
}

func (e Entry) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s, %s: %s %s", e.Subject, e.Check, e.Cause, e.Attribute), " ")
}

func (f *Finding) entries() (entries []Entry) {
	for _, attribute := range f.Attributes() {
		entries = append(entries, Entry{f.Subject, f.Check, f.Cause, attribute})
	}
	if len(entries) == 0 {
		return []Entry{{Subject: f.Subject, Check: f.Check, Cause: f.Cause}}
	}
	return entries
}

func (l List) entries() (entries []Entry) {
	for _, f := range l {
		entries = append(entries, f.entries()...)
	}
	return entries
}

// ReadBaseline reads a file that Write wrote.
func ReadBaseline(path string) (b Baseline, _ error) {
	text, err := textfile.Read(path, largestBaseline)
	if err == nil {
		err = json.Unmarshal(text, &b)
	}
	problem := &report.Problem{
		What: "cannot read the baseline " + path,
		Fix:  "Write one with: tfdev check --write-baseline FILE",
	}
	switch {
	case err != nil:
		problem.Detail = err.Error()
	case b.Format > baselineFormat:
		problem.Detail, problem.Fix = fmt.Sprintf("It has format %d, from a newer tfdev.", b.Format), "Upgrade tfdev."
	case b.Format < 1:
		problem.Detail = "It has no format number, so it is not a baseline."
	default:
		return b, nil
	}
	return b, problem
}

// ReadBaselineIfAny is ReadBaseline for a file that is about to be written, and may not exist yet.
func ReadBaselineIfAny(path string) (Baseline, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return Baseline{}, nil
	}
	b, err := ReadBaseline(path)
	if problem, ok := errors.AsType[*report.Problem](err); ok {
		problem.Fix = "Remove the file if it is to be replaced, or name another."
	}
	return b, err
}

// Mark marks the findings that the baseline has in full.
func (b Baseline) Mark(findings List) {
	isNew := func(e Entry) bool { return !slices.Contains(b.Findings, e) }
	for _, f := range findings {
		f.Known = f.AlsoAt != "" || !slices.ContainsFunc(f.entries(), isNew)
	}
}

// MarkAlsoAt marks the findings that the build at a ref has too, in full. A fault in one attribute counts as the same
// whatever its cause, as the two SDKs show it differently.
func (l List) MarkAlsoAt(ref string, earlier List) {
	known := earlier.entries()
	isNew := func(e Entry) bool {
		return !slices.ContainsFunc(known, func(other Entry) bool {
			if e.Attribute != "" {
				other.Cause = e.Cause
			}
			return e == other
		})
	}
	for _, f := range l {
		if !slices.ContainsFunc(f.entries(), isNew) {
			f.AlsoAt = ref
		}
	}
}

// Mended lists the entries that a run looked for, and did not find.
func (b Baseline) Mended(findings List, lookedFor func(Entry) bool) []Entry {
	found := findings.entries()
	return slices.DeleteFunc(slices.Clone(b.Findings), func(e Entry) bool {
		return !lookedFor(e) || slices.Contains(found, e)
	})
}

// With returns the baseline after a run. Entries that the run did not look for stay.
func (b Baseline) With(findings List, lookedFor func(Entry) bool) Baseline {
	entries := append(findings.entries(), slices.DeleteFunc(slices.Clone(b.Findings), lookedFor)...)
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.String(), b.String()) })
	return Baseline{Format: baselineFormat, Findings: append([]Entry{}, slices.Compact(entries)...)}
}

// Write replaces the file in one step.
func (b Baseline) Write(path string) error {
	text, err := json.MarshalIndent(b, "", "  ")
	if err != nil {
		return err
	}
	if err := private.Write(path, append(text, '\n')); err != nil {
		return &report.Problem{What: "cannot write the baseline " + path, Detail: err.Error()}
	}
	return os.Chmod(path, 0o644) // It is for the repository.
}
