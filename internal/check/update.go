package check

import (
	"context"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// checkUpdates applies each file of values over the last. An object passes if it was updated, and never failed.
func (k *checker) checkUpdates(ctx context.Context) error {
	if len(k.opts.Updates) == 0 {
		return nil
	}
	var vars []tfconf.Var
	updated, replaced := map[string]bool{}, map[string]bool{}
	for _, file := range k.opts.Updates {
		vars = append(vars, tfconf.Var{File: file})
		changes, err := k.checkUpdate(ctx, workspace.Variation{Vars: slices.Clone(vars)})
		if err != nil {
			return err
		}
		for _, change := range changes {
			updated[change.Address] = updated[change.Address] || change.Action == report.Update
			replaced[change.Address] = replaced[change.Address] || change.Action != report.Update
		}
	}
	for _, row := range k.table.Resources {
		switch {
		case updated[row.Address]:
			k.pass(row.Address, finding.Update)
		case replaced[row.Address]:
			k.skip(row.Address, finding.Update, "the change replaces or removes it, so Update is not called")
		default:
			k.skip(row.Address, finding.Update, "the file changes nothing in it")
		}
	}
	return nil
}

// checkUpdate applies other values, and then plans and imports to see that the API has them.
func (k *checker) checkUpdate(ctx context.Context, v workspace.Variation) ([]report.Change, error) {
	before, last := k.Session.State(), k.variation
	candidates := k.due(finding.Update, k.objects())
	result, err := k.apply(ctx, k.Build, v)
	if err != nil && len(result.Planned) == 0 {
		k.variation = last
	}
	problems := report.ProblemsOf(err)
	inPlace := engine.Addresses(result.Planned, report.Update)
	var updated []*tfstate.Object
	for _, o := range candidates {
		isDone := slices.ContainsFunc(result.Changes, func(c report.Change) bool { return c.Address == o.Address })
		isPlanned := slices.ContainsFunc(result.Planned, func(c engine.Change) bool {
			return c.Resource.Address == o.Address
		})
		k.noteUpdate(o, k.Session.State().Find(o.Address), slices.Contains(inPlace, o.Address))
		switch cause := lab.ErrorAbout(problems, o.Address); {
		case cause != nil && !isPlanned:
			k.failPlanning(o.Address, finding.Update, cause)
		case cause != nil && slices.Contains(inPlace, o.Address):
			k.failWrite(ctx, o.Address, finding.Update, cause, o)
		case cause != nil:
			k.failWrite(ctx, o.Address, finding.Update, cause, nil)
		case !isDone && err != nil && (isPlanned || len(result.Planned) == 0):
			k.unknown(o.Address, finding.Update, "the apply failed before it came to this object")
		case slices.Contains(inPlace, o.Address):
			updated = append(updated, k.Session.State().Find(o.Address))
		}
	}
	k.keepUnplaced(problems)
	err = k.look(ctx, updated, func(f lab.Failure) { k.failLook(finding.Update, f, "the plan fails", locate.Read) })
	if err != nil {
		return nil, err
	}
	for _, o := range updated {
		k.judgeUpdate(o, before.Find(o.Address))
	}
	return result.Changes, k.importAgain(ctx, k.due(finding.Update, updated))
}

func (k *checker) judgeUpdate(o, before *tfstate.Object) {
	change, differences, judged := k.plannedChange(o, finding.Update)
	// What the plan check has named is no news here.
	known := k.table.attributesNamed(o.Address, finding.Plan)
	differences = slices.DeleteFunc(differences, func(d delta.Difference) bool { return d.Under(known...) })
	switch {
	case judged:
	case len(differences) == 0 && k.table.is(o.Address, finding.Plan, Failed):
		k.unknown(o.Address, finding.Update, "its plan is never empty")
	case change.Before == nil:
		k.fail(o.Address, finding.Update, &finding.Finding{Cause: finding.NotFound, Method: locate.Update})
	case len(differences) == 0:
		k.fail(o.Address, finding.Update, restless(change))
	default:
		k.fail(o.Address, finding.Update, k.findingsOf(o, differences, comparison{
			lead: "the plan after the update is not empty: ", wantLabel: wantedByPlan, gotLabel: "Read gave",
			judge: func(d delta.Difference) (finding.Cause, locate.Method) {
				cause := d.CauseAfterUpdate(delta.At(before.Attributes, d.Path...))
				return cause, cause.Method(locate.Update, locate.Read)
			},
		})...)
	}
}

// importAgain finds what a Read that keeps the state's values hides from a plan.
func (k *checker) importAgain(ctx context.Context, updated []*tfstate.Object) error {
	importable := slices.DeleteFunc(updated, func(o *tfstate.Object) bool { return k.of(o.Address).imported == nil })
	judge := func(o *tfstate.Object, change *tfjson.Change) {
		seen, known := k.of(o.Address), k.table.attributesNamed(o.Address, finding.Import)
		findings := k.findingsOf(o, k.lostByImport(o, change), comparison{
			wantLabel: "the state has", gotLabel: "an import gave",
			judge: func(d delta.Difference) (finding.Cause, locate.Method) {
				if d.Under(known...) || !k.Fields(o.Type).IsSettable(d.Attribute) {
					return "", ""
				}
				cause := d.CauseBehindRead(delta.At(seen.imported.Before, d.Path...), true)
				return cause, cause.Method(locate.Update, locate.Read)
			},
		})
		seen.imported = change
		if len(findings) > 0 {
			k.fail(o.Address, finding.Update, findings...)
		}
	}
	failed := func(f lab.Failure) { k.failLook(finding.Update, f, "the import after it fails", locate.ImportState) }
	return k.planImports(ctx, importable, judge, failed)
}
