package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/report"
)

// Past this many rows, those with no failure are only counted.
const mostRows = 30

func (t Table) Lines() (lines []report.Line) {
	if t.Example != "" {
		lines = append(lines, report.Plain.Linef("%s:", t.Example))
	}
	lines = slices.Concat(lines, t.gridLines(), t.skipLines())
	for _, e := range t.Exercised {
		lines = append(lines, e.lines()...)
	}
	if len(t.Uncovered) > 0 {
		count := report.Count(len(t.Uncovered), "resource type")
		lines = append(lines, report.Warn.Linef("the workspace does not cover %s: %s", count, outermost(t.Uncovered)))
	}
	if t.Deep != nil {
		lines = append(lines, t.Deep.line(t.Exercised))
	}
	tone := report.Bad
	if t.OK {
		tone = report.Good
	}
	return append(lines, tone.Linef("%s", t.summary()))
}

// summary counts the cells, and then the errors and warnings that are in none.
func (t Table) summary() string {
	counts := countWords(t.Resources...)
	text := fmt.Sprintf("%s: %d passed, %d failed, %d skipped",
		report.Count(len(t.Resources), "object"), counts[string(Passed)], counts[string(Failed)], counts[string(Skipped)])
	for _, word := range []string{unknownWord, warningWord, knownWord} {
		if counts[word] > 0 {
			text += fmt.Sprintf(", %d %s", counts[word], word)
		}
	}
	errs, warnings := t.otherErrors, 0
	for _, f := range t.Findings {
		switch {
		case slices.Contains(t.Checks, f.Check):
		case f.Fails():
			errs++
		default:
			warnings++
		}
	}
	if errs > 0 {
		text += "; " + report.Count(errs, "other error")
	}
	if warnings > 0 {
		text += "; " + report.Count(warnings, "other warning")
	}
	return text
}

// These stand in the table for a status with a mark.
const (
	unknownWord = "unknown"
	warningWord = "warned"
	knownWord   = "known"
)

func (r *Result) word() string {
	switch {
	case r.Unknown:
		return unknownWord
	case r.Known:
		return knownWord
	case r.Warning:
		return warningWord
	}
	return string(r.Status)
}

func countWords(rows ...*Row) map[string]int {
	counts := map[string]int{}
	for _, row := range rows {
		for _, result := range row.Results {
			counts[result.word()]++
		}
	}
	return counts
}

func (t Table) gridLines() []report.Line {
	width := len("resource")
	for _, row := range t.Resources {
		width = max(width, utf8.RuneCountInString(row.Address))
	}
	aligned := func(first string, cell func(finding.Check) string) string {
		text := fmt.Sprintf("%-*s", width, first)
		for _, check := range t.Checks {
			text += fmt.Sprintf("  %-*s", max(len(Skipped), len(check)), cell(check))
		}
		return strings.TrimRight(text, " ")
	}
	heading := aligned("resource", func(c finding.Check) string { return string(c) })
	lines := []report.Line{report.Dim.Linef("  %s", heading)}
	for _, row := range t.Resources {
		text := aligned(row.Address, func(c finding.Check) string { return row.Results[c].word() })
		switch counts := countWords(row); {
		case counts[string(Failed)] > 0:
			lines = append(lines, report.Bad.Linef("%s", text))
		case counts[warningWord]+counts[knownWord] > 0:
			lines = append(lines, report.Warn.Linef("%s", text))
		case len(t.Resources) > mostRows:
		case counts[unknownWord] > 0:
			lines = append(lines, report.Plain.Linef("? %s", text))
		case counts[string(Passed)] == 0:
			lines = append(lines, report.Dim.Linef("- %s", text))
		default:
			lines = append(lines, report.Good.Linef("%s", text))
		}
	}
	return lines
}

// skipLines gives the reasons for the skips. Objects that skip the same checks for the same reason share a line.
func (t Table) skipLines() (lines []report.Line) {
	type skip struct{ word, checks, reason string }
	var skips []skip
	addresses := map[skip][]string{}
	for _, row := range t.Resources {
		checksByReason, words := map[string][]string{}, map[string]string{}
		for _, check := range t.Checks {
			if result := row.Results[check]; result.Status == Skipped {
				checksByReason[result.Reason] = append(checksByReason[result.Reason], string(check))
				words[result.Reason] = result.word()
			}
		}
		for _, reason := range slices.Sorted(maps.Keys(checksByReason)) {
			s := skip{words[reason], strings.Join(checksByReason[reason], ", "), reason}
			if addresses[s] == nil {
				skips = append(skips, s)
			}
			addresses[s] = append(addresses[s], row.Address)
		}
	}
	for _, s := range skips {
		lines = append(lines, report.Dim.Linef("  %s %s for %s: %s", s.word, s.checks, firstFew(addresses[s]), s.reason))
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
