package workspace

import (
	"context"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/store"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// LastBackup returns the path of the newest backup, or nothing.
func (s *Session) LastBackup() string { return s.store.LastBackup() }

// Forget backs up and clears the state without destroying anything. It returns the objects left behind.
func (s *Session) Forget() ([]*tfstate.Object, error) {
	if s.store.Hidden() {
		return nil, refusal(s.store)
	}
	left := s.State().Objects
	return left, s.store.Clear()
}

// Undo brings back the records in the newest backup.
func (s *Session) Undo(ctx context.Context) error {
	if s.store.Hidden() {
		return refusal(s.store)
	}
	if err := s.store.Undo(); err != nil {
		return err
	}
	return s.sync(ctx, store.Evidence{})
}

// RemoveLockEntries drops this provider's entries from the lock file.
func (s *Session) RemoveLockEntries() error {
	var addresses []string
	for _, a := range s.providerSources() {
		addresses = append(addresses, a.String())
	}
	return s.store.Files().RemoveLockEntries(addresses...)
}

// dropDeletedRecords takes out of the state the objects that tfdev has destroyed once, and that an undo or
// a kill has brought back. A second Delete could hit another's object, as an id may be given out again.
func (s *Session) dropDeletedRecords(ctx context.Context) error {
	var deleted []string
	for _, e := range s.store.Record().Objects {
		if e.Origin == ledger.Deleted {
			deleted = append(deleted, e.Address)
		}
	}
	if len(deleted) == 0 {
		return nil
	}
	if len(deleted) == len(s.State().Objects) {
		return s.store.Clear()
	}
	if _, err := s.Init(ctx); err != nil {
		return err
	}
	if err := s.equip(s.runner); err != nil {
		return err
	}
	s.runner.Skip(s.providerSources())
	remove := func(func(engine.Message)) *engine.Outcome {
		_, err := s.runner.State(ctx, "rm", append([]string{"-backup=" + s.Scratch("removed.tfstate")}, deleted...)...)
		return &engine.Outcome{Err: err}
	}
	outcome, _, err := s.transact(ctx, transaction{Command: ledger.Command{Kind: ledger.NoNewObjects}, run: remove})
	if err != nil {
		return err
	}
	return s.Explainer().Error(outcome.Err)
}
