package workspace

import (
	"context"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
)

// A plan is a saved one, with all that the engine said while it made it.
type plan struct {
	*engine.Outcome
	op       engine.Op
	messages []engine.Message
}

func (site *Site) plan(ctx context.Context, op engine.Op) *plan {
	p := &plan{op: op}
	op.Vars, op.Watch = site.Vars, func(m engine.Message) { p.messages = append(p.messages, m) }
	p.Outcome = site.Runner.Plan(ctx, op)
	return p
}

// Plan says what an apply with b would do, and changes nothing.
func (s *Session) Plan(ctx context.Context, b build.Build) (Result, error) {
	defer s.gate.Release()
	site, err := s.Site(ctx, b, Variation{})
	if err != nil {
		return Result{}, err
	}
	defer report.Running(s.tools.Reporter, "planning")()
	p := site.plan(ctx, engine.Op{PlanFile: s.Scratch("plan.tfplan")})
	if p.Err != nil {
		return Result{}, s.failure(ctx, b, p.Outcome)
	}
	s.learnSchema(ctx, b)
	shown, err := site.Runner.Show(ctx, p.op.PlanFile)
	if err != nil {
		return Result{}, err
	}
	secrets := s.tools.Secrets()
	s.gate.Hide(secrets.InPlan(shown)...)
	return Result{
		Changes:  changesPlanned(p.Planned, shown, secrets),
		Outputs:  plannedOutputs(shown),
		Warnings: s.Explain(ctx, b, p.Outcome),
	}, nil
}
