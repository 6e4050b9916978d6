package status

import (
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

func TestFates(t *testing.T) {
	ours, blockless, others, kept := &tfstate.Object{}, &tfstate.Object{}, &tfstate.Object{}, &tfstate.Object{}
	survey := workspace.Survey{
		Verdicts:   ledger.Verdicts{{Object: ours}, {Object: blockless}, {Object: others}, {Object: kept, Kept: "imported"}},
		Doomed:     []*tfstate.Object{ours, blockless},
		Undeclared: []*tfstate.Object{blockless},
	}
	refusal := &report.Problem{What: "it is remote"}
	tests := []struct {
		mode    project.StateMode
		refusal error
		want    string
	}{
		{project.Fresh, nil, "destroy destroy leave keep"},
		{project.Keep, nil, "leave destroy leave keep"},
		{project.Fresh, refusal, "leave leave leave keep"},
		{project.Keep, refusal, "leave destroy leave keep"},
	}
	for _, test := range tests {
		survey.Refusal = test.refusal
		var fates []string
		for _, o := range statusOf(survey, test.mode).Objects {
			fates = append(fates, string(o.Fate))
		}
		if got := strings.Join(fates, " "); got != test.want {
			t.Errorf("%s, with the refusal %v: got %s, want %s", test.mode, test.refusal, got, test.want)
		}
	}
}
