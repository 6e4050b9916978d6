// Package doctor finds out why a provider does not load.
package doctor

import (
	"fmt"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// A Status is how one check came out.
type Status string

// The statuses. Only a fault makes the exit code 1.
const (
	Pass  Status = "pass"
	Skip  Status = "skip"
	Doubt Status = "warning"
	Fault Status = "fault"
)

// A Subject is what a check is about.
type Subject string

// A Finding is one line of the doctor's answer.
type Finding struct {
	Check  Subject `json:"check"`
	Status Status  `json:"status"`
	Text   string  `json:"text"`
	Detail string  `json:"detail,omitempty"`
	Fix    string  `json:"fix,omitempty"`
}

func (Finding) Type() string { return "finding" }

var tones = map[Status]report.Tone{Pass: report.Good, Doubt: report.Warn, Fault: report.Bad}

func (f Finding) Lines() []report.Line {
	head := tones[f.Status].Linef("%-10s %s", f.Check, f.Text)
	if f.Status == Skip {
		head = report.Dim.Linef("- %s", head.Text)
	}
	lines := []report.Line{head}
	for line := range strings.Lines(f.Detail) {
		lines = append(lines, report.Plain.Linef("%13s%s", "", line))
	}
	mark := "→ "
	for line := range strings.Lines(f.Fix) {
		lines = append(lines, report.Plain.Linef("%13s%s%s", "", mark, line))
		mark = "  "
	}
	return lines
}

// A checklist reports findings, and counts the faults.
type checklist struct {
	reporter report.Reporter
	faults   int
}

func (c *checklist) say(f Finding) {
	if f.Status == Fault {
		c.faults++
	}
	c.reporter.Report(f)
}

func (c *checklist) note(check Subject, status Status, format string, args ...any) {
	c.say(Finding{Check: check, Status: status, Text: fmt.Sprintf(format, args...)})
}

func (c *checklist) fault(check Subject, text, fix string) {
	c.say(Finding{Check: check, Status: Fault, Text: text, Fix: fix})
}

// failed reports an error's first few problems as faults, and whether there were any.
func (c *checklist) failed(check Subject, err error) bool {
	problems := report.ProblemsOf(err)
	for _, p := range problems[:min(len(problems), 5)] {
		text := p.Error()
		if p.File != "" && p.Line == 0 {
			text = p.File + ": " + text
		}
		c.say(Finding{Check: check, Status: Fault, Text: text, Detail: p.Detail, Fix: p.Fix})
	}
	return len(problems) > 0
}

func (c *checklist) verdict() error {
	if c.faults > 0 {
		return report.ErrReported
	}
	return nil
}
