package workspace

import (
	"context"
	"errors"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A Misfit is the error of an Apply that changed nothing, as the build cannot read the state.
// A Destroy, which uses the old build, may cure that.
type Misfit struct {
	// Problems are the engine's words for it.
	report.Problems
}

func (m *Misfit) Unwrap() error { return m.Problems }

// failure explains a failed plan or apply. The state is the cause if a plan
// fails on it, and passes without it; the engine's words for that are many, and mislead.
func (s *Session) failure(ctx context.Context, b build.Build, outcome *engine.Outcome) error {
	problems := s.Explain(ctx, b, outcome)
	mayMisfit := len(outcome.Started) == 0 && len(s.ProviderObjects()) > 0 && !s.store.Hidden() && s.Rebuilt(b)
	if !mayMisfit || slices.ContainsFunc(problems, isCrash) {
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
	misfits, outdated := s.misfits(outcome), outdated(s.ProviderObjects(), s.tools.Secrets().Schema)
	switch {
	case s.anyKept(misfits):
		return errors.Join(problems, keptMisfits(misfits))
	case len(outdated) > 0:
		// The author is writing an upgrader, or owes users one. Old objects are all that it can be tried on.
		return errors.Join(problems, &report.Problem{
			What:    "these objects are kept in their schema's old version, to try the upgrade on",
			Objects: tfstate.Describe(outdated),
			Fix:     "Mend the upgrade, and run again. To start afresh instead: tfdev reset",
		})
	}
	return errors.Join(&Misfit{problems}, &report.Problem{
		What:    "these objects no longer fit the provider's schema",
		Objects: tfstate.Describe(misfits),
		Fix:     "Run a cycle without --plan, or `tfdev reset`: the build that made them destroys them.",
	})
}

// outdated returns the objects that were saved under a lower version of their schema, or of their identity's.
func outdated(objects []*tfstate.Object, present *schema.Schema) []*tfstate.Object {
	if present == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(objects), func(o *tfstate.Object) bool {
		resource, identity := present.ResourceSchemas[o.Type], present.ResourceIdentitySchemas[o.Type]
		schemaRaised := resource != nil && o.Versions().Schema < resource.Version
		identityRaised := identity != nil && len(o.Identity) > 0 && o.Versions().Identity < identity.Version
		return !schemaRaised && !identityRaised
	})
}

// misfits returns the objects that the build cannot read, as far as the engine and the schema tell.
func (s *Session) misfits(outcome *engine.Outcome) []*tfstate.Object {
	present := s.tools.Secrets().Schema
	objects := slices.DeleteFunc(s.ProviderObjects(), func(o *tfstate.Object) bool {
		typeIsKnown := present == nil || present.Of("resource", o.Type) != nil
		blamed := slices.ContainsFunc(outcome.Diagnostics, func(d engine.Diagnostic) bool { return d.Address == o.Address })
		return typeIsKnown && !blamed
	})
	if len(objects) == 0 {
		return s.ProviderObjects()
	}
	return objects
}

func (s *Session) anyKept(objects []*tfstate.Object) bool {
	verdicts := s.Verdicts(Rebuild).ByAddress()
	return slices.ContainsFunc(objects, func(o *tfstate.Object) bool { return verdicts[o.Address].Kept != ledger.NotKept })
}

func keptMisfits(objects []*tfstate.Object) *report.Problem {
	return &report.Problem{
		What:    "these protected objects no longer fit the provider's schema, so nothing was applied",
		Objects: tfstate.Describe(objects),
		Fix: "Undo the change to the schema, or give the resource a state upgrader (MoveState, for a new type name).\n" +
			"Or take each in afresh: tfdev tf state rm ADDRESS, then tfdev tf import ADDRESS ID",
	}
}
