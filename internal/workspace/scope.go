package workspace

import (
	"fmt"
	"slices"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A Scope is how much a destroy takes. Kept objects are outside every one.
// The zero Scope is a rebuild's: this provider's objects that tfdev created, and those that depend on them.
type Scope struct {
	// AllProviders adds the other providers' objects that tfdev created.
	AllProviders bool
	// AnyOrigin adds the objects that are kept only for not being proven to be tfdev's.
	AnyOrigin bool
	// Trial, if set, adds the other providers' objects that were made since it started.
	Trial *Trial
	// Only, if set, are the addresses that it is aimed at in place of all those. The rest are for a later destroy.
	Only []string
}

// Rebuild is the zero Scope.
var Rebuild = Scope{}

// A Trial is a spell of applies that leave the workspace as they found it. They do not so much as update a kept object.
type Trial struct{ before map[string]bool }

// StartTrial starts one from the present state.
func (s *Session) StartTrial() *Trial {
	trial := &Trial{before: map[string]bool{}}
	for _, o := range s.State().Objects {
		trial.before[o.Address] = true
	}
	return trial
}

// Made reports whether the object at an address came after the trial's start.
func (t *Trial) Made(address string) bool { return t != nil && !t.before[address] }

// doomed lists the objects that a destroy of this scope takes. sources are the provider's.
func (scope Scope) doomed(verdicts ledger.Verdicts, sources []tfaddr.Provider) []*tfstate.Object {
	return verdicts.Doomed(func(o *tfstate.Object) bool {
		if scope.Only != nil {
			return slices.Contains(scope.Only, o.Address)
		}
		return scope.AllProviders || slices.Contains(sources, o.Provider) || scope.Trial.Made(o.Address)
	})
}

// Doomed lists the objects that a destroy of this scope takes, as of the last step.
func (s *Session) Doomed(scope Scope) []*tfstate.Object {
	return scope.doomed(s.Verdicts(scope), s.providerSources())
}

// Verdicts says which objects a destroy of this scope must leave, as of the last step.
func (s *Session) Verdicts(scope Scope) ledger.Verdicts {
	rules := rulesOf(s.config, s.protection)
	rules.AnyOrigin = scope.AnyOrigin
	return s.store.Record().Judge(s.State(), rules)
}

func rulesOf(config *tfconf.Config, protection project.Protection) ledger.Rules {
	rules := ledger.Rules{Lifecycle: config.Lifecycle(), Needs: config.Needs}
	for _, text := range protection.Patterns {
		rules.Protect = append(rules.Protect, tfconf.NewPattern(text))
	}
	return rules
}

func (s *Session) unmatchedProtection() report.Problems {
	return unmatchedProtection(s.store.Record(), s.config, s.protection)
}

// unmatchedProtection warns of each entry of protect: that protects nothing, and is most likely mistyped.
func unmatchedProtection(record ledger.Record, config *tfconf.Config, p project.Protection) (warnings report.Problems) {
	if len(p.Patterns) == 0 || config.Incomplete() {
		return nil
	}
	for _, entry := range record.Unmatched(rulesOf(config, p), config.Resources()) {
		warning := &report.Problem{
			Warning: true,
			Kind:    report.Standing,
			What:    fmt.Sprintf("%q under protect: matches nothing in the configuration or the state", entry.Pattern),
			Fix:     "Correct it, or remove it.",
			Place:   report.Place{File: p.Sources[entry.Pattern]},
		}
		if entry.Nearest != "" {
			warning.Fix = fmt.Sprintf("Did you mean %s?", entry.Nearest)
		}
		warnings = append(warnings, warning)
	}
	return warnings
}

func (s *Session) providerSources() []tfaddr.Provider {
	return providerSourcesOf(s.tools.Project, s.store.Record())
}

// providerSourcesOf lists the source addresses that mean this provider, or did when the state was written.
func providerSourcesOf(p *project.Project, record ledger.Record) []tfaddr.Provider {
	all := p.Addresses()
	for _, text := range record.Applied.Addresses {
		if a, err := tfaddr.ParseProviderSource(text); err == nil && !slices.Contains(all, a) {
			all = append(all, a)
		}
	}
	return all
}

// ProviderObjects lists the objects in the state that belong to this provider, whoever created them.
func (s *Session) ProviderObjects() []*tfstate.Object {
	addresses := s.providerSources()
	others := func(o *tfstate.Object) bool { return !slices.Contains(addresses, o.Provider) }
	return slices.DeleteFunc(slices.Clone(s.State().Objects), others)
}

// inLedgerTerms converts a plan's changes, or its drift.
func inLedgerTerms(changes []engine.Change) []ledger.Change {
	converted := make([]ledger.Change, len(changes))
	for i, c := range changes {
		converted[i] = ledger.Change{
			Address: c.Resource.Address, From: c.Previous.Address, Action: c.Does(),
			Importing: c.Importing != nil, Tainted: c.Reason == "tainted",
		}
	}
	return converted
}

// overruled is the error for the plan of an apply that the ledger objects to. It is nil if there is no objection.
func overruled(objections []ledger.Objection) error {
	if len(objections) == 0 {
		return nil
	}
	problem := &report.Problem{
		What: "the plan would destroy or replace a protected object, so it was not applied",
		Fix: "Put its block back as it was, or let go of the object without destroying it: " +
			"tfdev tf state rm ADDRESS\nTo destroy it after all: tfdev tf apply",
	}
	for _, objection := range objections {
		problem.Objects = append(problem.Objects, objection.Kept.String())
		if objection.Tainted {
			problem.Detail = objection.Kept.Address + " is tainted by a failed apply; `tfdev tf untaint` clears that."
		}
	}
	return problem
}
