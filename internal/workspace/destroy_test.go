package workspace

import (
	"testing"

	"github.com/tfdev/tfdev/internal/report"
)

func TestTheOldBuildsProblemsKeepTheirLine(t *testing.T) {
	panicked := &report.Problem{What: "panicked in Delete", Place: report.Place{File: "a.go", Line: 7, Source: "edited"}}
	refused := &report.Problem{What: "refused"}
	got := inOldBuild(report.Problems{panicked, refused}, report.Problems{refused})
	if got.Error() != "a.go:7: with the old build: panicked in Delete" || got[0].Source != "" {
		t.Errorf("got %v, quoting %q", got, got[0].Source)
	}
}
