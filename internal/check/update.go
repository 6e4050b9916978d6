package check

import (
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// checkUpdate applies a second set of values, and plans again to see that Read finds them.
func (k *checker) checkUpdate(ctx context.Context, varFile string) error {
	updated := workspace.Variation{Vars: []tfconf.Var{{File: varFile}}}
	candidates := k.due(Update, k.session.ProviderObjects())
	result, err := k.apply(ctx, k.build, updated)
	problems := report.ProblemsOf(err)
	for _, o := range candidates {
		i := slices.IndexFunc(result.Changes, func(c report.Change) bool { return c.Address == o.Address })
		unchanged := i < 0
		switch cause := errorAbout(problems, o.Address); {
		case cause != nil:
			k.failWith(o.Address, Update, cause, Result{Method: locate.Update})
		case unchanged && err != nil:
			k.skip(o.Address, Update, "the apply failed before it came to this object")
		case unchanged:
			k.skip(o.Address, Update, "the file changes nothing in it")
		case result.Changes[i].Action != report.Update:
			k.skip(o.Address, Update, "the change replaces or removes it, so Update is not called")
		}
	}
	k.keepUnplaced(problems)
	return k.expectEmptyPlan(ctx, Update, updated, k.judgeUpdate)
}

func (k *checker) judgeUpdate(o *tfstate.Object, change plannedChange) Result {
	differences := change.differences
	if k.table.is(o.Address, Plan, Failed) {
		// What the plan check has named is no news here.
		known := k.table.attributesNamed(o.Address, Plan)
		differences = slices.DeleteFunc(differences, func(d difference) bool { return slices.Contains(known, d.name()) })
		if len(differences) == 0 {
			return Result{Status: Skipped, Reason: "its plan is never empty"}
		}
	}
	return Result{
		Reason:      "the changed value is not read back, so the next plan makes the change again",
		Differences: k.shown(o, differences),
		Method:      locate.Update,
		Fix: "It must send every attribute that can change in place to the API, " +
			"and not only save the plan as the state.",
	}
}
