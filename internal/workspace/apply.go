package workspace

import (
	"context"
	"fmt"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/sandbox"
)

// ErrRerouted marks an Apply that changed nothing, as the provider block now leads away from the objects.
// A Destroy, which goes through the old block, may cure that.
var ErrRerouted = fmt.Errorf("the provider block points elsewhere: %w", report.ErrReported)

// ApplyOptions make an apply differ from the cycle's.
type ApplyOptions struct {
	Variation
	// Targets, if any, are all that the apply takes.
	Targets []string
	// Trial, if set, makes the apply leave kept objects exactly as they are.
	Trial *Trial
	// Plan, if set, is a saved plan of the present files that the caller has judged. It is applied as it is.
	Plan string
}

// A Result is what an apply did, or what a plan would do.
type Result struct {
	Changes  []report.Change
	Outputs  []report.Output
	Warnings report.Problems
	// Planned is what an apply set out to do, which is more than Changes if it failed.
	Planned []engine.Change
}

// Rebuilt reports whether other code than b's wrote the state last.
func (s *Session) Rebuilt(b build.Build) bool { return !b.ActsAs(s.store.Applied()) }

// Apply applies the present configuration with b. It stops first if that would destroy a kept object.
func (s *Session) Apply(ctx context.Context, b build.Build, opts ApplyOptions) (Result, error) {
	defer s.gate.Release()
	if err := s.read(ctx, opts.Variation); err != nil {
		return Result{}, err
	}
	command, err := s.prepareApply(ledger.OwnApply, b, opts.Files)
	if err != nil {
		return Result{}, err
	}
	site, err := s.site(ctx, b, opts.Files)
	if err != nil {
		return Result{}, err
	}
	defer site.Close()

	op, checked := engine.Op{Vars: site.Vars, Targets: opts.Targets}, &plan{Outcome: &engine.Outcome{}}
	if opts.Plan != "" {
		op = site.ApplyOf(engine.Op{PlanFile: opts.Plan})
	} else if s.needsCheck(command, opts) {
		if checked, err = s.checkedPlan(ctx, b, site, s.rerouting(command.Apply), opts); err != nil {
			return Result{}, err
		}
		op = site.ApplyOf(checked.op)
	}
	if err := s.serve(ctx, s.runner, b); err != nil {
		return Result{}, err
	}

	defer report.Running(s.tools.Reporter, "applying")()
	before := s.State()
	outcome, _, err := s.transact(ctx, s.applying(ctx, command, op, checked, opts.Files))
	if err != nil {
		return Result{}, err
	}
	outcome.Diagnostics = append(checked.Diagnostics, outcome.Diagnostics...)
	if op.PlanFile != "" {
		// The apply of a saved plan does not repeat a pure import or move.
		outcome.Planned = checked.Planned
	}
	s.learnUnsavedSecrets(ctx, b, outcome, opts)
	result := Result{Changes: s.changesMade(ctx, b, before, outcome, op), Planned: outcome.Planned}
	if outcome.Err != nil {
		return result, s.failure(ctx, b, outcome)
	}
	result.Outputs, result.Warnings = outputsOf(s.State()), s.Explain(ctx, b, outcome)
	return result, nil
}

// applying returns the transaction that applies op in the workspace. checked is the plan that op names, if any.
func (s *Session) applying(
	ctx context.Context, command ledger.Command, op engine.Op, checked *plan, overlay map[string][]byte,
) transaction {
	run := func(watch func(engine.Message)) *engine.Outcome {
		op.Watch = watch
		return s.runner.Apply(ctx, op)
	}
	return transaction{Command: command, planned: checked.messages, overlay: overlay, run: run}
}

// prepareApply stores the configuration that an apply of b is about to use, and describes the command.
func (s *Session) prepareApply(
	kind ledger.CommandKind, b build.Build, overlay map[string][]byte,
) (ledger.Command, error) {
	snapshot := sandbox.Take(s.config, overlay)
	command := ledger.Command{Kind: kind, Apply: s.describeApply(b, snapshot)}
	for _, block := range s.config.Lifecycle().Imports {
		command.Imports = append(command.Imports, block.To.String())
	}
	return command, s.store.KeepSnapshot(snapshot)
}
