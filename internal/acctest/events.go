package acctest

import (
	"slices"

	"github.com/tfdev/tfdev/internal/report"
)

// A Status is how a test ended, in go test's word.
type Status string

// The statuses.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	Skip Status = "skip"
)

// Affected is the tests that some changes can reach. It comes before they run.
type Affected struct {
	Since string   `json:"since"`
	Tests []Choice `json:"tests"`
	// Of counts the tests that they were chosen from.
	Of int `json:"of"`
}

// A Choice is one test, with a reason that reads on from its name.
type Choice struct {
	Name    string `json:"name"`
	Package string `json:"package"`
	Why     string `json:"why"`
}

func (Affected) Type() string { return "affected" }

// Lines has one for each test, unless all are chosen for one reason.
func (a Affected) Lines() []report.Line {
	of := report.Count(a.Of, "test")
	lines := []report.Line{report.Plain.Linef("the changes since %s can reach %d of %s", a.Since, len(a.Tests), of)}
	hasOtherReason := func(c Choice) bool { return c.Why != a.Tests[0].Why }
	if len(a.Tests) == a.Of && a.Of > 1 && !slices.ContainsFunc(a.Tests, hasOtherReason) {
		return append(lines, report.Dim.Linef("  each %s", a.Tests[0].Why))
	}
	for _, c := range a.Tests {
		lines = append(lines, report.Dim.Linef("  %s %s", c.Name, c.Why))
	}
	return lines
}

// A Test is one top-level test that has ended.
type Test struct {
	Name    string  `json:"name"`
	Package string  `json:"package"`
	Status  Status  `json:"status"`
	Seconds float64 `json:"seconds"`
	// Reason is what a skipped test said.
	Reason string `json:"reason,omitempty"`
}

func (Test) Type() string { return "test" }

// Lines is the test's one line.
func (t Test) Lines() []report.Line {
	switch t.Status {
	case Pass:
		return []report.Line{report.Good.Linef("%s  %.1fs", t.Name, t.Seconds)}
	case Fail:
		return []report.Line{report.Bad.Linef("%s  %.1fs", t.Name, t.Seconds)}
	}
	return []report.Line{report.Dim.Linef("- %s  skipped  %s", t.Name, t.Reason)}
}

// A Coverage is the share of statements that one package's tests ran, if go test was asked for it.
type Coverage struct {
	Package string  `json:"package"`
	Percent float64 `json:"percent"`
}

func (Coverage) Type() string { return "coverage" }

// Lines is the package's one line.
func (c Coverage) Lines() []report.Line {
	return []report.Line{report.Plain.Linef("  coverage: %.1f%% of statements, from %s", c.Percent, c.Package)}
}

// A Summary ends every run.
type Summary struct {
	OK      bool    `json:"ok"`
	Engine  string  `json:"engine"`
	Shard   string  `json:"shard,omitempty"`
	Passed  int     `json:"passed"`
	Failed  int     `json:"failed"`
	Skipped int     `json:"skipped"`
	Seconds float64 `json:"seconds"`
}

func (Summary) Type() string { return "tests" }

// Lines is the run's last line.
func (s Summary) Lines() []report.Line {
	tone := report.Bad
	if s.OK {
		tone = report.Good
	}
	where := s.Engine
	if s.Shard != "" {
		where += " (shard " + s.Shard + ")"
	}
	return []report.Line{
		tone.Linef("%d passed, %d failed, %d skipped in %.1fs on %s", s.Passed, s.Failed, s.Skipped, s.Seconds, where),
	}
}
