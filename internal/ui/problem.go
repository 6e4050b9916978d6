package ui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// These keep a failure to a screenful. --verbose and --json have the rest.
const (
	mostAlike   = 5
	mostObjects = 20
)

// printProblems prints errors before warnings. Of those with the same next step, or with none, it shows the first few,
// unless they are findings. Each one is an annotation.
func (u *UI) printProblems(problems report.Problems, margin string) {
	var errs, warnings report.Problems
	for _, p := range problems {
		if p.Warning {
			warnings = append(warnings, p)
		} else {
			errs = append(errs, p)
		}
	}
	var lines []string
	countByFix, skipped := map[string]int{}, 0
	for _, p := range slices.Concat(errs, warnings) {
		if u.actions {
			u.write(u.Out, annotation(p))
		}
		countByFix[p.Fix]++
		if countByFix[p.Fix] > mostAlike && p.Kind != report.Finding && !u.Verbose {
			skipped++
			continue
		}
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, indent(margin, strings.Join(u.problemLines(p), "\n"))...)
	}
	if skipped > 0 {
		lines = append(lines, margin+u.err.dim(fmt.Sprintf("… and %d more; --verbose shows all", skipped)))
	}
	u.write(u.Err, lines...)
}

func (u *UI) problemLines(p *report.Problem) []string {
	head := u.err.bad("error: ")
	if p.Warning {
		head = u.err.warn("warning: ")
	}
	if p.File != "" {
		place := u.path(p.File)
		for _, n := range []int{p.Line, p.Column} {
			if n > 0 {
				place += fmt.Sprintf(":%d", n)
			}
		}
		head = u.err.bold(place+":") + " " + head
	}
	lines := []string{head + u.clean(p.What)}
	if p.Source != "" {
		lines = append(lines, u.sourceLines(p.Place)...)
	}
	for i, object := range p.Objects {
		if i == mostObjects && p.Kind != report.Finding && !u.Verbose {
			lines = append(lines, fmt.Sprintf("    … and %d more", len(p.Objects)-i))
			break
		}
		lines = append(lines, "    "+u.clean(object))
	}
	if p.Detail != "" {
		lines = append(lines, indent("  ", u.clean(p.Detail))...)
	}
	if p.Fix != "" {
		fix := indent("    ", u.clean(p.Fix))
		fix[0] = "  " + u.err.good("→") + strings.TrimPrefix(fix[0], "   ")
		lines = append(lines, fix...)
	}
	return lines
}

func (u *UI) sourceLines(at report.Place) []string {
	source := strings.TrimLeft(at.Source, " \t")
	number := fmt.Sprintf("  %4d │ ", at.Line)
	lines := []string{u.err.dim(number) + shorten(strings.ReplaceAll(u.clean(source), "\t", " "), 160)}
	// Go counts columns in bytes, and HCL in characters.
	if column := at.Column - 1 - (len(at.Source) - len(source)); column >= 0 && column <= min(len(source), 160) {
		if filepath.Ext(at.File) == ".go" {
			column = len([]rune(source[:column]))
		}
		lines = append(lines, u.err.dim("       │ ")+strings.Repeat(" ", column)+u.err.bad("^"))
	}
	return lines
}
