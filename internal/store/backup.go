package store

import (
	"cmp"
	"errors"
	"io/fs"
	"time"

	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A storedRecord is a record as it is on disk: the present one, or the one beside a backup.
type storedRecord struct {
	ledger.Record
	// Lasting marks a backup that may be the only record of a live object, and so is never removed.
	Lasting bool `json:"forgotten,omitempty"`

	migrated bool
}

// A Backup is a saved state. It has a record beside it, so that Undo knows whose the objects are.
type Backup struct {
	// Path is empty if the state held nothing to save.
	Path   string
	record ledger.Record
}

// BackUp saves the state, before a destroy.
func (s *Store) BackUp() (Backup, error) {
	path, err := s.files.Backup()
	if err != nil {
		return Backup{}, err
	}
	backup := Backup{path, s.record}
	return backup, backup.NoteDestroyed(nil)
}

// NoteDestroyed writes down which of the backup's objects are gone.
func (b Backup) NoteDestroyed(addresses []string) error {
	return saveBeside(b.Path, storedRecord{Record: b.record.ForBackup(addresses)})
}

func saveBeside(backup string, record storedRecord) error {
	if backup == "" {
		return nil
	}
	return private.Save(backup+".json", record)
}

// backUpLast saves the last copy of the state before it is overwritten, and returns where.
func (s *Store) backUpLast(discontinuity ledger.Doubt) (string, error) {
	if len(s.last) == 0 {
		return "", nil
	}
	if _, err := tfstate.Parse(s.last); err != nil {
		// An encrypted one is no backup that Undo could take.
		name := "replaced-" + time.Now().UTC().Format("20060102T150405.000Z") + ".tfstate"
		return s.path(name), s.write(name, s.last)
	}
	if err := s.write(lastFile, s.last); err != nil {
		return "", err
	}
	last := s.files
	last.StatePath = s.path(lastFile)
	path, err := last.Backup()
	if err != nil {
		return "", err
	}
	record := s.record.ForBackup(nil).Disowned(cmp.Or(discontinuity, ledger.LostTrack))
	return path, saveBeside(path, storedRecord{Record: record, Lasting: true})
}

// LastBackup returns the path of the newest backup, or nothing.
func (s *Store) LastBackup() string {
	if backups := s.files.Backups(); len(backups) > 0 {
		return backups[len(backups)-1]
	}
	return ""
}

// Clear backs the state up and removes it. Any objects in it are left behind.
func (s *Store) Clear() error {
	path, err := s.files.Backup()
	if err != nil {
		return err
	}
	beside := storedRecord{Record: s.record.ForBackup(nil), Lasting: len(s.state.Objects) > 0}
	if err := saveBeside(path, beside); err != nil {
		return err
	}
	// The record goes first: killed in between, tfdev then refuses the state instead of restoring it.
	s.record, s.state = s.record.Cleared(), &tfstate.State{}
	if err := errors.Join(s.save(), s.keepLast(nil)); err != nil {
		return err
	}
	_, err = s.files.Clear()
	return err
}

// Undo makes the newest backup the state. Sync after it.
func (s *Store) Undo() error {
	backup := s.LastBackup()
	switch {
	case len(s.state.Objects) > 0:
		return &report.Problem{
			What:    "the state holds objects, whose records an undo would lose",
			Objects: tfstate.Addresses(s.state.Objects),
			Fix:     "Destroy them with `tfdev reset`, then copy the backup that you want from " + s.Path("backups") + ".",
		}
	case backup == "":
		return &report.Problem{
			What: "there is no backup to bring back",
			Fix:  "tfdev makes one each time it resets a state that holds something.",
		}
	}
	beside, err := loadRecord(backup + ".json")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.files.Restore(backup); err != nil {
		return err
	}
	beside.Format, beside.Strays, beside.ProtectFiles = private.Current, s.record.Strays, s.record.ProtectFiles
	s.record = beside.Record
	return nil
}
