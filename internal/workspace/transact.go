package workspace

import (
	"context"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/sandbox"
	"github.com/tfdev/tfdev/internal/store"
)

// A transaction is an engine command that may write the state.
type transaction struct {
	ledger.Command
	// planned are the messages of a saved plan. Its apply does not repeat a pure import or move.
	planned []engine.Message
	// overlay is that of the configuration which the command applies.
	overlay map[string][]byte
	run     func(watch func(engine.Message)) *engine.Outcome
}

// transact runs one. All that the next run needs to recover is on disk first, so a kill at any moment loses no record.
func (s *Session) transact(ctx context.Context, t transaction) (*engine.Outcome, []ledger.Event, error) {
	journal, err := s.store.Begin(t.Command)
	if err != nil {
		return nil, nil, err
	}
	for _, m := range t.planned {
		journal.Add(m)
	}
	outcome := t.run(journal.Add)
	events := journal.Close()
	if t.Apply.Snapshot != "" {
		_ = s.rereadConfig() // Files that no longer parse differ too.
		savedMeanwhile := sandbox.Take(s.config, t.overlay).Name() != t.Apply.Snapshot ||
			s.connection() != t.Apply.Connection
		if savedMeanwhile {
			s.store.DoubtRunning()
		}
	}
	return outcome, events, s.sync(ctx, store.Evidence{Ending: endingOf(outcome), Events: events})
}

func endingOf(outcome *engine.Outcome) ledger.Ending {
	providerDied := func(d engine.Diagnostic) bool {
		return strings.HasPrefix(d.Summary, "Plugin ") || d.Summary == "Request cancelled"
	}
	switch {
	case outcome.Err == nil:
		return ledger.Succeeded
	case outcome.EngineKilled() || slices.ContainsFunc(outcome.Diagnostics, providerDied):
		return ledger.Crashed
	}
	return ledger.Failed
}
