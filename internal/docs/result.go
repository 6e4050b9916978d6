package docs

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// A Result is what tfdev docs did, or under Check or DryRun would do. Paths are from the provider's root.
type Result struct {
	OK      bool     `json:"ok"`
	Check   bool     `json:"check"`
	DryRun  bool     `json:"dry_run"`
	Pages   int      `json:"pages"`
	Written []string `json:"written"`
	Removed []string `json:"removed"`
	Kept    []Kept   `json:"kept"`
	// Changes has an entry for each of Written and Removed.
	Changes []Change `json:"changes,omitempty"`
	// Backup is the folder with the old text of the pages that lost lines.
	Backup   string   `json:"backup,omitempty"`
	Examples Examples `json:"examples"`

	breaksRules, verbose bool
}

// emptyResult has lists that are empty, not nil, so that JSON shows them as [].
func emptyResult() Result { return Result{Written: []string{}, Removed: []string{}, Kept: []Kept{}} }

// Kept is a page that was left as it is, or an example that was not validated.
type Kept struct {
	Path string `json:"path"`
	Why  Reason `json:"why"`
}

// A Reason is why.
type Reason string

const (
	byHand      Reason = "written by hand"
	notReported Reason = "this engine does not report what it describes"
)

// Without --verbose, --check shows this many diffs, and each cut to so many lines. The examples' limit is the same.
const (
	maxListed    = 10
	maxDiffLines = 20
)

func (Result) Type() string { return "docs" }

func (r Result) upToDate() bool { return len(r.Written)+len(r.Removed) == 0 }

// Lines names each page that changed, those that were kept, and the examples that were passed over.
func (r Result) Lines() []report.Line {
	return slices.Concat(r.pageLines(), r.exampleLines(), r.lossLines(), []report.Line{r.verdict()})
}

func (r Result) pageLines() (lines []report.Line) {
	written, removed := "wrote  ", "removed"
	if r.Check || r.DryRun {
		written, removed = "stale  ", "unused "
	}
	for i, change := range r.Changes {
		verb := written
		if slices.Contains(r.Removed, change.Path) {
			verb = removed
		}
		lines = append(lines, report.Plain.Linef("  %s %s (+%d -%d)", verb, change.Path, change.Added, change.Removed))
		if showsAll := r.DryRun || r.verbose; showsAll || i < maxListed {
			lines = append(lines, diffLines(change.Diff, showsAll)...)
		}
	}
	for _, kept := range r.Kept {
		lines = append(lines, report.Dim.Linef("  kept    %s (%s)", kept.Path, kept.Why))
	}
	return lines
}

func diffLines(diff string, whole bool) (lines []report.Line) {
	for line := range strings.Lines(diff) {
		lines = append(lines, report.Dim.Linef("    %s", strings.TrimSuffix(line, "\n")))
	}
	if whole || len(lines) <= maxDiffLines {
		return lines
	}
	rest := report.Count(len(lines)-maxDiffLines, "more line")
	return append(lines[:maxDiffLines], report.Dim.Linef("    and %s; `tfdev docs --dry-run` shows all", rest))
}

func (r Result) exampleLines() (lines []report.Line) {
	e := r.Examples
	for i, passed := range e.PassedOver {
		if i == maxListed && !r.verbose {
			lines = append(lines, report.Dim.Linef("  and %d more; --verbose lists them", len(e.PassedOver)-i))
			break
		}
		lines = append(lines, report.Dim.Linef("  skipped %s (%s)", passed.Path, passed.Why))
	}
	validated := report.Count(e.Valid+len(e.Invalid), "example")
	switch {
	case len(e.Invalid) > 0 && r.Check:
		lines = append(lines, report.Bad.Linef("%d of %s not valid", len(e.Invalid), validated))
	case len(e.Invalid) > 0:
		lines = append(lines, report.Warn.Linef("%d of %s not valid", len(e.Invalid), validated))
	case e.Valid > 0:
		lines = append(lines, report.Good.Linef("%s valid", validated))
	}
	return lines
}

// lossLines counts the lines that went, among which may be some that were written by hand.
func (r Result) lossLines() []report.Line {
	removed := 0
	for _, change := range r.Changes {
		removed += change.Removed
	}
	switch count := report.Count(removed, "line"); {
	case removed == 0 || r.Check:
		return nil
	case r.DryRun:
		return []report.Line{report.Warn.Linef("%s would be removed; move any that you wrote into templates/", count)}
	default:
		return []report.Line{report.Warn.Linef("%s removed; the old pages are in %s", count, r.Backup)}
	}
}

func (r Result) verdict() report.Line {
	changed := report.Count(len(r.Written)+len(r.Removed), "page")
	switch {
	case r.Check && !r.upToDate():
		return report.Bad.Linef("%s out of date; run `tfdev docs`", changed)
	case r.breaksRules:
		return report.Bad.Linef("the pages break the registries' rules")
	case r.upToDate():
		return report.Good.Linef("%s up to date", report.Count(r.Pages, "page"))
	case r.DryRun:
		return report.Dim.Linef("%s would change, of %d; nothing was written", changed, r.Pages)
	}
	return report.Good.Linef("%s changed, of %d", changed, r.Pages)
}
