package ui

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// These keep a failure to a screenful. --verbose and --json have the rest.
const (
	mostPlaced  = 5
	mostObjects = 20
)

// printProblems prints errors before warnings. Those with a next step are
// tfdev's own and are all shown; of the others, the first few.
func (u *UI) printProblems(problems report.Problems, margin string) {
	problems = slices.Clone(problems)
	slices.SortStableFunc(problems, func(a, b *report.Problem) int {
		return cmp.Compare(map[bool]int{true: 1}[a.Warning], map[bool]int{true: 1}[b.Warning])
	})
	var lines []string
	shown, skipped := map[string]int{}, 0
	for _, p := range problems {
		if shown[p.Fix]++; shown[p.Fix] > mostPlaced && !u.Verbose {
			skipped++
			continue
		}
		if u.actions {
			u.write(u.Out, annotation(p))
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
		if i == mostObjects && !u.Verbose {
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
		lines = append(append(lines, "  "+u.err.good("→")+fix[0][3:]), fix[1:]...)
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

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// annotation is the workflow command that shows a problem on a run's page and in a pull request.
func annotation(p *report.Problem) string {
	command := "::error"
	if p.Warning {
		command = "::warning"
	}
	if file, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), p.File); err == nil && p.File != "" {
		command += " file=" + escapeProperty.Replace(filepath.ToSlash(file))
		if p.Line > 0 {
			command += fmt.Sprintf(",line=%d", p.Line)
		}
	}
	parts := slices.DeleteFunc(slices.Concat([]string{p.What}, p.Objects, []string{p.Detail, p.Fix}), func(s string) bool { return s == "" })
	return command + "::" + escapeMessage.Replace(strings.Join(parts, "\n"))
}
