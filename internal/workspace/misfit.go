package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// ErrMisfit marks an Apply that changed nothing, as the build cannot read the state.
// A Destroy, which uses the old build, may cure that.
var ErrMisfit = fmt.Errorf("the state no longer fits the schema: %w", report.ErrReported)

// failure explains a failed plan or apply. The state is the cause if a plan
// fails on it, and passes without it; the engine's words for that are many, and mislead.
func (s *Session) failure(ctx context.Context, b build.Build, outcome *engine.Outcome) error {
	problems := s.Explain(ctx, b, outcome)
	mayMisfit := len(outcome.Started) == 0 && len(s.ProviderObjects()) > 0 && !s.store.Hidden() && s.Rebuilt(b)
	if !mayMisfit {
		return problems
	}
	site, err := s.site(ctx, b, nil)
	if err != nil {
		return errors.Join(problems, err)
	}
	if site.plan(ctx, engine.Op{NoRefresh: true}).Err == nil {
		return problems
	}
	if without := site.plan(ctx, engine.Op{NoRefresh: true, State: s.Scratch("none.tfstate")}); without.Err != nil {
		// The configuration is at fault in any case, and must be mended first.
		return s.Explain(ctx, b, without.Outcome)
	}
	return errors.Join(ErrMisfit, s.misfit(outcome))
}

func (s *Session) misfit(outcome *engine.Outcome) *report.Problem {
	schema := s.tools.Secrets().Schema
	objects := slices.DeleteFunc(s.ProviderObjects(), func(o *tfstate.Object) bool {
		typeIsKnown := schema == nil || schema.Of("resource", o.Type) != nil
		blamed := slices.ContainsFunc(outcome.Diagnostics, func(d engine.Diagnostic) bool { return d.Address == o.Address })
		return typeIsKnown && !blamed
	})
	if len(objects) == 0 {
		objects = s.ProviderObjects()
	}
	verdicts := s.Verdicts(Rebuild).ByAddress()
	if slices.ContainsFunc(objects, func(o *tfstate.Object) bool { return verdicts[o.Address].Kept != ledger.NotKept }) {
		return &report.Problem{
			What:    "these protected objects no longer fit the provider's schema, so nothing was applied",
			Objects: tfstate.Describe(objects),
			Fix: "Undo the change to the schema, or give the resource a state upgrader (MoveState, for a new type name).\n" +
				"Or take each in afresh: tfdev tf state rm ADDRESS, then tfdev tf import ADDRESS ID",
		}
	}
	return &report.Problem{
		What:    "these objects no longer fit the provider's schema",
		Objects: tfstate.Describe(objects),
		Fix:     "Run a cycle without --plan, or `tfdev reset`: the build that made them destroys them.",
	}
}
