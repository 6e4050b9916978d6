package check

import (
	"context"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// checkDeleteAgain destroys the stale records, which calls Delete for objects that are already gone.
func (k *checker) checkDeleteAgain(ctx context.Context, stale staleRecords) error {
	records := slices.DeleteFunc(slices.Clone(stale.records), func(record *tfstate.Object) bool {
		return k.table.is(stale.original[record.Address].Address, DeleteAgain, Skipped)
	})
	destroy := func(records []*tfstate.Object) (report.Problems, error) {
		plan, problems, err := k.planStale(ctx, records, engine.Op{Destroy: true, NoRefresh: true})
		if plan == nil {
			return problems, err
		}
		return k.applyToStale(ctx, plan, stale)
	}
	deleteFailed := func(f failure) {
		k.failWith(stale.original[f.object.Address].Address, DeleteAgain, f.cause, Result{
			Reason: "Delete fails when the object is already gone",
			Method: locate.Delete,
			Fix:    "It must take not-found for success.",
		})
	}
	return isolate(ctx, records, destroy, deleteFailed)
}

// applyToStale applies the last plan to its copy of the state, unless it would touch a real object.
func (k *checker) applyToStale(ctx context.Context, plan *tfjson.Plan, stale staleRecords) (report.Problems, error) {
	// The user's own TF_CLI_ARGS could have added targets.
	for _, rc := range plan.ResourceChanges {
		isRealObject := stale.original[rc.Address] == nil && rc.Mode == tfjson.ManagedResourceMode
		if isRealObject && !rc.Change.Actions.NoOp() {
			return nil, fmt.Errorf("the second Delete was not tried, as its plan would touch %s", rc.Address)
		}
	}
	site, err := k.session.Site(ctx, k.build, workspace.Variation{})
	if err != nil {
		return nil, err
	}
	defer site.Close()
	outcome := site.Runner.Apply(ctx, site.ApplyOf(engine.Op{PlanFile: k.planFile(), State: k.stateCopy()}))
	for _, done := range outcome.Completed {
		k.pass(stale.original[done.Resource.Address].Address, DeleteAgain)
	}
	return k.session.Explain(ctx, k.build, outcome), nil
}
