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

// checkPlan sees that a plan right after the apply is empty.
func (k *checker) checkPlan(ctx context.Context) error {
	return k.expectEmptyPlan(ctx, Plan, workspace.Variation{}, k.judgePlan)
}

func (k *checker) judgePlan(o *tfstate.Object, change plannedChange) Result {
	result := Result{
		Reason:      "the second plan is not empty",
		Differences: k.shown(o, change.differences),
		Method:      locate.Read,
	}
	switch {
	case change.actions.Create():
		result.Reason = "Read does not find the object that was just created"
		result.Fix = "It must look under the id that Create saved, " +
			"and allow for an API that is slow to show new objects."
	case change.drifted:
		result.Reason += ": Read returns another value than the one applied"
		result.Fix = "If the API normalises the value, keep the state's when the two mean the same " +
			"(semantic equality; DiffSuppressFunc in SDKv2). If it fills in a default, make the attribute Computed. " +
			"Otherwise Create did not send it."
	case slices.ContainsFunc(change.differences, difference.isUnknown):
		result.Method = locate.Schema
		result.Fix = "A computed attribute turns unknown in every plan. Give it UseStateForUnknown, " +
			"and see that ModifyPlan or CustomizeDiff marks it only when something changes."
	default:
		result.Method = locate.Create
		result.Fix = "The state after Create differs from what the schema plans. " +
			"Look at the attribute's default and plan modifiers too; " +
			"in SDKv2, a value that the API fills in or normalises needs Computed or DiffSuppressFunc."
	}
	return result
}

// A changeJudge says what a planned change means for a check. Its result is a failure, unless it says Skipped.
type changeJudge func(*tfstate.Object, plannedChange) Result

// expectEmptyPlan passes each object that is due if a plan leaves it alone, and asks judge about the others.
func (k *checker) expectEmptyPlan(ctx context.Context, check Check, v workspace.Variation, judge changeJudge) error {
	defer report.Running(k.tools.Reporter, "checking the %s", check)()
	try := func(objects []*tfstate.Object) (report.Problems, error) {
		plan, problems, err := k.plan(ctx, v, k.neededBy(objects), engine.Op{Targets: k.targets(objects)})
		if plan == nil {
			return problems, err
		}
		changes, drift := engine.ByAddress(plan.ResourceChanges), engine.ByAddress(plan.ResourceDrift)
		for _, o := range objects {
			k.judgeChange(check, o, changes[o.Address], drift[o.Address], judge)
		}
		return nil, nil
	}
	planFailed := func(f failure) {
		switch address := f.object.Address; {
		case f.inDependency:
			k.skip(address, check, f.dependencyReason())
		case check == Upgrade:
			k.failWith(address, check, f.cause, Result{
				Reason: "this build cannot plan over the earlier one's state",
				Method: locate.UpgradeState,
			})
		default:
			k.failWith(address, check, f.cause, Result{Reason: "the plan fails", Method: locate.Read})
		}
	}
	return isolate(ctx, k.due(check, k.session.ProviderObjects()), try, planFailed)
}

func (k *checker) judgeChange(check Check, o *tfstate.Object, change, drift *tfjson.Change, judge changeJudge) {
	if change == nil || change.Actions.NoOp() {
		k.pass(o.Address, check)
		return
	}
	_, blocks := k.session.Config().Resource(tfconf.ParseAddress(o.Address))
	isConfigured := func(argument string) bool {
		return slices.ContainsFunc(blocks, func(b *tfconf.Block) bool { return b.Attribute(argument) != nil })
	}
	planned := causes(change, drift, isConfigured)
	if planned.onlyFromConfiguration {
		const reason = "its configuration has a value that is unknown in every plan, or follows another object's change"
		k.skip(o.Address, check, reason)
		return
	}
	result := judge(o, planned)
	if result.Status == Skipped {
		k.skip(o.Address, check, result.Reason)
	} else {
		k.fail(o.Address, check, result)
	}
}
