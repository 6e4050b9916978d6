package check

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// upgrade does what a user does: it applies with the earlier build, and plans the same configuration with this one.
func (k *checker) upgrade(ctx context.Context, past *schema.Past) error {
	k.narrowed = nil
	trimmed := workspace.Variation{Files: k.trimmed(past.Schema)}
	_, err := k.Apply(ctx, past.Build, k.applyOptions(trimmed))
	for _, row := range k.table.Resources {
		switch o := k.State().Find(row.Address); {
		case past.Schema.Of("resource", row.Type) == nil:
			k.skip(row.Address, Upgrade, "its type is new since "+past.Ref)
		case o != nil && o.Status == "":
		case err != nil:
			k.skip(row.Address, Upgrade, "the build at "+past.Ref+" cannot apply it: "+firstError(report.ProblemsOf(err)).What)
		default:
			k.skip(row.Address, Upgrade, "it needs something that is new since "+past.Ref)
		}
	}
	var untried error
	if err != nil && len(k.due(Upgrade, k.Ours())) == 0 {
		cause := firstError(report.ProblemsOf(err))
		untried = &report.Problem{
			What: "the upgrade was not checked, as the build at " + past.Ref + " cannot apply the workspace: " + cause.What, Detail: cause.Detail, Place: cause.Place,
			Fix: "Check with --workspace in a folder that it can apply, or with --schema-only.",
		}
	}
	err = k.planFor(ctx, Upgrade, trimmed, func(o *tfstate.Object, change planned) Result {
		result := Result{
			Reason: "after an upgrade from " + past.Ref + ", the plan changes it", Differences: k.words(o, change.differences), Method: locate.UpgradeState,
			Fix: "A new default, or a new form of a value, must reach existing state: through Read, or by raising the schema's Version with an upgrader.",
		}
		if !change.actions.Update() {
			result.Reason = "after an upgrade from " + past.Ref + ", the plan replaces it"
		}
		return result
	})
	_, leftovers := k.Destroy(proc.Patient(ctx), workspace.Scope{Trial: k.trial}, func() (build.Build, error) { return k.build, nil })
	return errors.Join(untried, err, leftovers)
}
