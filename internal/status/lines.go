package status

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// mostOfAKind keeps the objects of one fate to part of a screen. --json has them all.
const mostOfAKind = 20

func (s Status) Lines() []report.Line {
	lines := append([]report.Line{s.headline()}, s.objectLines()...)
	if s.Remote {
		lines = append(lines, report.Dim.Linef("  The state is remote or encrypted, so this is as of tfdev's last run."))
	}
	return append(lines, s.strandedLines()...)
}

func (s Status) headline() report.Line {
	switch destroyed := len(s.withFate(Destroyed)); {
	case s.Refused != "":
		return report.Warn.Linef("the next save is refused: %s", s.Refused)
	case len(s.Objects) == 0:
		return report.Plain.Linef("%s holds no objects", s.Workspace)
	default:
		all := report.Count(len(s.Objects), "object")
		return report.Plain.Linef("the next rebuild destroys %d of %s in %s", destroyed, all, s.Workspace)
	}
}

func (s Status) withFate(fate Fate) (objects []Object) {
	for _, o := range s.Objects {
		if o.Fate == fate {
			objects = append(objects, o)
		}
	}
	return objects
}

// widestName is how far the reasons are pushed right to line up.
const widestName = 72

func (s Status) objectLines() (lines []report.Line) {
	width := 0
	for _, o := range s.Objects {
		width = min(widestName, max(width, utf8.RuneCountInString(tfstate.WithID(o.Address, o.ID))))
	}
	for _, fate := range []Fate{Destroyed, Left, Kept} {
		objects := s.withFate(fate)
		for _, o := range objects[:min(len(objects), mostOfAKind)] {
			why := o.Why
			if fate == Kept && o.Origin == ledger.Created {
				why = "created by tfdev; " + why
			}
			lines = append(lines, report.Plain.Linef("  %-7s  %-*s  %s", fate, width, tfstate.WithID(o.Address, o.ID), why))
		}
		if more := len(objects) - mostOfAKind; more > 0 {
			lines = append(lines, report.Dim.Linef("  %-7s  … and %d more; --json lists all", fate, more))
		}
	}
	return lines
}

func (s Status) strandedLines() (lines []report.Line) {
	count := report.Count(len(s.Stranded), "object")
	switch {
	case s.Dismissed:
		lines = append(lines, report.Good.Linef("dismissed %s that may be stranded", count))
	case len(s.Stranded) > 0:
		lines = append(lines, report.Warn.Linef("%s may exist that no state holds", count))
	}
	for _, stray := range s.Stranded {
		name := ledger.Stray{Address: stray.Address, ID: stray.ID}.String()
		lines = append(lines, report.Plain.Linef("  %s  %s: %s", stray.Time.Local().Format(time.DateTime), name, stray.Why))
	}
	if len(s.Stranded) > 0 && !s.Dismissed {
		for line := range strings.SplitSeq(workspace.StrayFix, "\n") {
			lines = append(lines, report.Dim.Linef("  %s", line))
		}
	}
	return lines
}
