package check

import (
	"context"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// planned is what a plan has in store for one object.
type planned struct {
	actions     tfjson.Actions
	differences []difference
	// drifted says that Read changed one of those values.
	drifted bool
}

// plan plans a variation, and returns it or its errors.
func (k *checker) plan(ctx context.Context, v workspace.Variation, op engine.Op) (*tfjson.Plan, report.Problems, error) {
	site, err := k.Site(ctx, k.build, v)
	if err != nil {
		return nil, nil, err
	}
	defer site.Close()
	if site.Unlinked {
		return nil, nil, errUnlinked
	}
	op.Vars, op.PlanFile = site.Vars, k.Scratch("check.tfplan")
	if outcome := site.Runner.Plan(ctx, op); outcome.Err != nil {
		return nil, k.Explain(ctx, k.build, outcome), nil
	}
	plan, err := site.Runner.Show(ctx, op.PlanFile)
	return plan, nil, err
}

var errUnlinked = &report.Problem{What: "check plans in a copy of the workspace, which needs symbolic links", Fix: "On Windows, turn on Developer Mode."}

// targets names the objects for a plan. With nothing to leave out it names none, which spares a long command line.
func (k *checker) targets(objects []*tfstate.Object) []string {
	if len(objects) > 100 && len(objects) == len(k.Ours()) && k.narrowed == nil {
		return nil
	}
	return tfstate.Addresses(objects)
}

// neededBy returns the objects with those that they depend on. The engine
// cannot show a plan whose state holds an untargeted object of an older schema.
func (k *checker) neededBy(objects []*tfstate.Object) []*tfstate.Object {
	needed := map[string]bool{}
	for _, o := range objects {
		for _, name := range append([]string{o.Address}, o.Dependencies...) {
			needed[name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(k.State().Objects), func(o *tfstate.Object) bool {
		return k.schema.Of("resource", o.Type) != nil && !needed[o.Address] && !needed[tfconf.ParseAddress(o.Address).Resource()]
	})
}

// planFor passes each object that is due if a plan leaves it alone, and otherwise lets judge say what that means.
func (k *checker) planFor(ctx context.Context, check Check, v workspace.Variation, judge func(*tfstate.Object, planned) Result) error {
	defer report.Running(k.tools.Reporter, "checking the %s", check)()
	return isolate(ctx, k.due(check, k.Ours()), func(objects []*tfstate.Object) (report.Problems, error) {
		state, err := k.stateOf(k.neededBy(objects))
		if err != nil {
			return nil, err
		}
		plan, problems, err := k.plan(ctx, v, engine.Op{Targets: k.targets(objects), State: state})
		if plan == nil {
			return problems, err
		}
		changes, drift := engine.ByAddress(plan.ResourceChanges), engine.ByAddress(plan.ResourceDrift)
		for _, o := range objects {
			change := changes[o.Address]
			if change == nil || change.Actions.NoOp() {
				k.pass(o.Address, check)
				continue
			}
			p := k.causes(o, change, drift[o.Address])
			result := Result{Status: Skipped, Reason: "its configuration has a value that is unknown in every plan, or follows another object's change"}
			if len(p.differences) > 0 || !change.Actions.Update() && !change.Actions.Replace() || !k.configuredUnknown(o, change) {
				result = judge(o, p)
			}
			if result.Status == Skipped {
				k.skip(o.Address, check, result.Reason)
			} else {
				k.fail(o.Address, check, result)
			}
		}
		return nil, nil
	}, func(o *tfstate.Object, cause *report.Problem, others bool) {
		switch {
		case others:
			k.skip(o.Address, check, "it depends on "+cause.Objects[0]+", whose plan fails")
		case check == Upgrade:
			k.failWith(o.Address, check, locate.UpgradeState, "this build cannot plan over the earlier one's state", cause, "")
		default:
			k.failWith(o.Address, check, locate.Read, "the plan fails", cause, "")
		}
	})
}

// causes picks the differences that call for a change. Computed values turn unknown as a result of any, so they count only alone.
func (k *checker) causes(o *tfstate.Object, change, drift *tfjson.Change) planned {
	p := planned{actions: change.Actions}
	if change.Before == nil || change.After == nil {
		return p
	}
	all := diff(nil, change.Before, change.After, change.AfterUnknown)
	if p.differences = slices.DeleteFunc(slices.Clone(all), func(d difference) bool { return d.unknown }); len(p.differences) == 0 && !k.configuredUnknown(o, change) {
		p.differences = all
	}
	if drift != nil {
		p.drifted = slices.ContainsFunc(diff(nil, drift.Before, drift.After, nil), func(read difference) bool {
			return slices.ContainsFunc(p.differences, func(d difference) bool { return len(read.path) > 0 && d.path[0] == read.path[0] })
		})
	}
	return p
}

// configuredUnknown reports whether an argument is unknown, which is the configuration's doing, as with timestamp().
func (k *checker) configuredUnknown(o *tfstate.Object, change *tfjson.Change) bool {
	_, blocks := k.Config().Resource(tfconf.ParseAddress(o.Address))
	return slices.ContainsFunc(diff(nil, change.Before, change.After, change.AfterUnknown), func(d difference) bool {
		return d.unknown && slices.ContainsFunc(blocks, func(b *tfconf.Block) bool { return b.Attribute(d.path[0]) != nil })
	})
}

func (k *checker) secondPlan(ctx context.Context) error {
	return k.planFor(ctx, Plan, workspace.Variation{}, func(o *tfstate.Object, change planned) Result {
		result := Result{Reason: "the second plan is not empty", Differences: k.words(o, change.differences), Method: locate.Read}
		switch {
		case change.actions.Create():
			result.Reason, result.Fix = "Read does not find the object that was just created", "It must look under the id that Create saved, and allow for an API that is slow to show new objects."
		case change.drifted:
			result.Reason += ": Read returns another value than the one applied"
			result.Fix = "If the API normalises the value, keep the state's when the two mean the same (semantic equality; DiffSuppressFunc in SDKv2). If it fills in a default, make the attribute Computed. Otherwise Create did not send it."
		case slices.ContainsFunc(change.differences, func(d difference) bool { return d.unknown }):
			result.Method, result.Fix = locate.Schema, "A computed attribute turns unknown in every plan. Give it UseStateForUnknown, and see that ModifyPlan or CustomizeDiff marks it only when something changes."
		default:
			result.Method, result.Fix = locate.Create, "The state after Create differs from what the schema plans. Look at the attribute's default and plan modifiers too; in SDKv2, a value that the API fills in or normalises needs Computed or DiffSuppressFunc."
		}
		return result
	})
}
