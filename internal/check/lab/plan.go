package lab

import (
	"context"
	"os"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Plan plans a variation over a state of these records.
// It returns the plan, or else the engine's errors, or else an error that ends the run.
func (l *Lab) Plan(
	ctx context.Context, v workspace.Variation, records []*tfstate.Object, op engine.Op,
) (*tfjson.Plan, report.Problems, error) {
	op.State, op.PlanFile = l.stateCopy(), l.planFile()
	p, err := l.start(ctx, v, records, op)
	if err != nil {
		return nil, nil, err
	}
	return l.finish(ctx, p)
}

// A planning is a plan that the engine is at. Only the engine works in the background, as a session is for one caller.
type planning struct {
	running sync.WaitGroup
	site    *workspace.Site
	outcome *engine.Outcome
	plan    *tfjson.Plan
	err     error
}

// start writes the records to op's state, and starts the plan. The caller must finish it.
func (l *Lab) start(
	ctx context.Context, v workspace.Variation, records []*tfstate.Object, op engine.Op,
) (*planning, error) {
	state, err := tfstate.Compose(records)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(op.State, state, 0o600); err != nil {
		return nil, err
	}
	site, err := l.Session.Site(ctx, l.Build, v)
	if err != nil {
		return nil, err
	}
	if site.Unlinked {
		site.Close()
		return nil, errUnlinked
	}
	op.Vars = site.Vars
	p, listen := &planning{site: site}, l.Listen
	p.running.Go(func() {
		p.outcome = site.Runner.Plan(ctx, op)
		if listen != nil {
			listen(site.Runner.LastLog())
		}
		if p.outcome.Err == nil {
			p.plan, p.err = site.Runner.Show(ctx, op.PlanFile)
		}
	})
	return p, nil
}

// finish waits for a plan. Its results are those of Plan.
func (l *Lab) finish(ctx context.Context, p *planning) (*tfjson.Plan, report.Problems, error) {
	p.running.Wait()
	defer p.site.Close()
	if p.outcome.Err != nil {
		return nil, l.Session.Explain(ctx, l.Build, p.outcome), nil
	}
	if p.err == nil {
		l.Tools.Reporter.Hide(l.Tools.Secrets().InPlan(p.plan)...)
	}
	return p.plan, nil, p.err
}

var errUnlinked = &report.Problem{
	What: "check plans in a copy of the workspace, which needs symbolic links",
	Fix:  "On Windows, turn on Developer Mode.",
}
