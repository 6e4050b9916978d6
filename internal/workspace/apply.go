package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/sandbox"
	"github.com/tfdev/tfdev/internal/tfstate"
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

// Rebuilt reports whether another build than b wrote the state last.
func (s *Session) Rebuilt(b build.Build) bool { return s.store.Record().Applied.Build != b.ID }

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
func (s *Session) prepareApply(kind ledger.CommandKind, b build.Build, overlay map[string][]byte) (ledger.Command, error) {
	snapshot := sandbox.Take(s.config, overlay)
	command := ledger.Command{Kind: kind, Apply: s.describeApply(b, snapshot)}
	for _, block := range s.config.Lifecycle().Imports {
		command.Imports = append(command.Imports, block.To.String())
	}
	return command, s.store.KeepSnapshot(snapshot)
}

// needsCheck reports whether an apply must be planned and judged first. If not, one command does what two would.
func (s *Session) needsCheck(command ledger.Command, opts ApplyOptions) bool {
	inSandbox, imports := opts.Files != nil, len(command.Imports) > 0
	return inSandbox || imports || s.rerouting(command.Apply).Any() || len(s.Verdicts(Rebuild).Kept()) > 0
}

// checkedPlan returns a saved plan that harms no kept object, and looks in the right account.
func (s *Session) checkedPlan(
	ctx context.Context, b build.Build, site *Site, rerouting ledger.Rerouting, opts ApplyOptions,
) (*plan, error) {
	defer report.Running(s.tools.Reporter, "planning")()
	p := site.plan(ctx, engine.Op{Targets: opts.Targets, PlanFile: s.Scratch("apply.tfplan")})
	if opts.Trial != nil && p.Err == nil {
		var err error
		if p, err = s.planAroundKept(ctx, site, p); err != nil {
			return nil, err
		}
	}
	if p.Err != nil {
		return nil, s.failure(ctx, b, p.Outcome)
	}
	// The engine refuses a saved plan once the state has changed, so this reading is the one that it applies to.
	if err := s.readState(ctx); err != nil {
		return nil, err
	}
	verdicts := s.Verdicts(Rebuild)
	if astray := s.astray(p.Drift, rerouting, b); len(astray) > 0 {
		index := verdicts.ByAddress()
		kept := func(o *tfstate.Object) bool { return index[o.Address].Kept != ledger.NotKept }
		if rerouting.ProviderBlock && !s.store.Hidden() && !slices.ContainsFunc(astray, kept) {
			return nil, errors.Join(ErrRerouted, wrongAccount(astray, rerouting))
		}
		return nil, wrongAccount(astray, rerouting)
	}
	return p, overruled(verdicts.CheckApply(inLedgerTerms(p.Planned), s.config.Lifecycle().Released))
}

// noTarget matches nothing. With no target at all, the engine would take everything.
const noTarget = "terraform_data.tfdev_nothing"

// planAroundKept returns a plan that changes no kept object: the one given, or else one aimed at the others.
func (s *Session) planAroundKept(ctx context.Context, site *Site, p *plan) (*plan, error) {
	verdicts := s.Verdicts(Rebuild)
	protected := verdicts.Protected(inLedgerTerms(p.Planned))
	isProtected := func(address string) bool { return protected[address] != report.Kept{} }
	touched := func(p *plan) []string {
		changed := engine.Addresses(p.Planned, report.Update, report.Replace, report.Delete)
		return slices.DeleteFunc(changed, func(address string) bool { return !isProtected(address) })
	}
	if len(touched(p)) == 0 {
		return p, nil
	}
	op := p.op
	others := slices.DeleteFunc(engine.Addresses(p.Planned, report.Create, report.Update, report.Replace), isProtected)
	op.Targets = append([]string{noTarget}, others...)
	narrowed := site.plan(ctx, op)
	maps.Copy(protected, verdicts.Protected(inLedgerTerms(narrowed.Planned)))
	if narrowed.Err != nil || len(touched(narrowed)) == 0 {
		return narrowed, nil
	}
	return nil, &report.Problem{
		What:    "the apply would change protected objects that the others depend on, and a check leaves those as they are",
		Objects: touched(narrowed),
		Fix:     "Apply that change first with `tfdev up`, or keep it out of the --update file.",
	}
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
