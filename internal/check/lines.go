package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfdev/tfdev/internal/report"
)

// Past this many rows, those with no failure are only counted.
const mostRows = 30

func (t Table) Lines() []report.Line {
	lines := slices.Concat(t.gridLines(), t.skipLines())
	if len(t.Uncovered) > 0 {
		count, names := report.Count(len(t.Uncovered), "resource type"), strings.Join(t.Uncovered, ", ")
		lines = append(lines, report.Warn.Linef("the workspace does not cover %s: %s", count, names))
	}
	tone := report.Bad
	if t.OK {
		tone = report.Good
	}
	objects, counts := report.Count(len(t.Resources), "object"), countStatuses(t.Resources...)
	const summary = "%s: %d passed, %d failed, %d skipped"
	return append(lines, tone.Linef(summary, objects, counts[Passed], counts[Failed], counts[Skipped]))
}

func countStatuses(rows ...*Row) map[Status]int {
	counts := map[Status]int{}
	for _, row := range rows {
		for _, result := range row.Results {
			counts[result.Status]++
		}
	}
	return counts
}

func (t Table) gridLines() []report.Line {
	width := len("resource")
	for _, row := range t.Resources {
		width = max(width, utf8.RuneCountInString(row.Address))
	}
	aligned := func(first string, cell func(Check) string) string {
		text := fmt.Sprintf("%-*s", width, first)
		for _, check := range t.Checks {
			text += fmt.Sprintf("  %-*s", max(len(Skipped), len(check)), cell(check))
		}
		return strings.TrimRight(text, " ")
	}
	heading := aligned("resource", func(c Check) string { return string(c) })
	lines := []report.Line{report.Dim.Linef("  %s", heading)}
	for _, row := range t.Resources {
		text := aligned(row.Address, func(c Check) string { return string(row.Results[c].Status) })
		switch counts := countStatuses(row); {
		case counts[Failed] > 0:
			lines = append(lines, report.Bad.Linef("%s", text))
		case len(t.Resources) > mostRows:
		case counts[Passed] == 0:
			lines = append(lines, report.Dim.Linef("- %s", text))
		default:
			lines = append(lines, report.Good.Linef("%s", text))
		}
	}
	return lines
}

// skipLines gives the reasons for the skips. Objects that skip the same checks for the same reason share a line.
func (t Table) skipLines() (lines []report.Line) {
	type skip struct{ checks, reason string }
	var skips []skip
	addresses := map[skip][]string{}
	for _, row := range t.Resources {
		checksByReason := map[string][]string{}
		for _, check := range t.Checks {
			if result := row.Results[check]; result.Status == Skipped {
				checksByReason[result.Reason] = append(checksByReason[result.Reason], string(check))
			}
		}
		for _, reason := range slices.Sorted(maps.Keys(checksByReason)) {
			s := skip{strings.Join(checksByReason[reason], ", "), reason}
			if addresses[s] == nil {
				skips = append(skips, s)
			}
			addresses[s] = append(addresses[s], row.Address)
		}
	}
	for _, s := range skips[:min(len(skips), mostRows)] {
		lines = append(lines, report.Dim.Linef("  skipped %s for %s: %s", s.checks, firstFew(addresses[s]), s.reason))
	}
	return lines
}

func firstFew(addresses []string) string {
	const most = 3
	if len(addresses) <= most {
		return strings.Join(addresses, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(addresses[:most], ", "), len(addresses)-most)
}
