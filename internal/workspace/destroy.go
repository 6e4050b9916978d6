package workspace

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Destroy backs up the state and destroys the objects in scope, with the build
// and the configuration that made them. If those fail, the present
// configuration and then the build from newer get to try. The state is cleared
// only once it holds no objects. The addresses of what went are returned with an error too.
func (s *Session) Destroy(ctx context.Context, scope Scope, newer func() (build.Build, error)) (destroyed []string, err error) {
	if s.remote {
		return nil, s.refusal()
	}
	if err := s.reload(); err != nil {
		return nil, err
	}
	doomed := s.Doomed(scope)
	if len(doomed) > 0 {
		if err := s.backup(false); err != nil {
			return nil, err
		}
		defer report.Busy(s.Reporter, "destroying %s", report.Count(len(doomed), "object"))()
		err = (&destruction{Session: s, scope: scope}).run(ctx, newer)
	} else if len(s.State.Objects) == 0 && len(s.State.Raw) > 0 {
		err = s.backup(false)
	}
	left := map[string]bool{}
	for _, o := range s.State.Objects {
		left[o.Address] = true
	}
	destroyed = slices.DeleteFunc(tfstate.Addresses(doomed), func(address string) bool { return left[address] })
	if err == nil && len(s.State.Objects) == 0 {
		err = s.clear()
	}
	return destroyed, err
}

// A destruction is the attempts at one destroy.
type destruction struct {
	*Session
	scope Scope
	// failures are the attempts' reasons. stopped is set when going on could hit another account.
	failures []error
	stopped  error
}

func (d *destruction) run(ctx context.Context, newer func() (build.Build, error)) error {
	old, kept := d.store.kept(d.record.Made.Build)
	if kept && d.with(ctx, old) {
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
		d.failures = append(d.failures, err)
	case kept && b.ID == old.ID:
	case d.with(ctx, b):
		if kept {
			report.Notef(d.Reporter, "the old build could not destroy its objects, so the new one did")
		}
		return nil
	case d.stopped != nil:
		return d.stopped
	}
	return errors.Join(append(d.failures[:min(1, len(d.failures))], &report.Problem{
		What:    "the destroy failed, so the state is kept, with these objects",
		Objects: Describe(d.Doomed(d.scope)),
		Fix:     "Fix the cause, in Delete or in the service, and run again: the new build gets to try.\nTo leave them behind: tfdev reset --forget",
	})...)
}

// with tries one build, on the configuration of the last apply and then on the present one.
func (d *destruction) with(ctx context.Context, b build.Build) bool {
	made, now := d.record.Made, d.maker(b)
	sh := d.shiftTo(now)
	// A saved plan takes an ephemeral variable's value when it is applied, so it would not go where it was checked.
	ephemeral := slices.ContainsFunc(sh.surroundings, func(name string) bool { return strings.HasPrefix(name, "the variable ") })
	if made.Config != "" && made.Config != now.Config && !ephemeral {
		began, err := d.asApplied(ctx, b, shift{surroundings: sh.surroundings})
		if err != nil && !began {
			// Its providers may need installing, as after a change of engine.
			if ran, _ := d.Init(ctx); ran {
				began, err = d.asApplied(ctx, b, shift{surroundings: sh.surroundings})
			}
		}
		if d.failures = append(d.failures, err); err == nil || began {
			return err == nil
		}
	}
	_, err := d.Init(ctx)
	if err == nil {
		_, err = d.at(ctx, b, d.here(), sh)
	}
	d.failures = append(d.failures, err)
	return err == nil
}

func (d *destruction) asApplied(ctx context.Context, b build.Build, doubt shift) (began bool, err error) {
	shot, err := private.Load[snapshot](d.store.top("configs", d.record.Made.Config))
	if err != nil {
		return false, err
	}
	twin, err := d.twinOf(shot)
	if err != nil {
		return false, err
	}
	defer twin.Close()
	return d.at(ctx, b, twin, doubt)
}

// at destroys from one site. doubt is how that may lead to another account than the objects'.
// began says that a Delete was called, so that another site would not help.
func (d *destruction) at(ctx context.Context, b build.Build, at *Site, doubt shift) (began bool, err error) {
	if err := d.serve(ctx, at.Runner, b); err != nil {
		return false, err
	}
	if doubt.any() || d.record.Made.Unsure {
		refresh := at.Runner.Plan(ctx, engine.Op{RefreshOnly: true, Targets: d.targets(d.Doomed(d.scope)), Vars: at.Vars})
		if refresh.Err != nil {
			return false, d.Explain(ctx, b, refresh)
		}
		if strangers := d.strangers(refresh.Drift, doubt, b); len(strangers) > 0 {
			d.stopped = d.elsewhere(strangers, doubt)
			return false, d.stopped
		}
	}
	// With no refresh it is faster, and a broken Read does not matter.
	outcome, err := d.attempt(ctx, b, at, false)
	if err == nil || outcome == nil || at.Blind {
		return outcome != nil && len(outcome.Started) > 0, err
	}
	// A Delete may fail on an object that is gone already, which a refresh finds.
	if again, retry := d.attempt(ctx, b, at, true); again != nil && retry == nil {
		return true, nil
	}
	return len(outcome.Started) > 0, err
}

// attempt plans at the site, and applies in the real folder, where every path means what it meant before.
func (d *destruction) attempt(ctx context.Context, b build.Build, at *Site, refresh bool) (*engine.Outcome, error) {
	doomed, kept := d.Doomed(d.scope), d.Kept(d.scope)
	op := engine.Op{Destroy: true, NoRefresh: !refresh, Targets: d.targets(doomed), Vars: at.Vars}
	// The user's extra arguments could widen the destroy, as a target's dependents can.
	if at.Runner != d.runner || len(kept) > 0 || refresh || len(d.Env.Without("TF_CLI_ARGS")) < len(d.Env) {
		op.PlanFile = d.Scratch("destroy.tfplan")
		plan := at.Runner.Plan(ctx, op)
		if plan.Err != nil {
			return plan, d.Explain(ctx, b, plan)
		}
		if err := spare(kept, plan.Planned); err != nil {
			return nil, err
		}
		deletes := engine.Addresses(plan.Planned, report.Delete)
		gone := slices.DeleteFunc(slices.Clone(doomed), func(o *tfstate.Object) bool { return slices.Contains(deletes, o.Address) })
		if refresh && len(gone) == 0 {
			return nil, errors.New("nothing has vanished") // So the same Delete would fail again.
		} else if refresh {
			d.Reporter.Report(&report.Problem{Warning: true, What: "these objects had vanished before tfdev came to destroy them", Objects: Describe(gone)})
		}
		op = d.Saved(op)
		if err := d.serve(ctx, d.runner, b); err != nil {
			return nil, err
		}
	}
	outcome, err := d.transact(ctx, pending{}, func(watch func(engine.Message)) *engine.Outcome {
		op.Watch = watch
		return d.runner.Apply(ctx, op)
	})
	switch {
	case err != nil:
		return nil, err
	case outcome.Err != nil:
		return outcome, d.Explain(ctx, b, outcome)
	case len(d.Doomed(d.scope)) > 0:
		return outcome, errors.New("the engine left some objects out of the destroy")
	}
	return outcome, nil
}
