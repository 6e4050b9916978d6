package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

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
	toKept := verdicts.KeptChanges(inLedgerTerms(p.Planned))
	isKept := func(address string) bool { return toKept[address] != report.Kept{} }
	touched := func(p *plan) []string {
		changed := engine.Addresses(p.Planned, report.Update, report.Replace, report.Delete)
		return slices.DeleteFunc(changed, func(address string) bool { return !isKept(address) })
	}
	if len(touched(p)) == 0 {
		return p, nil
	}
	op := p.op
	others := slices.DeleteFunc(engine.Addresses(p.Planned, report.Create, report.Update, report.Replace), isKept)
	op.Targets = append([]string{noTarget}, others...)
	narrowed := site.plan(ctx, op)
	maps.Copy(toKept, verdicts.KeptChanges(inLedgerTerms(narrowed.Planned)))
	if narrowed.Err != nil || len(touched(narrowed)) == 0 {
		return narrowed, nil //nolint:nilerr // The caller explains a plan that has failed.
	}
	return nil, &report.Problem{
		What:    "the apply would change protected objects that the others depend on, and a check leaves those as they are",
		Objects: touched(narrowed),
		Fix:     "Apply that change first with `tfdev up`, or keep it out of the --update file.",
	}
}
