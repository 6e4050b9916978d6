package against

import (
	"context"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// comparable lists the objects that both builds have found and planned from the same files.
func (r *run) comparable() []*tfstate.Object {
	return slices.DeleteFunc(slices.Clone(r.objects), func(o *tfstate.Object) bool {
		switch {
		case isData(o), !r.isDue(o, finding.Behaviour):
		case r.oldView.read[o.Address] == nil:
			r.skip(o, finding.Behaviour, unknown("the build at "+r.Past.Ref+" cannot read it back"))
		case r.newView.answers[o.Address].refusal != nil && r.isBroken(o):
			r.skip(o, finding.Behaviour, Skip{Reason: "its block of " + r.Past.Ref + " does not fit today's schema"})
		case r.newView.read[o.Address] == nil:
			r.skip(o, finding.Behaviour, unknown("this build cannot plan over the state of "+r.Past.Ref))
		default:
			return false
		}
		return true
	})
}

// compareImports has both builds import each object, in every way that the old one may know it by.
func (r *run) compareImports(ctx context.Context) error {
	objects, ways := r.comparable(), map[string][]lab.ImportWay{}
	for _, o := range objects {
		found, err := r.old.ImportWays(o)
		if err != nil {
			return err
		}
		ways[o.Address] = found
	}
	judged := map[string]bool{}
	for turn := 0; ; turn++ {
		some := slices.DeleteFunc(slices.Clone(objects), func(o *tfstate.Object) bool { return len(ways[o.Address]) <= turn })
		if len(some) == 0 {
			break
		}
		way := func(o *tfstate.Object) lab.ImportWay { return ways[o.Address][turn] }
		if err := r.compareImportsBy(ctx, some, way, judged); err != nil {
			return err
		}
	}
	for _, o := range objects {
		if !judged[o.Address] && len(ways[o.Address]) > 0 {
			const reason = "its import was not compared, as the build at %s refuses its id; " +
				"import_id under check.resources can give the right one"
			r.skip(o, finding.Behaviour, unknown(fmt.Sprintf(reason, r.Past.Ref)))
		}
	}
	return nil
}

func (r *run) compareImportsBy(
	ctx context.Context, objects []*tfstate.Object, way func(*tfstate.Object) lab.ImportWay, judged map[string]bool,
) error {
	old, err := r.imports(ctx, r.old, nil, objects, way)
	if err != nil {
		return err
	}
	objects = slices.DeleteFunc(objects, func(o *tfstate.Object) bool {
		hadNone := old[o.Address].refusal != nil && lab.HasNoImport(old[o.Address].refusal)
		judged[o.Address] = judged[o.Address] || hadNone
		return hadNone
	})
	now, err := r.imports(ctx, r.new, r.newView.refused, objects, way)
	if err != nil {
		return err
	}
	var imported []*tfstate.Object
	for _, o := range objects {
		was, is := old[o.Address], now[o.Address]
		switch {
		case is.refusal != nil && (was.change != nil || was.refusal != nil && lab.HasNoImport(is.refusal)):
			r.differ(o, finding.Behaviour, Difference{Cause: finding.ImportLost, Problem: is.refusal})
		case was.change != nil && is.change != nil:
			imported = append(imported, o)
			r.comparePlansAfterImport(o, was.change, is.change)
		default:
			continue
		}
		judged[o.Address] = true
	}
	repeat := func() (sample, error) {
		again, err := r.imports(ctx, r.old, nil, imported, way)
		return statesIn(again), err
	}
	return r.compareSamples(finding.OtherImported, statesIn(old), statesIn(now), repeat, r.isPlanned)
}

// comparePlansAfterImport finds what the states alone do not show: a null that the plan then wants to be empty.
func (r *run) comparePlansAfterImport(o *tfstate.Object, old, now *tfjson.Change) {
	if !old.Actions.NoOp() {
		return
	}
	for _, d := range delta.Planned(r.new.Fields(o.Type).Type, now) {
		// SDKv2 lets null stand for a configured value that is empty or suppressed, and the framework may not.
		isUnavoidable := d.Got == nil && delta.At(old.Before, d.Path...) == nil && r.isWritten(o, d.Path[0])
		if !isUnavoidable && !r.isPlanned(o, d) {
			evidence := r.new.Evidence(o, d, "the plan now "+actionOf(now)+" for", "the import gave")
			r.differ(o, finding.Behaviour, Difference{Cause: finding.OtherImported, Evidence: evidence})
		}
	}
}

func (r *run) imports(
	ctx context.Context, with *lab.Lab, refused []string, objects []*tfstate.Object,
	way func(*tfstate.Object) lab.ImportWay,
) (map[string]answer, error) {
	answers := map[string]answer{}
	err := with.PlanImports(ctx, objects, lab.Imports{
		Variation: workspace.Variation{Files: without(r.session.Config(), refused)},
		Way:       way,
		Imported:  func(o *tfstate.Object, change *tfjson.Change) { answers[o.Address] = answer{change: change} },
		Failed: func(f lab.Failure) {
			if !f.InDependency {
				answers[f.Object.Address] = answer{refusal: f.Cause}
			}
		},
	})
	return answers, err
}

func statesIn(answers map[string]answer) sample {
	states := sample{}
	for address, a := range answers {
		if a.change != nil {
			states[address] = a.change.Before
		}
	}
	return states
}
