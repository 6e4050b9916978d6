package deep

import (
	"context"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// observe plans again and imports, for each attempt that there is something to learn from.
func (r *run) observe(ctx context.Context, lanes []*lane, attempts map[*lane]*attempt) error {
	var objects []*tfstate.Object
	laneOf := map[string]*lane{}
	for _, l := range lanes {
		if a := attempts[l]; a != nil && a.saved != nil && !a.planned.Actions.NoOp() && !l.isProven() {
			objects, laneOf[l.address()] = append(objects, a.saved), l
		}
	}
	attemptOn := func(o *tfstate.Object) *attempt { return attempts[laneOf[o.Address]] }
	wayOf := func(o *tfstate.Object) lab.ImportWay { return laneOf[o.Address].origin.way }
	variation, addresses := workspace.Variation{Files: r.files(lanes)}, addressesOf(lanes)

	importable := slices.DeleteFunc(slices.Clone(objects), func(o *tfstate.Object) bool {
		_, err := wayOf(o).Key(o)
		hasKey := wayOf(o) != lab.ImportWay{} && err == nil
		return !hasKey || !attemptOn(o).isTaken() || o.Status != ""
	})
	imports := lab.Imports{
		Variation: variation, Way: wayOf,
		Attribute: func(problems report.Problems) { trace(problems, addresses) },
		Imported:  func(o *tfstate.Object, change *tfjson.Change) { attemptOn(o).imported = change },
		Failed:    func(f lab.Failure) { attemptOn(f.Object).importFailure = f.Cause },
	}
	imports.Early = r.ImportEarly(ctx, importable, imports)
	defer imports.Early.End(ctx)

	planAgain := func(objects []*tfstate.Object) (report.Problems, error) {
		records, op := slices.Concat(r.Around(objects), objects), engine.Op{Targets: lab.Targets(objects)}
		plan, problems, err := r.Plan(ctx, variation, records, op)
		if plan == nil && err == nil && imports.Early.End(ctx) {
			// The provider, or its API, may only have minded the second engine.
			plan, problems, err = r.Plan(ctx, variation, records, op)
		}
		if plan == nil {
			trace(problems, addresses)
			return problems, err
		}
		changes := engine.ByAddress(plan.ResourceChanges)
		for _, o := range objects {
			attemptOn(o).again = changes[o.Address]
		}
		return nil, nil
	}
	err := lab.Isolate(ctx, objects, planAgain, func(f lab.Failure) { attemptOn(f.Object).readFailure = f.Cause })
	if err != nil {
		return err
	}
	isLost := func(o *tfstate.Object) bool { return !attemptOn(o).isFound() }
	return r.PlanImports(ctx, slices.DeleteFunc(slices.Clone(importable), isLost), imports)
}
