package workspace

import (
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
)

// A Trial is a spell of applies that leave the workspace as they found it. They do not
// so much as update a protected object, and a destroy takes all that they made, of any provider.
type Trial struct {
	// Before holds the addresses that were in the state at the start.
	Before map[string]bool
	// Files stand in for, or join, those of the configuration, by absolute path.
	Files map[string][]byte
	// Targets, if any, are all that an apply takes.
	Targets []string
	// Plan, if set, is a saved plan of the present files that the caller has judged. An apply takes it as it is.
	Plan string
}

// StartTrial starts one from the present state.
func (s *Session) StartTrial() {
	s.Trial = &Trial{Before: map[string]bool{}}
	for _, o := range s.State.Objects {
		s.Trial.Before[o.Address] = true
	}
}

// planTrial plans an apply. Outside a Trial, that is all that it does.
func (s *Session) planTrial(ctx context.Context, b build.Build, op engine.Op, kept []report.Kept) (*engine.Outcome, error) {
	at, err := s.Site(ctx, b)
	if err != nil {
		return nil, err
	}
	defer at.Close()
	op.Vars = at.Vars
	plan := at.Runner.Plan(ctx, op)
	if s.Trial == nil || plan.Err != nil {
		return plan, nil
	}
	why := protectedIn(plan.Planned, kept)
	touched := func() []string {
		addresses := engine.Addresses(plan.Planned, report.Update, report.Replace, report.Delete)
		return slices.DeleteFunc(addresses, func(address string) bool { return why[address] == "" })
	}
	if len(touched()) == 0 {
		return plan, nil
	}
	// The first target matches nothing. With none at all, the engine would take everything.
	op.Targets = []string{"terraform_data.tfdev_nothing"}
	for _, address := range engine.Addresses(plan.Planned, report.Create, report.Update, report.Replace) {
		if why[address] == "" {
			op.Targets = append(op.Targets, address)
		}
	}
	if plan = at.Runner.Plan(ctx, op); plan.Err != nil || len(touched()) == 0 {
		return plan, nil
	}
	return nil, &report.Problem{
		What: "the apply would change protected objects that the others depend on, and a check leaves those as they are", Objects: touched(),
		Fix: "Apply that change first with `tfdev up`, or keep it out of the --update file.",
	}
}
