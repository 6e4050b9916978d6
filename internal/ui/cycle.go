package ui

import (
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
	watching, cycled, failed bool
	outputs                  map[string]string
	said                     map[string]bool
}

func (u *UI) printWatching(w report.Watching) {
	u.history.watching = true
	keys := "Ctrl+C quit"
	if u.Interactive() {
		keys = "r+Enter rerun · " + keys
	}
	title := u.err.bold("tfdev watch") + "  " + w.Provider + "  " + w.Engine
	u.write(u.Err, title, u.err.dim("watching "+report.Count(w.Files, "file")+" · "+keys), "")
}

func (u *UI) cause(changed []string) string {
	switch len(changed) {
	case 0:
		if u.history.cycled {
			return "rerun"
		}
		return "start"
	case 1:
		return u.clean(filepath.Base(changed[0]))
	}
	return fmt.Sprintf("%s +%d", u.clean(filepath.Base(changed[0])), len(changed)-1)
}

func (u *UI) printUnchanged(event report.Unchanged) {
	text := "same build, nothing to do"
	if event.Focused {
		text = "compiles; no change to the code that the workspace uses"
	}
	u.write(u.Out, u.out.dim(clock()+" · "+u.cause(event.Changed)+"  "+text))
}

func (u *UI) printCycle(c report.Cycle) {
	u.stopProgress()
	margin := "  "
	if u.history.watching {
		margin = strings.Repeat(" ", len("15:04:05 x "))
	}
	lines := []string{u.headline(c)}
	for _, line := range u.detailLines(c) {
		lines = append(lines, margin+line)
	}
	u.write(u.Out, lines...)
	u.printCycleProblems(c)
	u.history.cycled, u.history.failed = true, !c.OK
}

func (u *UI) headline(c report.Cycle) string {
	mark, result := u.out.bad("✗"), u.out.bad(failure(c))
	if c.OK {
		mark, result = u.out.good("✓"), u.out.dim(timings(c))+"  "
		if u.history.failed {
			result += "fixed, "
		}
		result += summary(c)
	}
	if u.history.watching {
		return fmt.Sprintf("%s %s %-22s %s", u.out.dim(clock()), mark, u.cause(c.Changed), result)
	}
	return mark + " " + result
}

func (u *UI) detailLines(c report.Cycle) []string {
	lines := slices.Concat(u.changeLines(c), u.outputLines(c))
	for _, kept := range c.Kept {
		text := "kept " + kept.String()
		isNew := u.history.add(text)
		if isNew {
			lines = append(lines, u.out.dim(u.clean(text)))
		}
	}
	// That is room for the changes and the outputs, each with its "and more" line.
	const most = 2 * (mostLines + 1)
	if len(lines) > most && !u.Verbose {
		lines = append(lines[:most], u.out.dim("…"))
	}
	if c.Stranded > 0 {
		lines = append(lines, u.out.warn(report.StrandedLine(c.Stranded)))
	}
	return lines
}

// printCycleProblems prints every error, and the warnings that no earlier cycle gave.
func (u *UI) printCycleProblems(c report.Cycle) {
	var problems report.Problems
	for _, p := range c.Problems {
		repeated := false
		if p.Warning {
			repeated = !u.history.add(p.What + p.Detail)
		}
		if !repeated {
			problems = append(problems, p)
		}
	}
	if len(problems) == 0 {
		return
	}
	u.write(u.Err, "")
	u.printProblems(problems, "  ")
	if c.Failed == report.Build {
		u.write(u.Err, "  "+u.err.dim(afterFailedBuild(c)))
	}
	u.write(u.Err, "")
}

// add notes that something has been said, and reports whether this is the first time.
func (h *history) add(text string) (isNew bool) {
	if h.said == nil {
		h.said = map[string]bool{}
	}
	isNew = !h.said[text]
	h.said[text] = true
	return isNew
}

func failure(c report.Cycle) string {
	switch c.Failed {
	case "":
		return "stopped"
	case report.Inspect:
		if len(c.Destroyed) > 0 {
			return "stopped"
		}
		return "stopped before any change"
	}
	return string(c.Failed) + " failed"
}

// afterFailedBuild says what a failed build has left in place.
func afterFailedBuild(c report.Cycle) string {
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
