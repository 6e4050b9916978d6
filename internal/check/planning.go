package check

import (
	"context"
	"os"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// plan plans a variation, and returns it or its errors.
func (k *checker) planFile() string { return k.session.Scratch("check.tfplan") }

func (k *checker) stateCopy() string { return k.session.Scratch("check.tfstate") }

// plan plans a variation over a state of these records, and leaves the real state alone.
// It returns the plan, or else the engine's errors, or else an error that ends the run.
func (k *checker) plan(
	ctx context.Context, v workspace.Variation, records []*tfstate.Object, op engine.Op,
) (*tfjson.Plan, report.Problems, error) {
	state, err := tfstate.Compose(records)
	if err != nil {
		return nil, nil, err
	}
	if err := os.WriteFile(k.stateCopy(), state, 0o600); err != nil {
		return nil, nil, err
	}
	site, err := k.session.Site(ctx, k.build, v)
	if err != nil {
		return nil, nil, err
	}
	defer site.Close()
	if site.Unlinked {
		return nil, nil, errUnlinked
	}
	op.Vars, op.State, op.PlanFile = site.Vars, k.stateCopy(), k.planFile()
	outcome := site.Runner.Plan(ctx, op)
	if outcome.Err != nil {
		return nil, k.session.Explain(ctx, k.build, outcome), nil
	}
	plan, err := site.Runner.Show(ctx, op.PlanFile)
	return plan, nil, err
}

var errUnlinked = &report.Problem{
	What: "check plans in a copy of the workspace, which needs symbolic links",
	Fix:  "On Windows, turn on Developer Mode.",
}

// targets names the objects for a plan. With nothing to leave out it names none, which spares a long command line.
func (k *checker) targets(objects []*tfstate.Object) []string {
	const mostTargets = 100
	isEverything := len(objects) == len(k.session.ProviderObjects()) && k.narrowed == nil
	if isEverything && len(objects) > mostTargets {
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
	return slices.DeleteFunc(slices.Clone(k.session.State().Objects), func(o *tfstate.Object) bool {
		isOurs := k.schema.Of("resource", o.Type) != nil
		return isOurs && !needed[o.Address] && !needed[tfconf.ParseAddress(o.Address).Resource()]
	})
}
