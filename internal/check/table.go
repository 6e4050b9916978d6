package check

import (
	"slices"
	"strings"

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

// checks returns the table's columns: some checks need a flag.
func (o Options) checks() []Check {
	return slices.DeleteFunc(slices.Clone(allChecks), func(c Check) bool {
		return c == Update && o.Update == "" || c == Upgrade && o.Against == ""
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

func (t *Table) has(address string) bool { return t.index[address] != nil }

// result returns a cell, or nil if it is empty.
func (t *Table) result(address string, check Check) *Result {
	if !t.has(address) {
		return nil
	}
	return t.index[address].Results[check]
}

func (t *Table) is(address string, check Check, status Status) bool {
	result := t.result(address, check)
	return result != nil && result.Status == status
}

// attributesNamed lists the attributes that a cell has found wrong.
func (t *Table) attributesNamed(address string, check Check) (names []string) {
	if result := t.result(address, check); result != nil {
		for _, d := range result.Differences {
			names = append(names, d.Name)
		}
	}
	return names
}

// finish fills the empty cells, and works out OK and Uncovered. types are all of the provider's resource types.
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
