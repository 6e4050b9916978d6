package ui

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/report"
)

// mostLines is how many changes, and how many outputs, a cycle lists.
const mostLines = 12

// history is what earlier cycles of a watch showed, and need not be said again.
type history struct {
	watching, failed bool
	outputs          map[string]string
	said             map[string]bool
}

func (u *UI) printWatching(w report.Watching) {
	u.history.watching = true
	keys := "Ctrl+C quit"
	if u.Interactive() {
		keys = "r+Enter rerun · " + keys
	}
	u.write(u.Err, u.err.bold("tfdev watch")+"  "+w.Provider+"  "+w.Engine, u.err.dim("watching "+report.Count(w.Files, "file")+" · "+keys), "")
}

func (u *UI) cause(changed []string) string {
	switch len(changed) {
	case 0:
		return "start"
	case 1:
		return u.clean(filepath.Base(changed[0]))
	}
	return fmt.Sprintf("%s +%d", u.clean(filepath.Base(changed[0])), len(changed)-1)
}

func (u *UI) printCycle(c report.Cycle) {
	u.stopProgress()
	head, margin := u.out.good("✓")+" ", "  "
	if !c.OK {
		head = u.out.bad("✗") + " "
	}
	if u.history.watching {
		head, margin = u.out.dim(clock())+" "+head+fmt.Sprintf("%-22s ", u.cause(c.Changed)), strings.Repeat(" ", 11)
	}
	if c.OK {
		head += u.out.dim(timings(c)) + "  "
		if u.history.failed {
			head += "fixed, "
		}
		head += summary(c)
	} else {
		head += u.out.bad(failure(c))
	}
	lines := slices.Concat(u.changeLines(c), u.outputLines(c))
	for _, kept := range c.Kept {
		if u.fresh("kept " + kept.String()) {
			lines = append(lines, u.out.dim("kept "+u.clean(kept.String())))
		}
	}
	if len(lines) > 2*mostLines+2 && !u.Verbose {
		lines = append(lines[:2*mostLines+2], u.out.dim("…"))
	}
	if c.Stranded > 0 {
		lines = append(lines, u.out.warn(report.StrandedLine(c.Stranded)))
	}
	for i := range lines {
		lines[i] = margin + lines[i]
	}
	u.write(u.Out, append([]string{head}, lines...)...)

	problems := slices.DeleteFunc(c.Problems, func(p *report.Problem) bool { return p.Warning && !u.fresh(p.What+p.Detail) })
	if len(problems) > 0 {
		u.write(u.Err, "")
		u.printProblems(problems, "  ")
		if c.Failed == report.Build {
			u.write(u.Err, "  "+u.err.dim(standing(c)))
		}
		u.write(u.Err, "")
	}
	u.history.failed = !c.OK
}

// fresh reports whether something has not been said yet.
func (u *UI) fresh(text string) bool {
	if u.history.said == nil {
		u.history.said = map[string]bool{}
	}
	said := u.history.said[text]
	u.history.said[text] = true
	return !said
}

func failure(c report.Cycle) string {
	switch c.Failed {
	case "":
		return "stopped"
	case report.Inspect:
		return "stopped before any change"
	}
	return string(c.Failed) + " failed"
}

// standing says what a failed build has left in place.
func standing(c report.Cycle) string {
	text := "Nothing was changed."
	if len(c.Destroyed) > 0 {
		text = "The objects above were destroyed; the next good save creates them again."
	}
	if !c.Installed.IsZero() {
		text += " The " + c.Installed.Format(time.TimeOnly) + " build is still installed."
	}
	return text
}

func timings(c report.Cycle) string {
	var parts []string
	for _, phase := range []report.Phase{report.Build, report.Reset, report.Init, report.Plan, report.Apply} {
		for _, t := range c.Phases {
			if t.Phase == phase && (t.Seconds >= 0.05 || phase == report.Apply) {
				parts = append(parts, fmt.Sprintf("%s %.1fs", phase, t.Seconds))
			}
		}
	}
	return strings.Join(parts, " · ")
}

var actions = []struct {
	action           report.Action
	symbol, did, due string
}{
	{report.Import, "←", "imported", "to import"},
	{report.Create, "+", "added", "to add"},
	{report.Update, "~", "changed", "to change"},
	{report.Replace, "-/+", "replaced", "to replace"},
	{report.ReplaceFirst, "+/-", "replaced", "to replace"},
	{report.Move, "→", "moved", "to move"},
	{report.Forget, ".", "forgotten", "to forget"},
	{report.Delete, "-", "destroyed", "to destroy"},
}

func summary(c report.Cycle) string {
	var words []string
	counts := map[string]int{}
	count := func(word string, n int) {
		if counts[word] == 0 && n > 0 {
			words = append(words, word)
		}
		counts[word] += n
	}
	count("destroyed", len(c.Destroyed))
	for _, a := range actions {
		for _, change := range c.Changes {
			if change.Action == a.action {
				count(map[bool]string{false: a.did, true: a.due}[c.PlanOnly], 1)
			}
		}
	}
	count("kept", len(c.Kept))
	for i, word := range words {
		words[i] = fmt.Sprintf("%d %s", counts[word], word)
	}
	if len(words) == 0 {
		return "no changes"
	}
	return strings.Join(words, ", ")
}

func (u *UI) changeLines(c report.Cycle) (lines []string) {
	remade := map[string]bool{}
	for _, change := range c.Changes {
		remade[change.Address] = change.Action == report.Create
	}
	var changes []report.Change
	destroyed := map[string]bool{}
	for _, address := range c.Destroyed {
		if destroyed[address] = true; !remade[address] {
			changes = append(changes, report.Change{Address: address, Action: report.Delete})
		}
	}
	// Under watch, making the same objects again is the routine, and the first line counts them.
	changes = append(changes, slices.DeleteFunc(c.Changes, func(change report.Change) bool {
		return u.history.watching && destroyed[change.Address] && remade[change.Address]
	})...)
	for i, change := range changes {
		if i == mostLines && !u.Verbose {
			return append(lines, u.out.dim(fmt.Sprintf("… and %d more", len(changes)-i)))
		}
		lines = append(lines, u.changeLine(change))
	}
	return lines
}

func (u *UI) changeLine(change report.Change) string {
	symbol := "?"
	for _, a := range actions {
		if a.action == change.Action {
			symbol = a.symbol
		}
	}
	paint := u.out.warn
	switch change.Action {
	case report.Create:
		paint = u.out.good
	case report.Delete:
		paint = u.out.bad
	}
	var details []string
	for i, a := range change.Attributes {
		if i == 3 {
			details = append(details, fmt.Sprintf("%d more", len(change.Attributes)-i))
			break
		}
		details = append(details, fmt.Sprintf("%s: %s → %s", a.Name, shorten(a.Before, 40), shorten(a.After, 40)))
	}
	text := strings.Join(details, ", ")
	if len(change.ForcedBy) > 0 {
		text += " (" + strings.Join(change.ForcedBy, ", ") + " forces replacement)"
	}
	return strings.TrimRight(paint(symbol)+" "+u.clean(change.Address+"   "+strings.TrimSpace(text)), " ")
}

func (u *UI) outputLines(c report.Cycle) (lines []string) {
	if !c.OK {
		return nil
	}
	shown := u.history.outputs
	u.history.outputs = map[string]string{}
	for _, output := range c.Outputs {
		var value bytes.Buffer
		if output.Sensitive {
			value.WriteString(report.Masked)
		} else if json.Compact(&value, output.Value) != nil {
			value.WriteString("(known after apply)")
		}
		if u.history.outputs[output.Name] = value.String(); shown[output.Name] != value.String() {
			lines = append(lines, u.clean(output.Name+" = "+shorten(value.String(), 100)))
		}
	}
	if len(lines) > mostLines && !u.Verbose {
		lines = append(lines[:mostLines], u.out.dim(fmt.Sprintf("… and %d more outputs", len(lines)-mostLines)))
	}
	return lines
}
