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
	"github.com/tfdev/tfdev/internal/sandbox"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Destroy backs up the state and destroys the objects in scope, with the build and the configuration that
// made them. If those fail, the present configuration and then the build from newer get to try.
// The state is cleared only once it holds no objects.
// The addresses are those whose deletion the engine reported, and are returned with an error too.
func (s *Session) Destroy(ctx context.Context, scope Scope, newer func() (build.Build, error)) ([]string, error) {
	defer s.gate.Release()
	if err := s.read(ctx, Variation{}); err != nil {
		return nil, err
	}
	if s.store.Hidden() {
		return nil, refusal(s.store)
	}
	if err := s.dropDeletedRecords(ctx); err != nil {
		return nil, err
	}
	d := &destruction{Session: s, scope: scope}
	if doomed := s.Doomed(scope); len(doomed) > 0 {
		backup, err := s.store.BackUp()
		if err != nil {
			return nil, err
		}
		defer report.Running(s.tools.Reporter, "destroying %s", report.Count(len(doomed), "object"))()
		err = d.run(ctx, newer)
		slices.Sort(d.destroyed)
		d.destroyed = slices.Compact(d.destroyed)
		if err := errors.Join(err, backup.NoteDestroyed(d.destroyed)); err != nil {
			return d.destroyed, err
		}
	}
	if len(s.State().Objects) > 0 {
		return d.destroyed, nil
	}
	return d.destroyed, s.store.Clear()
}

// A destruction is the attempts at one destroy.
type destruction struct {
	*Session
	scope     Scope
	destroyed []string
	// firstFailure is the reason that is shown if no attempt works.
	firstFailure error
	// stopped is set when going on could hit another account.
	stopped error
}

func (d *destruction) run(ctx context.Context, newer func() (build.Build, error)) error {
	old, haveOld := d.store.LastBuild()
	if haveOld && d.tryBuild(ctx, old) {
		return nil
	}
	if d.stopped != nil {
		return d.stopped
	}
	b, err := newer()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		d.failed(err)
	case haveOld && b.ID == old.ID:
	case d.tryBuild(ctx, b):
		if haveOld {
			report.Notef(d.tools.Reporter, "the old build could not destroy its objects, so the new one did")
		}
		return nil
	case d.stopped != nil:
		return d.stopped
	}
	return errors.Join(d.firstFailure, &report.Problem{
		What:    "the destroy failed, so the state is kept, with these objects",
		Objects: tfstate.Describe(d.Doomed(d.scope)),
		Fix: "Fix the cause, in Delete or in the service, and run again: the new build gets to try.\n" +
			"To leave them behind: tfdev reset --forget",
	})
}

func (d *destruction) failed(err error) { d.firstFailure = cmp.Or(d.firstFailure, err) }

// tryBuild tries one build, on the configuration of the last apply and then on the present one.
func (d *destruction) tryBuild(ctx context.Context, b build.Build) (done bool) {
	then, now := d.store.Record().Applied, d.describeApply(b, sandbox.Take(d.config, nil))
	rerouting := d.rerouting(now)
	if then.Snapshot != "" && then.Snapshot != now.Snapshot {
		deleting, err := d.tryAsApplied(ctx, b, rerouting)
		if err != nil && !deleting {
			// Its providers may need installing, as after a change of engine.
			if ran, _ := d.Init(ctx); ran {
				deleting, err = d.tryAsApplied(ctx, b, rerouting)
			}
		}
		d.failed(err)
		if err == nil || deleting || d.stopped != nil {
			return err == nil
		}
	}
	err := d.tryAsItIs(ctx, b, rerouting)
	d.failed(err)
	return err == nil
}

func (d *destruction) tryAsApplied(ctx context.Context, b build.Build, r ledger.Rerouting) (deleting bool, err error) {
	snapshot, err := d.store.LastSnapshot()
	if err != nil {
		return false, err
	}
	// Format 1 holds the old value of an ephemeral variable, but the apply of a saved plan would take the new one.
	if snapshot.Format.Format == 1 && len(r.Variables) > 0 {
		return false, errors.New("an ephemeral variable has changed since the last apply")
	}
	site, err := d.siteAsApplied(ctx, b, snapshot)
	if err != nil {
		return false, err
	}
	defer site.Close()
	r.ProviderBlock = false // The snapshot has the old one.
	deleting, err = d.trySite(ctx, b, site, r)
	if standIns := site.box.StandIns; err != nil && !deleting && d.stopped == nil && len(standIns) > 0 {
		// The engine's own words would be about a value that the user never gave.
		return false, secretsWanted(standIns)
	}
	return deleting, err
}

func secretsWanted(variables []string) error {
	return &report.Problem{
		What:    "the destroy could not be planned without these variables, which are secrets that tfdev does not store",
		Objects: variables,
		Fix:     "Give them as you did for the apply: with --var, --var-file or TF_VAR_NAME.",
	}
}

func (d *destruction) tryAsItIs(ctx context.Context, b build.Build, r ledger.Rerouting) error {
	if _, err := d.Init(ctx); err != nil {
		return err
	}
	site, err := d.site(ctx, b, nil)
	if err != nil {
		return err
	}
	_, err = d.trySite(ctx, b, site, r)
	return err
}

// trySite destroys by a plan from one site. r is how that may lead to another account than the objects'.
// deleting says that a Delete was called, so that another site would not help.
func (d *destruction) trySite(
	ctx context.Context, b build.Build, site *Site, r ledger.Rerouting,
) (deleting bool, err error) {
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
	p, err := d.checkedPlan(ctx, b, site, engine.Op{NoRefresh: true})
	if err == nil {
		deleting, err = d.apply(ctx, b, site, p)
	}
	mayRefresh := !site.Unlinked && d.stopped == nil
	if err != nil && mayRefresh && d.destroyWhatIsLeft(ctx, b, site) {
		return true, nil
	}
	return deleting, err
}

// destroyWhatIsLeft tries again after a refresh, if that finds an object gone: its Delete may have failed for that.
func (d *destruction) destroyWhatIsLeft(ctx context.Context, b build.Build, site *Site) (done bool) {
	p, err := d.checkedPlan(ctx, b, site, engine.Op{})
	if err != nil {
		return false
	}
	deletes := map[string]bool{}
	for _, change := range inLedgerTerms(p.Planned) {
		deletes[cmp.Or(change.From, change.Address)] = change.Action == report.Delete
	}
	gone := slices.DeleteFunc(d.Doomed(d.scope), func(o *tfstate.Object) bool { return deletes[o.Address] })
	if len(gone) == 0 {
		return false
	}
	d.tools.Reporter.Report(&report.Problem{
		Warning: true,
		What:    "these objects had vanished before tfdev came to destroy them",
		Objects: tfstate.Describe(gone),
	})
	_, err = d.apply(ctx, b, site, p)
	return err == nil
}

// targets names the doomed objects.
func (d *destruction) targets() []string {
	verdicts := d.Verdicts(d.scope)
	doomed := d.scope.doomed(verdicts, d.addresses())
	if len(doomed) == 0 {
		return []string{noTarget}
	}
	return verdicts.Targets(doomed)
}

// checkedPlan returns a saved plan that deletes nothing which must be kept.
// Every destroy goes through one, as a target's dependents or the user's TF_CLI_ARGS can widen it.
func (d *destruction) checkedPlan(ctx context.Context, b build.Build, site *Site, op engine.Op) (*plan, error) {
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
	return p, overruled(d.Verdicts(d.scope).CheckDestroy(inLedgerTerms(p.Planned)))
}

// apply applies a checked plan in the real folder, where every path means what it meant before.
func (d *destruction) apply(ctx context.Context, b build.Build, site *Site, p *plan) (deleting bool, err error) {
	if err := d.serve(ctx, d.runner, b); err != nil {
		return false, err
	}
	command := ledger.Command{Kind: ledger.OwnDestroy}
	outcome, events, err := d.transact(ctx, d.applying(ctx, command, site.ApplyOf(p.op), p, nil))
	d.destroyed = append(d.destroyed, ledger.Destroyed(events)...)
	switch {
	case err != nil:
		d.stopped = err
		return true, err
	case outcome.Err != nil:
		return len(outcome.Started) > 0, d.Explain(ctx, b, outcome)
	case len(d.Doomed(d.scope)) > 0:
		return len(outcome.Started) > 0, errors.New("the engine left some objects out of the destroy")
	}
	return true, nil
}
