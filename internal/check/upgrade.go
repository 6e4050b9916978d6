package check

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// checkUpgrade does what a user does: it applies with the earlier build, and plans the same files with this one.
func (k *checker) checkUpgrade(ctx context.Context, past *schema.Past) error {
	if err := k.aim(); err != nil {
		return err
	}
	trimmed := workspace.Variation{Files: trim(k.Session.Config(), k.Tools.Project.Name, past.Schema, k.Schema)}
	_, applyErr := k.apply(ctx, past.Build, trimmed)
	k.skipNotApplied(past, applyErr)

	var untried error
	if applyErr != nil && len(k.due(finding.Upgrade, k.Session.ProviderObjects())) == 0 {
		cause := lab.FirstError(report.ProblemsOf(applyErr))
		untried = &report.Problem{
			What: "the upgrade was not checked, as the build at " + past.Ref +
				" cannot apply the workspace: " + cause.What,
			Detail: cause.Detail,
			Place:  cause.Place,
			Fix:    "Check with --workspace in a folder that it can apply, or with --schema-only.",
		}
	}
	err := k.look(ctx, k.due(finding.Upgrade, k.objects()), func(f lab.Failure) {
		k.failLook(finding.Upgrade, f, "this build cannot plan over the earlier one's state", locate.UpgradeState)
	})
	for _, o := range k.due(finding.Upgrade, k.objects()) {
		k.judgeUpgrade(o, past.Ref)
	}
	leftovers := k.destroyTrial(proc.Patient(ctx))
	return errors.Join(untried, err, leftovers)
}

func (k *checker) judgeUpgrade(o *tfstate.Object, ref string) {
	change, differences, judged := k.plannedChange(o, finding.Upgrade)
	if judged {
		return
	}
	verb := "replaces"
	if change.Actions.Update() {
		verb = "changes"
	}
	f := &finding.Finding{
		Cause: finding.Changed, Method: locate.UpgradeState,
		Reason: "after an upgrade from " + ref + ", the plan " + verb + " it",
	}
	for _, d := range differences {
		f.Evidence = append(f.Evidence, k.Evidence(o, d, wantedByPlan, "the state has"))
	}
	k.fail(o.Address, finding.Upgrade, f)
}

// skipNotApplied gives the reason for each object that the earlier build did not create.
func (k *checker) skipNotApplied(past *schema.Past, applyErr error) {
	for _, row := range k.table.Resources {
		o := k.Session.State().Find(row.Address)
		createdWhole := o != nil && o.Status == ""
		switch {
		case past.Schema.Of("resource", row.Type) == nil:
			k.skip(row.Address, finding.Upgrade, "its type is new since "+past.Ref)
		case createdWhole:
		case applyErr != nil:
			cause := lab.FirstError(report.ProblemsOf(applyErr))
			k.unknown(row.Address, finding.Upgrade, "the build at "+past.Ref+" cannot apply it: "+cause.What)
		default:
			k.skip(row.Address, finding.Upgrade, "it needs something that is new since "+past.Ref)
		}
	}
}
