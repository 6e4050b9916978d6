package check

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// checkUpgrade does what a user does: it applies with the earlier build, and plans the same files with this one.
func (k *checker) checkUpgrade(ctx context.Context, past *schema.Past) error {
	k.narrowed = nil
	trimmed := workspace.Variation{Files: trim(k.session.Config(), k.tools.Project.Name, past.Schema, k.schema)}
	_, applyErr := k.apply(ctx, past.Build, trimmed)
	k.skipNotApplied(past, applyErr)

	var untried error
	if applyErr != nil && len(k.due(Upgrade, k.session.ProviderObjects())) == 0 {
		cause := firstError(report.ProblemsOf(applyErr))
		untried = &report.Problem{
			What: "the upgrade was not checked, as the build at " + past.Ref +
				" cannot apply the workspace: " + cause.What,
			Detail: cause.Detail,
			Place:  cause.Place,
			Fix:    "Check with --workspace in a folder that it can apply, or with --schema-only.",
		}
	}
	err := k.expectEmptyPlan(ctx, Upgrade, trimmed, func(o *tfstate.Object, change plannedChange) Result {
		verb := "replaces"
		if change.actions.Update() {
			verb = "changes"
		}
		return Result{
			Reason:      "after an upgrade from " + past.Ref + ", the plan " + verb + " it",
			Differences: k.shown(o, change.differences),
			Method:      locate.UpgradeState,
			Fix: "A new default, or a new form of a value, must reach existing state: " +
				"through Read, or by raising the schema's Version with an upgrader.",
		}
	})
	leftovers := k.destroyTrial(proc.Patient(ctx))
	return errors.Join(untried, err, leftovers)
}

// skipNotApplied gives the reason for each object that the earlier build did not create.
func (k *checker) skipNotApplied(past *schema.Past, applyErr error) {
	for _, row := range k.table.Resources {
		o := k.session.State().Find(row.Address)
		createdWhole := o != nil && o.Status == ""
		switch {
		case past.Schema.Of("resource", row.Type) == nil:
			k.skip(row.Address, Upgrade, "its type is new since "+past.Ref)
		case createdWhole:
		case applyErr != nil:
			cause := firstError(report.ProblemsOf(applyErr))
			k.skip(row.Address, Upgrade, "the build at "+past.Ref+" cannot apply it: "+cause.What)
		default:
			k.skip(row.Address, Upgrade, "it needs something that is new since "+past.Ref)
		}
	}
}
