package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// destroy removes what the check made, and returns the objects that went. The error names those that did not.
func (k *checker) destroy(ctx context.Context) (gone []*tfstate.Object, err error) {
	before := k.Ours()
	_, err = k.Destroy(ctx, workspace.Scope{Trial: k.trial}, func() (build.Build, error) { return k.build, nil })
	problems, left := report.ProblemsOf(err), k.Doomed(workspace.Scope{Trial: k.trial})
	for _, o := range before {
		resource := tfconf.ParseAddress(o.Address).Resource()
		switch {
		case k.State().Find(o.Address) == nil:
			gone = append(gone, o)
			continue
		case err == nil:
			continue
		case slices.ContainsFunc(left, func(other *tfstate.Object) bool { return slices.Contains(other.Dependencies, resource) }):
			k.skip(o.Address, Destroy, "an object that depends on it could not be destroyed")
		case about(problems, o.Address) != nil:
			k.failWith(o.Address, Destroy, locate.Delete, "the destroy fails", about(problems, o.Address), "")
		default:
			k.failWith(o.Address, Destroy, locate.Delete, "the destroy fails", firstError(problems), "")
		}
		k.skip(o.Address, Gone, "it was not destroyed")
		k.skip(o.Address, DeleteAgain, "it was not destroyed")
	}
	return gone, err
}

// afterlife hands the provider the records of destroyed objects. To it, they are objects that someone else has deleted.
func (k *checker) afterlife(ctx context.Context, destroyed []*tfstate.Object) error {
	defer report.Running(k.tools.Reporter, "checking what the destroy left")()
	var ghosts, lingering []*tfstate.Object
	original := map[string]*tfstate.Object{}
	for i, o := range destroyed {
		if k.table.index[o.Address] != nil {
			ghosts = append(ghosts, o.Detached(fmt.Sprint("tfdev_check_", i)))
			original[ghosts[len(ghosts)-1].Address] = o
		}
	}
	for _, check := range []Check{Destroy, Gone, DeleteAgain} {
		k.due(check, destroyed)
	}
	// With nothing behind it to destroy, there is nothing for Read to miss.
	for _, o := range destroyed {
		if k.table.is(o.Address, Destroy, Skipped) {
			k.skip(o.Address, Gone, k.table.index[o.Address].Results[Destroy].Reason)
		}
	}
	err := isolate(ctx, ghosts, func(ghosts []*tfstate.Object) (report.Problems, error) {
		plan, problems, err := k.haunt(ctx, ghosts, engine.Op{RefreshOnly: true})
		if plan == nil {
			return problems, err
		}
		drift := engine.ByAddress(plan.ResourceDrift)
		for _, ghost := range ghosts {
			if o := original[ghost.Address]; drift[ghost.Address] == nil || !drift[ghost.Address].Actions.Delete() {
				lingering = append(lingering, o)
			} else {
				k.pass(o.Address, Destroy)
				k.pass(o.Address, Gone)
			}
		}
		return nil, nil
	}, func(ghost *tfstate.Object, cause *report.Problem, _ bool) {
		address := original[ghost.Address].Address
		k.failWith(address, Gone, locate.Read, "Read fails once the object is gone", cause, "On not-found, it must drop the object and return no error: resp.State.RemoveResource(ctx), or d.SetId(\"\") in SDKv2.")
		k.skip(address, Destroy, "Read fails, so it cannot tell")
	})
	if err = errors.Join(err, k.blame(ctx, k.due(Destroy, lingering))); err != nil {
		return err
	}
	return k.deleteAgain(ctx, ghosts, original)
}

// haunt plans over the present state with some ghosts added, for those alone.
func (k *checker) haunt(ctx context.Context, ghosts []*tfstate.Object, op engine.Op) (_ *tfjson.Plan, _ report.Problems, err error) {
	op.Targets = tfstate.Addresses(ghosts)
	if op.State, err = k.stateOf(slices.Concat(k.State().Objects, k.State().Data, ghosts)); err != nil {
		return nil, nil, err
	}
	return k.plan(ctx, workspace.Variation{}, op)
}

// blame tells a Delete that did nothing from a Read that does not notice: only an object that exists imports whole.
func (k *checker) blame(ctx context.Context, lingering []*tfstate.Object) error {
	const drop = "On not-found, it must drop the object: resp.State.RemoveResource(ctx), or d.SetId(\"\") in SDKv2."
	const send = "It must call the API, and report the call's error. If the API deletes slowly, wait for that."
	const hollow = "If nothing is behind this resource, skip destroy under check.resources."
	unnoticed := func(o *tfstate.Object) {
		k.fail(o.Address, Gone, Result{Reason: "Read keeps the object in the state after it is gone", Method: locate.Read, Fix: drop})
		k.skip(o.Address, Destroy, "Read does not notice, so it cannot tell")
	}
	importable := slices.DeleteFunc(slices.Clone(lingering), func(o *tfstate.Object) bool {
		return k.table.is(o.Address, Import, Skipped) || k.importedBy[o.Address].argument == ""
	})
	err := k.imports(ctx, importable, k.importedBy, func(o *tfstate.Object, change *tfjson.Change) {
		// What the import takes from the id proves nothing.
		fromID := tfstate.Display(o.ID()) + k.importedBy[o.Address].value.GoString()
		if slices.ContainsFunc(tfstate.Leaves(change.Before), func(value string) bool {
			return !strings.Contains(fromID, value) && slices.Contains(tfstate.Leaves(o.Attributes), value)
		}) && len(k.lost(o, change)) <= len(k.table.index[o.Address].Results[Import].Differences) {
			k.fail(o.Address, Destroy, Result{Reason: "it still exists after the destroy, and no state holds it: id " + o.ID(), Method: locate.Delete, Fix: send + "\n" + hollow})
			k.skip(o.Address, Gone, "it never went")
		} else if k.table.is(o.Address, Import, Passed) && len(k.lost(o, change)) > 0 {
			unnoticed(o)
		}
	}, func(o *tfstate.Object, cause *report.Problem, _ bool) {
		if strings.Contains(cause.What, "non-existent") {
			unnoticed(o)
		}
	})
	for _, o := range lingering {
		k.fail(o.Address, Destroy, Result{
			Reason: "Read still finds it after the destroy, so either it exists and no state holds it, or Read does not notice: id " + o.ID(), Method: locate.Delete,
			Fix: send + "\nThen look at Read. " + drop + "\n" + hollow,
		})
		k.skip(o.Address, Gone, "it may never have gone")
	}
	return err
}

func (k *checker) deleteAgain(ctx context.Context, ghosts []*tfstate.Object, original map[string]*tfstate.Object) error {
	ghosts = slices.DeleteFunc(slices.Clone(ghosts), func(ghost *tfstate.Object) bool {
		return k.table.is(original[ghost.Address].Address, DeleteAgain, Skipped)
	})
	return isolate(ctx, ghosts, func(ghosts []*tfstate.Object) (report.Problems, error) {
		plan, problems, err := k.haunt(ctx, ghosts, engine.Op{Destroy: true, NoRefresh: true})
		if plan == nil {
			return problems, err
		}
		// The user's own TF_CLI_ARGS could have added targets.
		for _, rc := range plan.ResourceChanges {
			if original[rc.Address] == nil && rc.Mode == tfjson.ManagedResourceMode && !rc.Change.Actions.NoOp() {
				return nil, fmt.Errorf("the second Delete was not tried, as its plan would touch %s", rc.Address)
			}
		}
		site, err := k.Site(ctx, k.build, workspace.Variation{})
		if err != nil {
			return nil, err
		}
		defer site.Close()
		outcome := site.Runner.Apply(ctx, site.ApplyOf(engine.Op{PlanFile: k.Scratch("check.tfplan"), State: k.Scratch("check.tfstate")}))
		for _, done := range outcome.Completed {
			k.pass(original[done.Resource.Address].Address, DeleteAgain)
		}
		return k.Explain(ctx, k.build, outcome), nil
	}, func(ghost *tfstate.Object, cause *report.Problem, _ bool) {
		k.failWith(original[ghost.Address].Address, DeleteAgain, locate.Delete, "Delete fails when the object is already gone", cause, "It must take not-found for success.")
	})
}
