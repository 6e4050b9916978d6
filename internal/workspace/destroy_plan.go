package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// trySite destroys by a plan from one site. r is how that may lead to another account than the objects'.
// deleteStarted says that a Delete was called, so that another site would not help.
func (d *destruction) trySite(
	ctx context.Context, b build.Build, site *Site, r ledger.Rerouting,
) (deleteStarted bool, err error) {
	if r.Any() {
		refresh := site.plan(ctx, engine.Op{RefreshOnly: true, Targets: d.targets()})
		if refresh.Err != nil {
			return false, d.Explain(ctx, b, refresh.Outcome)
		}
		if astray := d.astray(refresh.Drift, r, b); len(astray) > 0 {
			d.stopped = wrongAccount(astray, r)
			return false, d.stopped
		}
	}
	// With no refresh it is faster, and a broken Read does not matter.
	p, err := d.checkedDestroyPlan(ctx, b, site, engine.Op{NoRefresh: true})
	if err == nil {
		deleteStarted, err = d.applyDestroy(ctx, b, site, p)
	}
	mayRefresh := !site.Unlinked && d.stopped == nil
	if err == nil || !mayRefresh {
		return deleteStarted, err
	}
	rest := d.planWithoutVanished(ctx, b, site)
	if rest == nil {
		return deleteStarted, err
	}
	startedAgain, err := d.applyDestroy(ctx, b, site, rest)
	return deleteStarted || startedAgain, err
}

// planWithoutVanished plans with a refresh, as a Delete may have failed on an object that was gone already.
// It returns nil if none is, so that the same Delete would fail again.
func (d *destruction) planWithoutVanished(ctx context.Context, b build.Build, site *Site) *plan {
	p, err := d.checkedDestroyPlan(ctx, b, site, engine.Op{})
	if err != nil {
		return nil
	}
	deletes := map[string]bool{}
	for _, change := range inLedgerTerms(p.Planned) {
		deletes[cmp.Or(change.From, change.Address)] = change.Action == report.Delete
	}
	gone := slices.DeleteFunc(d.Doomed(d.scope), func(o *tfstate.Object) bool { return deletes[o.Address] })
	if len(gone) == 0 {
		return nil
	}
	d.tools.Reporter.Report(&report.Problem{
		Warning: true,
		What:    "these objects had vanished before tfdev came to destroy them",
		Objects: tfstate.Describe(gone),
	})
	return p
}

// targets names the doomed objects.
func (d *destruction) targets() []string {
	verdicts := d.Verdicts(d.scope)
	doomed := d.scope.doomed(verdicts, d.providerSources())
	if len(doomed) == 0 {
		return []string{noTarget}
	}
	return verdicts.Targets(doomed)
}

// checkedDestroyPlan returns a saved plan that deletes nothing which must be kept.
// Every destroy goes through one, as a target's dependents or the user's TF_CLI_ARGS can widen it.
func (d *destruction) checkedDestroyPlan(ctx context.Context, b build.Build, site *Site, op engine.Op) (*plan, error) {
	op.Destroy, op.Targets, op.PlanFile = true, d.targets(), d.Scratch("destroy.tfplan")
	if site.box != nil {
		// An earlier attempt may have changed the state.
		if err := site.box.CopyIn(d.store.Files().StatePath); err != nil {
			return nil, err
		}
	}
	p := site.plan(ctx, op)
	if p.Err != nil {
		return nil, d.Explain(ctx, b, p.Outcome)
	}
	// The engine refuses a saved plan once the state has changed, so this reading is the one that it applies to.
	if err := d.readState(ctx); err != nil {
		d.stopped = err
		return nil, err
	}
	objections := d.Verdicts(d.scope).CheckDestroy(inLedgerTerms(p.Planned))
	if len(objections) == 0 {
		return p, nil
	}
	problem := &report.Problem{
		What: "the plan of the destroy would also take objects that must stay, so it was not applied",
		Fix:  "Look for -target in TF_CLI_ARGS. If the blocks have changed, apply that first: tfdev up --state keep",
	}
	for _, objection := range objections {
		problem.Objects = append(problem.Objects, objection.Kept.String())
	}
	return nil, problem
}

// applyDestroy applies a checked plan in the real folder, where every path means what it meant before.
func (d *destruction) applyDestroy(
	ctx context.Context, b build.Build, site *Site, p *plan,
) (deleteStarted bool, err error) {
	if err := d.serve(ctx, d.runner, b); err != nil {
		return false, err
	}
	command := ledger.Command{Kind: ledger.OwnDestroy}
	outcome, events, err := d.transact(ctx, d.applying(ctx, command, site.ApplyOf(p.op), p, nil))
	d.destroyed = append(d.destroyed, ledger.Destroyed(events)...)
	switch {
	case err != nil:
		d.stopped = err
		return false, err
	case outcome.Err != nil:
		return len(outcome.Started) > 0, d.Explain(ctx, b, outcome)
	case len(d.Doomed(d.scope)) > 0:
		return len(outcome.Started) > 0, errors.New("the engine left some objects out of the destroy")
	}
	return true, nil
}
