// Package finding describes a bug that check has found: its cause, its evidence and its fix.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
)

// A Check is one question about a resource.
type Check string

// The checks that are columns of the table.
const (
	// Apply gives what the plan said.
	Apply Check = "apply"
	// Plan is empty after that.
	Plan Check = "plan"
	// Import gives the same attributes.
	Import Check = "import"
	// Refresh puts a wrong state right, and empties nothing.
	Refresh Check = "refresh"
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
	// Behaviour is an earlier build's, for the same inputs.
	Behaviour Check = "behaviour"
)

// The checks that only give findings.
const (
	// Secrets are marked, and stay out of the log.
	Secrets Check = "secrets"
	// Deep tries other values than the author's.
	Deep Check = "deep"
	// Examples are valid.
	Examples Check = "examples"
)

// Columns lists the table's checks in their order.
var Columns = []Check{Apply, Plan, Import, Refresh, Update, Destroy, Gone, DeleteAgain, Upgrade, Behaviour}

// Checks lists them all.
var Checks = append(slices.Clone(Columns), Secrets, Deep, Examples)

// A Finding is one cause in one type.
type Finding struct {
	// Subject is a type, "data.TYPE", "provider", or an example's name.
	Subject string `json:"subject"`
	// Addresses are the workspace's objects that show it, or that were copied to show it.
	Addresses []string `json:"addresses"`
	Check     Check    `json:"check"`
	Cause     Cause    `json:"cause"`
	Warning   bool     `json:"warning"`
	// Known says that the baseline has it or, with AlsoAt, that the build at that ref has.
	Known    bool          `json:"known"`
	AlsoAt   string        `json:"also_at,omitempty"`
	Reason   string        `json:"reason"`
	Evidence []Evidence    `json:"evidence"`
	Detail   string        `json:"detail,omitempty"`
	Method   locate.Method `json:"method,omitempty"`
	Fix      string        `json:"fix,omitempty"`
	// JustAccepted says that this run adds it to the baseline, so its author has yet to read it.
	JustAccepted bool `json:"-"`
	// Setting is YAML for tfdev.yaml that settles it, if the code is as it should be.
	Setting string `json:"setting,omitempty"`
	// Folder is a workspace that shows it, and Replay the commands that run that.
	Folder string   `json:"folder,omitempty"`
	Replay []string `json:"-"`
	report.Place
}

// Evidence is what was seen of one attribute.
type Evidence struct {
	// Attribute has no indexes or keys, so it is the same from run to run.
	Attribute string `json:"attribute"`
	// At is the whole path, if that says more.
	At     string  `json:"at,omitempty"`
	Values []Value `json:"values"`
}

// A Value is worded for display, and masked if it is secret. Its label says where it comes from.
type Value struct {
	Label string `json:"label"`
	Text  string `json:"value"`
}

func (e Evidence) String() string {
	var values []string
	for _, v := range e.Values {
		values = append(values, strings.TrimSpace(v.Label+" "+v.Text))
	}
	return strings.TrimPrefix(strings.TrimSuffix(cmp.Or(e.At, e.Attribute)+": "+strings.Join(values, ", "), ": "), ": ")
}

// Attributes lists those that the evidence is about.
func (f *Finding) Attributes() (names []string) {
	for _, e := range f.Evidence {
		if !slices.Contains(names, e.Attribute) {
			names = append(names, e.Attribute)
		}
	}
	return names
}

// Fails reports whether the finding fails the run.
func (f *Finding) Fails() bool { return !f.Warning && !f.Known }

// Problem words the finding.
func (f *Finding) Problem() *report.Problem {
	about := f.Subject
	if len(f.Addresses) > 0 && f.Check != Deep {
		about = f.Addresses[0]
	}
	p := &report.Problem{
		Kind:    report.Finding,
		Warning: !f.Fails(),
		What:    fmt.Sprintf("%s, %s: %s", about, f.Check, f.Reason),
		Place:   f.Place,
	}
	if f.Known && !f.JustAccepted {
		where := "in the baseline"
		if f.AlsoAt != "" {
			where = "also at " + f.AlsoAt
		}
		p.What += " (" + where + ")"
		p.Source = ""
		return p
	}
	for _, e := range f.Evidence {
		p.Objects = append(p.Objects, e.String())
	}
	if len(f.Addresses) > 1 && f.Check != Deep {
		p.Objects = append(p.Objects, "the same for "+strings.Join(f.Addresses[1:], ", "))
	}
	p.Detail, p.Fix = f.Detail, f.Fix
	if f.Method != "" {
		p.Fix = strings.TrimSpace("Look at " + string(f.Method) + ". " + f.Fix)
	}
	if f.Setting != "" {
		p.Fix += "\n" + f.Setting
	}
	if len(f.Replay) > 0 {
		p.Fix += "\nTo see it:\n  " + strings.Join(f.Replay, "\n  ")
	}
	return p
}

// A List is the findings of a run.
type List []*Finding

// Add adds a finding, or its evidence to one with the same cause.
func (l *List) Add(f *Finding) {
	i := slices.IndexFunc(*l, f.hasSameCause)
	if i < 0 {
		*l = append(*l, f)
		return
	}
	first := (*l)[i]
	for _, address := range f.Addresses {
		if !slices.Contains(first.Addresses, address) {
			first.Addresses = append(first.Addresses, address)
		}
	}
	known := first.Attributes()
	for _, e := range f.Evidence {
		if !slices.Contains(known, e.Attribute) {
			first.Evidence = append(first.Evidence, e)
		}
	}
}

func (f *Finding) hasSameCause(other *Finding) bool {
	sameKind := f.Subject == other.Subject && f.Check == other.Check && f.Cause == other.Cause
	sameWords := f.Reason == other.Reason && f.Setting == other.Setting
	return sameKind && sameWords && f.Place == other.Place && f.Warning == other.Warning
}

// Names reports whether a finding about a subject has evidence about an attribute.
func (l List) Names(subject, attribute string) bool {
	return slices.ContainsFunc(l, func(f *Finding) bool {
		return f.Subject == subject && f.Check != Secrets && slices.Contains(f.Attributes(), attribute)
	})
}

// Sort puts those that fail the run first, and the gravest first among equals.
func (l List) Sort() {
	level := func(f *Finding) int { return slices.Index([]bool{f.Fails(), !f.Known, true}, true) }
	slices.SortStableFunc(l, func(a, b *Finding) int {
		return cmp.Or(level(a)-level(b), a.Cause.rank()-b.Cause.rank(), strings.Compare(a.Subject, b.Subject))
	})
}

// Problems words them all.
func (l List) Problems() (problems report.Problems) {
	for _, f := range l {
		problems = append(problems, f.Problem())
	}
	return problems
}

// Setting returns an entry of check.resources, ready to paste, after the words that say when to use it.
func Setting(when, match, key, value string) string {
	const form = "%s, put this in tfdev.yaml:\n  check:\n    resources:\n      - match: %s\n        %s: %s"
	return fmt.Sprintf(form, when, match, key, value)
}

// IgnoreSetting is the Setting for attributes that the API never returns.
func IgnoreSetting(match string, attributes []string) string {
	return Setting("If the API never returns it", match, "ignore", "["+strings.Join(attributes, ", ")+"]")
}
