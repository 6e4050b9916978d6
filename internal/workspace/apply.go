package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// These mark a failed Apply that changed nothing, and that a Destroy with the old build may cure.
var (
	// ErrMoved means that the provider block now leads away from the objects.
	ErrMoved = fmt.Errorf("the provider block points elsewhere: %w", report.ErrReported)
	// ErrMisfit means that the build cannot read the state.
	ErrMisfit = fmt.Errorf("the state no longer fits the schema: %w", report.ErrReported)
)

// A Result is what an apply did, or what a plan would do.
type Result struct {
	Changes  []report.Change
	Outputs  []report.Output
	Warnings report.Problems
	// Planned is what an apply set out to do, which is more than Changes if it failed.
	Planned []engine.Change
}

// Rebuilt reports whether another build than b wrote the state last.
func (s *Session) Rebuilt(b build.Build) bool { return s.record.Made.Build != b.ID }

func (s *Session) serve(ctx context.Context, runner *engine.Runner, b build.Build) error {
	// Older engines do not mark the schema's sensitive attributes in the state.
	if runner.Logs = s.Project.Settings.Logs; s.Verbose || runner.Logs != "" || !s.Engine.AtLeast("1.11") {
		s.learnSecrets(ctx, b)
	}
	binary, err := s.store.keep(b)
	if err == nil && s.Attached != nil && s.Attached.Build == b.ID {
		runner.Attach(s.Attached.Provider, s.addresses())
		return nil
	}
	if err != nil {
		return err
	}
	return runner.Serve(binary, s.addresses())
}

// Apply applies the present configuration with b. It stops first if that would destroy a protected object.
func (s *Session) Apply(ctx context.Context, b build.Build) (Result, error) {
	if err := errors.Join(s.reload(), s.serve(ctx, s.runner, b)); err != nil {
		return Result{}, err
	}
	p, err := s.pending(b)
	if err != nil {
		return Result{}, err
	}
	op := engine.Op{Vars: s.Config.EffectiveVars()}
	if s.Trial != nil {
		op.Targets = s.Trial.Targets
	}
	kept, sh, before := s.Kept(Created), s.shiftTo(p.Maker), s.State
	if s.record.Made.Unsure && len(before.Objects) > 0 {
		sh.surroundings = append(sh.surroundings, "perhaps the variables that it was given")
	}
	plan := &engine.Outcome{}
	// With nothing to guard, one command does what three would.
	if s.Trial != nil && s.Trial.Plan != "" {
		op.PlanFile = s.Trial.Plan
		op = s.Saved(op)
	} else if len(kept) > 0 || len(p.Imports) > 0 || sh.any() || s.Trial != nil && s.Trial.Files != nil {
		op.PlanFile = s.Scratch("apply.tfplan")
		if plan, err = s.checkedPlan(ctx, b, op, kept, sh); err != nil {
			return Result{}, err
		}
		op = s.Saved(op)
	}
	defer report.Busy(s.Reporter, "applying")()
	outcome, err := s.transact(ctx, p, func(watch func(engine.Message)) *engine.Outcome {
		op.Watch = watch
		return s.runner.Apply(ctx, op)
	})
	if err != nil {
		return Result{}, err
	}
	outcome.Diagnostics = append(plan.Diagnostics, outcome.Diagnostics...)
	if op.PlanFile != "" {
		// The apply of a saved plan does not repeat a pure import or move.
		outcome.Planned = plan.Planned
	}
	result := Result{Changes: s.changesMade(ctx, before, outcome, op), Planned: outcome.Planned}
	if outcome.Err != nil {
		return result, s.failure(ctx, b, outcome)
	}
	result.Outputs, result.Warnings = s.outputs(), s.Explain(ctx, b, outcome)
	return result, nil
}

// pending stores what an apply of b is about to use.
func (s *Session) pending(b build.Build) (pending, error) {
	p := pending{Maker: s.maker(b)}
	for _, target := range s.Config.Lifecycle().Imports {
		p.Imports = append(p.Imports, target.String())
	}
	_, err := s.store.saveSnapshot(s.snapshot())
	return p, err
}

func (s *Session) checkedPlan(ctx context.Context, b build.Build, op engine.Op, kept []report.Kept, sh shift) (*engine.Outcome, error) {
	defer report.Busy(s.Reporter, "planning")()
	plan, err := s.planTrial(ctx, b, op, kept)
	if err != nil {
		return nil, err
	}
	if plan.Err != nil {
		return nil, s.failure(ctx, b, plan)
	}
	if strangers := s.strangers(plan.Drift, sh, b); sh.any() && len(strangers) > 0 {
		protected := keptSet(kept)
		if sh.connection && !s.remote && !slices.ContainsFunc(strangers, func(address string) bool { return protected[address] != "" }) {
			return nil, errors.Join(ErrMoved, s.elsewhere(strangers, sh))
		}
		return nil, s.elsewhere(strangers, sh)
	}
	return plan, spare(kept, plan.Planned)
}

// Saved returns the apply of the plan that op wrote.
func (s *Session) Saved(op engine.Op) engine.Op {
	if len(s.ephemeral()) == 0 {
		op.Vars = nil
	}
	return engine.Op{PlanFile: op.PlanFile, State: op.State, Vars: op.Vars}
}

// spare fails if a plan would destroy or replace a kept object.
func spare(kept []report.Kept, planned []engine.Change) error {
	why := protectedIn(planned, kept)
	problem := &report.Problem{
		What: "the plan would destroy or replace a protected object, so it was not applied",
		Fix:  "Put its block back as it was, or let go of the object without destroying it: tfdev tf state rm ADDRESS\nTo destroy it after all: tfdev tf apply",
	}
	for _, change := range planned {
		address := cmp.Or(change.Previous.Address, change.Resource.Address)
		if why[address] != "" && (change.Action == report.Delete || change.Action == report.Replace) {
			problem.Objects = append(problem.Objects, report.Kept{Address: address, Why: why[address]}.String())
			if change.Reason == "tainted" {
				problem.Detail = address + " is tainted by a failed apply; `tfdev tf untaint` clears that."
			}
		}
	}
	if len(problem.Objects) == 0 {
		return nil
	}
	return problem
}

// Plan says what an apply with b would do, and changes nothing.
func (s *Session) Plan(ctx context.Context, b build.Build) (Result, error) {
	if err := errors.Join(s.reload(), s.serve(ctx, s.runner, b)); err != nil {
		return Result{}, err
	}
	defer report.Busy(s.Reporter, "planning")()
	op := engine.Op{Vars: s.Config.EffectiveVars(), PlanFile: s.Scratch("plan.tfplan")}
	outcome := s.runner.Plan(ctx, op)
	if outcome.Err != nil {
		return Result{}, s.failure(ctx, b, outcome)
	}
	s.learnSecrets(ctx, b)
	plan, err := s.runner.Show(ctx, op.PlanFile)
	if err != nil {
		return Result{}, err
	}
	return Result{Changes: s.changesPlanned(outcome.Planned, plan), Outputs: plannedOutputs(plan), Warnings: s.Explain(ctx, b, outcome)}, nil
}

// failure explains a failed plan or apply. The state is the cause if a plan
// fails on it, and passes without it; the engine's words for that are many, and mislead.
func (s *Session) failure(ctx context.Context, b build.Build, outcome *engine.Outcome) error {
	problems := s.Explain(ctx, b, outcome)
	if len(outcome.Started) > 0 || len(s.Ours()) == 0 || s.remote || !s.Rebuilt(b) {
		return problems
	}
	op := engine.Op{NoRefresh: true, Vars: s.Config.EffectiveVars()}
	if s.runner.Plan(ctx, op).Err == nil {
		return problems
	}
	op.State = s.Scratch("none.tfstate")
	if without := s.runner.Plan(ctx, op); without.Err != nil {
		// The configuration is at fault in any case, and must be mended first.
		return s.Explain(ctx, b, without)
	}
	return errors.Join(ErrMisfit, s.misfit(outcome))
}

func (s *Session) misfit(outcome *engine.Outcome) *report.Problem {
	problem := &report.Problem{What: "these objects no longer fit the provider's schema", Fix: "Run a cycle without --plan, or `tfdev reset`: the build that made them destroys them."}
	objects := slices.DeleteFunc(s.Ours(), func(o *tfstate.Object) bool {
		known := s.schema == nil || s.schema.Of("resource", o.Type) != nil
		return known && !slices.ContainsFunc(outcome.Diagnostics, func(d engine.Diagnostic) bool { return d.Address == o.Address })
	})
	if len(objects) == 0 {
		objects = s.Ours()
	}
	problem.Objects = Describe(objects)
	kept := keptSet(s.Kept(Created))
	if slices.ContainsFunc(objects, func(o *tfstate.Object) bool { return kept[o.Address] != "" }) {
		problem.What = "these protected objects no longer fit the provider's schema, so nothing was applied"
		problem.Fix = "Undo the change to the schema, or give the resource a state upgrader (MoveState, for a new type name).\nOr take each in afresh: tfdev tf state rm ADDRESS, then tfdev tf import ADDRESS ID"
	}
	return problem
}
