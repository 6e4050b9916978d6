package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Check is one question about a resource.
type Check string

// The checks.
const (
	// Apply gives what the plan said.
	Apply Check = "apply"
	// Plan is empty after that.
	Plan Check = "plan"
	// Import gives the same attributes.
	Import Check = "import"
	// Update is written and read back.
	Update Check = "update"
	// Destroy really removes the object.
	Destroy Check = "destroy"
	// Gone is a Read that drops the vanished object, and does not fail.
	Gone Check = "gone"
	// DeleteAgain is harmless.
	DeleteAgain Check = "delete-again"
	// Upgrade from an earlier build's state plans nothing.
	Upgrade Check = "upgrade"
)

var allChecks = []Check{Apply, Plan, Import, Update, Destroy, Gone, DeleteAgain, Upgrade}

func (o Options) checks() []Check {
	return slices.DeleteFunc(slices.Clone(allChecks), func(c Check) bool { return c == Update && o.Update == "" || c == Upgrade && o.Against == "" })
}

// A Status is how a check came out.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Result is one cell of the table.
type Result struct {
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Differences go from what should be to what is.
	Differences []report.Attribute `json:"differences,omitempty"`
	Method      locate.Method      `json:"method,omitempty"`
	Fix         string             `json:"fix,omitempty"`
	place       report.Place
}

// A Row is one object's results.
type Row struct {
	Address string            `json:"address"`
	Type    string            `json:"type"`
	Results map[Check]*Result `json:"results"`
}

// A Table is the result of the lifecycle checks.
type Table struct {
	OK        bool    `json:"ok"`
	Checks    []Check `json:"checks"`
	Resources []*Row  `json:"resources"`
	// Uncovered are the resource types that the workspace does not use.
	Uncovered []string `json:"uncovered"`

	index map[string]*Row
	// broken says that something failed that is in no cell.
	broken bool
}

func (Table) Type() string { return "check" }

func (t *Table) add(address string) {
	if t.index == nil {
		t.index = map[string]*Row{}
	}
	if t.index[address] == nil {
		t.index[address] = &Row{address, tfconf.ParseAddress(address).Type(), map[Check]*Result{}}
		t.Resources = append(t.Resources, t.index[address])
	}
}

// set fills a cell, unless it is filled: the first answer is the nearest to the cause.
func (t *Table) set(address string, check Check, result Result) bool {
	row := t.index[address]
	if row == nil || row.Results[check] != nil || !slices.Contains(t.Checks, check) {
		return false
	}
	row.Results[check] = &result
	return true
}

func (t *Table) is(address string, check Check, status Status) bool {
	row := t.index[address]
	return row != nil && row.Results[check] != nil && row.Results[check].Status == status
}

func (t *Table) finish(types []string, complete bool) {
	slices.SortFunc(t.Resources, func(a, b *Row) int { return strings.Compare(a.Address, b.Address) })
	t.OK, t.Uncovered = complete && !t.broken, append([]string{}, types...)
	for _, row := range t.Resources {
		t.Uncovered = slices.DeleteFunc(t.Uncovered, func(name string) bool { return name == row.Type })
		for _, check := range t.Checks {
			t.set(row.Address, check, Result{Status: Skipped, Reason: "not reached"})
			t.OK = t.OK && row.Results[check].Status != Failed
		}
	}
}

// Past this many rows, those that passed everything are only counted.
const mostRows = 30

func (t Table) Lines() (lines []report.Line) {
	width, counts := len("resource"), map[Status]int{}
	for _, row := range t.Resources {
		width = max(width, utf8.RuneCountInString(row.Address))
	}
	line := func(first string, cell func(Check) string) string {
		text := fmt.Sprintf("%-*s", width, first)
		for _, check := range t.Checks {
			text += fmt.Sprintf("  %-*s", max(len(Skipped), len(check)), cell(check))
		}
		return strings.TrimRight(text, " ")
	}
	lines = append(lines, report.Dim.Linef("  %s", line("resource", func(c Check) string { return string(c) })))
	// Objects that skip the same checks for the same reason share a line.
	type skip struct{ checks, reason string }
	var skips []skip
	skippers := map[skip][]string{}
	for _, row := range t.Resources {
		own, skipped := map[Status]int{}, map[string][]string{}
		for _, check := range t.Checks {
			result := row.Results[check]
			own[result.Status]++
			if counts[result.Status]++; result.Status == Skipped {
				skipped[result.Reason] = append(skipped[result.Reason], string(check))
			}
		}
		for _, reason := range slices.Sorted(maps.Keys(skipped)) {
			s := skip{strings.Join(skipped[reason], ", "), reason}
			if skippers[s] = append(skippers[s], row.Address); len(skippers[s]) == 1 {
				skips = append(skips, s)
			}
		}
		switch text := line(row.Address, func(c Check) string { return string(row.Results[c].Status) }); {
		case own[Failed] > 0:
			lines = append(lines, report.Bad.Linef("%s", text))
		case len(t.Resources) > mostRows:
		case own[Passed] == 0:
			lines = append(lines, report.Dim.Linef("- %s", text))
		default:
			lines = append(lines, report.Good.Linef("%s", text))
		}
	}
	for _, s := range skips[:min(len(skips), mostRows)] {
		who := strings.Join(skippers[s][:min(len(skippers[s]), 3)], ", ")
		if more := len(skippers[s]) - 3; more > 0 {
			who += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, report.Dim.Linef("  skipped %s for %s: %s", s.checks, who, s.reason))
	}
	if len(t.Uncovered) > 0 {
		lines = append(lines, report.Warn.Linef("the workspace does not cover %s: %s", report.Count(len(t.Uncovered), "resource type"), strings.Join(t.Uncovered, ", ")))
	}
	tone := map[bool]report.Tone{true: report.Good, false: report.Bad}[t.OK]
	return append(lines, tone.Linef("%s: %d passed, %d failed, %d skipped", report.Count(len(t.Resources), "object"), counts[Passed], counts[Failed], counts[Skipped]))
}
