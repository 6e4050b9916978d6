package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// backup saves the state, with the record beside it so that Undo knows whose the objects are.
func (s *Session) backup(forgotten bool) error {
	path, err := s.Files.Backup()
	if path == "" || err != nil {
		return err
	}
	beside := s.record
	beside.Forgotten = forgotten
	return private.Save(path+".json", beside)
}

// LastBackup returns the path of the newest backup, or nothing.
func (s *Session) LastBackup() string {
	if backups := s.Files.Backups(); len(backups) > 0 {
		return backups[len(backups)-1]
	}
	return ""
}

// clear removes the state. The record goes first: killed in between, tfdev then refuses the state instead of restoring it.
func (s *Session) clear() error {
	s.record, s.State = record{Format: private.Current, Accepted: true}, &tfstate.State{}
	if err := s.store.save(s.record); err != nil {
		return err
	}
	if err := os.Remove(s.store.path("last.tfstate")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_, err := s.Files.Clear()
	return err
}

// Forget backs up and clears the state without destroying anything. It returns the objects left behind.
func (s *Session) Forget() ([]*tfstate.Object, error) {
	if s.remote {
		return nil, s.refusal()
	}
	left := s.State.Objects
	if err := s.backup(len(left) > 0); err != nil {
		return nil, err
	}
	return left, s.clear()
}

// Undo brings back the records in the newest backup.
func (s *Session) Undo(ctx context.Context) error {
	backup := s.LastBackup()
	switch {
	case s.remote:
		return s.refusal()
	case len(s.State.Objects) > 0:
		return &report.Problem{What: "the state holds objects, whose records an undo would lose", Objects: tfstate.Addresses(s.State.Objects), Fix: "Destroy them with `tfdev reset`, then copy the backup that you want from " + s.store.top("backups") + "."}
	case backup == "":
		return &report.Problem{What: "there is no backup to bring back", Fix: "tfdev makes one each time it resets a state that holds something."}
	}
	beside, err := private.Load[record](backup + ".json")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.Files.Restore(backup); err != nil {
		return err
	}
	s.record = beside
	s.record.Format, s.record.Forgotten = private.Current, false
	return s.settle(ctx, nil, nil)
}

// Unlock drops this provider's entries from the lock file.
func (s *Session) Unlock() error { return s.Files.RemoveLockEntries(texts(s.addresses())...) }
