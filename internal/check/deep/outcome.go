package deep

import (
	"github.com/tfdev/tfdev/internal/check/probe"
)

// noteOutcome keeps what a step shows of the API itself, whether or not the provider was at fault.
func (r *run) noteOutcome(l *lane, a attempt) {
	wasNotSent := a.planned == nil || a.planned.Actions.NoOp()
	if wasNotSent || a.failure != nil && passing.MatchString(inShort(a.failure)) {
		return
	}
	outcome := r.Outcome(l.origin.Object, a.saved, a.imported, a.failure)
	outcome.Sent, outcome.InPlace = probe.ToJSON(l.values(), l.word), a.isInPlace()
	if l.argument != nil && l.step().Kind != probe.Setup {
		outcome.Argument, outcome.Kind = l.argument.Name, l.step().Kind
	}
	if outcome.InPlace {
		if outcome.Before = l.imported; l.imported == nil {
			outcome.Before = a.planned.Before
		}
	}
	r.Outcomes = append(r.Outcomes, outcome)
}
