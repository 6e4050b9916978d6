package lab

import (
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Outcome starts that of a write to one of the workspace's objects, or to a copy of it. The rest may each be nil.
func (l *Lab) Outcome(o, saved *tfstate.Object, imported *tfjson.Change, failure *report.Problem) probe.Outcome {
	outcome := probe.Outcome{
		Type: o.Type,
		Show: func(attribute string, value any) string { return l.Show(o, attribute, value) },
	}
	if saved != nil {
		outcome.Saved = saved.Attributes
	}
	if imported != nil {
		outcome.After = imported.Before
	}
	if failure != nil {
		outcome.Error = failure.What + ": " + failure.Detail
	}
	return outcome
}
