package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/report"
)

// A Journal takes down what the engine says during one command, for the next run to read if this one is killed.
type Journal struct {
	file   *os.File
	events []ledger.Event
}

// Begin notes on disk that a command is about to write the state. Close the journal, then Sync.
func (s *Store) Begin(command ledger.Command) (*Journal, error) {
	if err := s.makeDir(); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(s.path(journalFile), os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	s.record.Running = &command
	if err := s.save(); err != nil {
		s.record.Running = nil
		return nil, errors.Join(err, file.Close())
	}
	return &Journal{file: file}, nil
}

// DoubtRunning notes that the running apply may have read other files than those in its snapshot.
func (s *Store) DoubtRunning() { s.record.Running.Apply.Unsure = true }

// Add takes down a message, if the ledger has a use for it.
func (j *Journal) Add(m engine.Message) {
	events := eventsIn(m)
	if len(events) == 0 {
		return
	}
	j.events, m.Text = append(j.events, events...), ""
	_ = json.NewEncoder(j.file).Encode(m) // It only serves after a kill, and must not stop the apply.
}

// Close ends the journal, and returns all that it took down.
func (j *Journal) Close() []ledger.Event {
	_ = j.file.Close() // As above.
	return j.events
}

func (s *Store) readJournal() (events []ledger.Event) {
	journal, _ := os.ReadFile(s.path(journalFile))
	for line := range bytes.Lines(journal) {
		var m engine.Message
		if json.Unmarshal(line, &m) == nil {
			events = append(events, eventsIn(m)...)
		}
	}
	return events
}

// eventsIn puts a message of the engine's into the ledger's terms.
func eventsIn(m engine.Message) []ledger.Event {
	switch {
	case m.Type == engine.ChangeSummary:
		return []ledger.Event{{Kind: ledger.PlanComplete}}
	case m.Type == engine.PlannedChange && m.Change != nil:
		return plannedEvents(*m.Change)
	case m.Hook == nil:
		return nil
	}
	kind, matters := stepKinds[step{m.Type, m.Hook.Action}]
	if !matters {
		return nil
	}
	event := ledger.Event{Kind: kind, Address: m.Hook.Resource.Address}
	// A journal of format 1 does not have the key.
	isID := m.Hook.IDKey == "id" || m.Hook.IDKey == ""
	if kind == ledger.CreateComplete && isID {
		event.ID = m.Hook.ID
	}
	return []ledger.Event{event}
}

// A step is the start or end of one action of an apply.
type step struct {
	message engine.MessageType
	action  report.Action
}

var stepKinds = map[step]ledger.EventKind{
	{engine.ApplyStart, report.Create}:    ledger.CreateStarted,
	{engine.ApplyComplete, report.Create}: ledger.CreateComplete,
	{engine.ApplyErrored, report.Create}:  ledger.CreateFailed,
	{engine.ApplyComplete, report.Delete}: ledger.DeleteComplete,
}

func plannedEvents(change engine.Change) (events []ledger.Event) {
	add := func(kind ledger.EventKind) {
		events = append(events, ledger.Event{Kind: kind, Address: change.Resource.Address, From: change.Previous.Address})
	}
	if change.Previous.Address != "" {
		add(ledger.PlannedMove)
	}
	if change.Importing != nil {
		add(ledger.PlannedImport)
	}
	switch change.Does() {
	case report.Create, report.Replace:
		add(ledger.PlannedCreate)
	case report.Forget:
		add(ledger.PlannedForget)
	}
	return events
}
