package check

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// columns returns the table's: some checks need a flag.
func (o Options) columns() []finding.Check {
	return slices.DeleteFunc(slices.Clone(finding.Columns), func(c finding.Check) bool {
		compares := c == finding.Upgrade || c == finding.Behaviour
		return c == finding.Update && len(o.Updates) == 0 || compares && o.Against == ""
	})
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
	// Unknown marks a skip of a check that was due, and whose answer could not be seen.
	Unknown bool `json:"unknown,omitempty"`
	// Warning and Known mark a failure that does not fail the run. Known is one that the baseline has.
	Warning bool   `json:"warning,omitempty"`
	Known   bool   `json:"known,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Detail  string `json:"detail,omitempty"`
	// Differences go from the earlier value to the later.
	Differences []report.Attribute `json:"differences,omitempty"`
	Method      locate.Method      `json:"method,omitempty"`
	Fix         string             `json:"fix,omitempty"`

	// attributes are those that it found wrong.
	attributes []string
}

// A Row is one object's results.
type Row struct {
	Address string                    `json:"address"`
	Type    string                    `json:"type"`
	Results map[finding.Check]*Result `json:"results"`
}

// A Table is the result of the checks in one workspace.
type Table struct {
	OK bool `json:"ok"`
	// Example is set for the workspace that was made from one.
	Example   string          `json:"example,omitempty"`
	Checks    []finding.Check `json:"checks"`
	Resources []*Row          `json:"resources"`
	// Uncovered are the resource types that the workspace does not use.
	Uncovered []string     `json:"uncovered"`
	Exercised []*Exercise  `json:"exercised"`
	Findings  finding.List `json:"findings"`
	// Deep is set after a deep check.
	Deep *Explored `json:"deep,omitempty"`

	index map[string]*Row
	// otherErrors counts those that are no finding.
	otherErrors int
}

func (Table) Type() string { return "check" }

func (t *Table) add(address string) {
	if t.index == nil {
		t.index = map[string]*Row{}
	}
	if t.index[address] == nil {
		t.index[address] = &Row{address, tfconf.ParseAddress(address).Type(), map[finding.Check]*Result{}}
		t.Resources = append(t.Resources, t.index[address])
	}
}

// set fills a cell, unless it is filled: the first answer is the nearest to the cause.
func (t *Table) set(address string, check finding.Check, result Result) bool {
	row := t.index[address]
	if row == nil || row.Results[check] != nil || !slices.Contains(t.Checks, check) {
		return false
	}
	row.Results[check] = &result
	return true
}

func (t *Table) has(address string) bool { return t.index[address] != nil }

// result returns a cell, or nil if it is empty.
func (t *Table) result(address string, check finding.Check) *Result {
	if !t.has(address) {
		return nil
	}
	return t.index[address].Results[check]
}

func (t *Table) is(address string, check finding.Check, status Status) bool {
	result := t.result(address, check)
	return result != nil && result.Status == status
}

// attributesNamed lists the attributes that some cells of a row have found wrong.
func (t *Table) attributesNamed(address string, checks ...finding.Check) (names []string) {
	for _, check := range checks {
		if result := t.result(address, check); result != nil {
			names = append(names, result.attributes...)
		}
	}
	return names
}

// finish fills the empty cells, and works out OK and Uncovered. types are the resource types that were to be checked.
func (t *Table) finish(types []string) {
	slices.SortFunc(t.Resources, func(a, b *Row) int { return strings.Compare(a.Address, b.Address) })
	t.Findings.Sort()
	t.OK = t.otherErrors == 0 && !slices.ContainsFunc(t.Findings, (*finding.Finding).Fails)
	t.Uncovered = slices.Clone(types)
	for _, row := range t.Resources {
		t.Uncovered = slices.DeleteFunc(t.Uncovered, func(name string) bool { return name == row.Type })
		for _, check := range t.Checks {
			t.set(row.Address, check, Result{Status: Skipped, Unknown: true, Reason: "not reached"})
			t.markLevel(row.Address, check)
		}
	}
}

// markLevel gives a failed cell the level of its gravest finding.
func (t *Table) markLevel(address string, check finding.Check) {
	i := slices.IndexFunc(t.Findings, func(f *finding.Finding) bool {
		return f.Check == check && slices.Contains(f.Addresses, address)
	})
	if result := t.result(address, check); i >= 0 && result.Status == Failed {
		result.Warning, result.Known = t.Findings[i].Warning, t.Findings[i].Known
	}
}
