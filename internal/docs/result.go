package docs

import "github.com/tfdev/tfdev/internal/report"

// A Result is what tfdev docs did, or under Check would do. Paths are from the provider's root.
type Result struct {
	OK      bool     `json:"ok"`
	Check   bool     `json:"check"`
	Pages   int      `json:"pages"`
	Written []string `json:"written"`
	Removed []string `json:"removed"`
	Kept    []Kept   `json:"kept"`
}

// Kept is a page that was left as it is.
type Kept struct {
	Path string `json:"path"`
	Why  Reason `json:"why"`
}

// A Reason is why a page was kept.
type Reason string

const (
	byHand      Reason = "written by hand"
	notReported Reason = "this engine does not report what it describes"
)

func (Result) Type() string { return "docs" }

func (r Result) upToDate() bool { return len(r.Written)+len(r.Removed) == 0 }

// Lines names each page that changed, and those that were kept.
func (r Result) Lines() (lines []report.Line) {
	written, removed := "wrote  ", "removed"
	if r.Check {
		written, removed = "stale  ", "unused "
	}
	for _, path := range r.Written {
		lines = append(lines, report.Plain.Linef("  %s %s", written, path))
	}
	for _, path := range r.Removed {
		lines = append(lines, report.Plain.Linef("  %s %s", removed, path))
	}
	for _, kept := range r.Kept {
		lines = append(lines, report.Dim.Linef("  kept    %s (%s)", kept.Path, kept.Why))
	}
	changed := report.Count(len(r.Written)+len(r.Removed), "page")
	switch {
	case r.Check && !r.upToDate():
		return append(lines, report.Bad.Linef("%s out of date; run `tfdev docs`", changed))
	case !r.OK:
		return append(lines, report.Bad.Linef("the pages break the registries' rules"))
	case r.upToDate():
		return append(lines, report.Good.Linef("%s up to date", report.Count(r.Pages, "page")))
	}
	return append(lines, report.Good.Linef("%s changed, of %d", changed, r.Pages))
}
