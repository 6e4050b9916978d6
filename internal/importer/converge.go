package importer

import (
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
)

// Each round corrects at least one thing about each block that is wrong. Few need more than three.
const mostRounds = 12

// finalPlan is the latest round's plan, in the scratch folder. In the end it holds only imports.
const finalPlan = "imports.tfplan"

// converge renders and plans until the plan holds imports and nothing else.
// An object whose block never comes right is dropped.
func (j *Job) converge(ctx context.Context) (map[string][]byte, error) {
	defer report.Busy(j.tools.Reporter, "planning the imports")()
	for _, o := range j.objects {
		o.needed, o.refused, o.ignored = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	for round := 1; len(j.objects) > 0 && ctx.Err() == nil; round++ {
		j.last = j.render()
		for _, v := range j.last.variables {
			j.values["TF_VAR_"+v.Name] = v.value
		}
		var faults map[*object]blockFault
		err := j.inSandbox(ctx, j.last.files, func(runner *engine.Runner) (err error) {
			faults, err = j.planAndLearn(ctx, runner)
			return err
		})
		if err != nil || len(faults) == 0 {
			return j.last.files, err
		}
		// A block that was not corrected may only be waiting for another that was.
		if anyCorrected(faults) && round < mostRounds {
			continue
		}
		for _, o := range slices.Clone(j.objects) {
			if fault, wrong := faults[o]; wrong {
				j.drop(fault.problem, o)
			}
		}
	}
	return nil, ctx.Err()
}

// A blockFault is what is wrong with an object's block.
type blockFault struct {
	problem *report.Problem
	// corrected says that one of the object's choices has changed because of it.
	corrected bool
}

func anyCorrected(faults map[*object]blockFault) bool {
	for _, fault := range faults {
		if fault.corrected {
			return true
		}
	}
	return false
}

// planAndLearn plans the last rendering, and corrects the choices of the objects that it finds fault with.
func (j *Job) planAndLearn(ctx context.Context, runner *engine.Runner) (map[*object]blockFault, error) {
	op := engine.Op{PlanFile: j.session.Scratch(finalPlan)}
	outcome := runner.Plan(ctx, op)
	if outcome.Err != nil {
		faults := learnFromErrors(j.objects, j.last.files, outcome.Diagnostics)
		if len(faults) == 0 {
			return nil, j.explain(outcome)
		}
		return faults, nil
	}
	changed := engine.Addresses(outcome.Planned, report.Create, report.Update, report.Replace, report.Delete)
	if len(changed) == 0 {
		return nil, nil
	}
	plan, err := runner.Show(ctx, op.PlanFile)
	if err != nil {
		return nil, err
	}
	faults := j.learnFromChanges(plan)
	if len(faults) == 0 {
		return nil, &report.Problem{What: "the plan would change something that is not being imported"}
	}
	return faults, nil
}
