package lab

import (
	"context"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An EarlyImport is a plan of imports that runs beside another plan, as one engine leaves a core idle.
// It only saves time: if it fails, or is of other objects than turn out to be wanted, PlanImports plans again.
type EarlyImport struct {
	lab      *Lab
	objects  []*tfstate.Object
	planning *planning
	plan     *tfjson.Plan
}

// ImportEarly starts one, where it may. The caller must End it before anything else is done to the objects.
func (l *Lab) ImportEarly(ctx context.Context, objects []*tfstate.Object, imports Imports) *EarlyImport {
	early := &EarlyImport{lab: l, objects: objects}
	if len(objects) == 0 || l.Listen != nil || isPaced(l.Tools.Env) {
		return early
	}
	v, op := l.importing(imports.Variation, importBlocks(objects, imports.Way), objects)
	op.State, op.PlanFile = l.Session.Scratch("early.tfstate"), l.Session.Scratch("early.tfplan")
	early.planning, _ = l.start(ctx, v, l.Around(objects), op) // PlanImports will meet the same error.
	return early
}

// isPaced reports whether the author limits how many calls the engine makes at once. Two engines would double that.
func isPaced(env project.Env) bool {
	return strings.Contains(env["TF_CLI_ARGS"]+env["TF_CLI_ARGS_plan"]+env["TF_CLI_ARGS_apply"], "-parallelism")
}

// End waits for it, and reports whether it had not been waited for yet.
func (e *EarlyImport) End(ctx context.Context) (wasStarted bool) {
	if e.planning == nil {
		return false
	}
	if plan, _, err := e.lab.finish(ctx, e.planning); err == nil {
		e.plan = plan
	}
	e.planning = nil
	return true
}

// planOf returns its plan, if that is of just these objects. e may be nil.
func (e *EarlyImport) planOf(ctx context.Context, objects []*tfstate.Object) *tfjson.Plan {
	if e == nil {
		return nil
	}
	e.End(ctx)
	if !slices.Equal(e.objects, objects) {
		return nil
	}
	return e.plan
}
