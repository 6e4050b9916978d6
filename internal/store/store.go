// Package store keeps a workspace's .tfdev folder: the ledger's record, the last copy of
// the state, the backups, and the build and configuration that can destroy the objects.
package store

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/testenv"
)

// A Store is the .tfdev folder of one workspace, seen from one of the engine's own workspaces.
// Hold the folder's Lock while changing it.
type Store struct {
	files  testenv.Workspace
	record ledger.Record
	// saved digests the record on disk.
	saved string
	// last is the state file as the record saw it. It is empty for a remote state, and never clear for an encrypted one.
	last []byte
	// restorable says that last may be put back in place of a lost state.
	restorable bool
	state      *tfstate.State
	hidden     bool
	parsed     [2]*tfstate.State
}

// Open reads the record, and writes nothing. earlier, which may be nil, is the Store that this
// process had last: if the folder has been deleted since, it alone knows what was there.
func Open(files testenv.Workspace, earlier *Store) (*Store, error) {
	s := &Store{files: files, restorable: true, state: &tfstate.State{}, hidden: files.StatePath == ""}
	if earlier != nil {
		s.parsed = earlier.parsed
	}
	s.last, _ = os.ReadFile(s.path(lastFile)) // Without it, a lost state is only reported.
	stored, err := loadRecord(s.path(recordFile))
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && earlier != nil && earlier.path("") == s.path(""):
		// Another tfdev may have worked here in between, so this is good for naming objects, not for claiming them.
		s.record, s.last, s.restorable = earlier.record.Disowned(ledger.RecordLost), earlier.last, false
		s.record.Accepted = false
	case missing:
		s.record = ledger.Record{Format: private.Current}
	case err != nil:
		return nil, err
	default:
		s.record, s.saved = stored.Record, private.Digest(stored.Record)
	}
	if stored.migrated {
		s.finishMigration()
	}
	return s, nil
}

// The files of one state.
const (
	recordFile  = "record.json"
	lastFile    = "last.tfstate"
	journalFile = "journal"
)

// Path returns one in the .tfdev folder.
func (s *Store) Path(elem ...string) string {
	return filepath.Join(append([]string{s.files.Dir, private.Name}, elem...)...)
}

func (s *Store) path(file string) string { return s.Path("states", url.PathEscape(s.files.Name), file) }

// write replaces one of the state's files. It makes the folder each time, as git clean may have taken it.
func (s *Store) write(file string, data []byte) error {
	if err := s.makeDir(); err != nil {
		return err
	}
	return private.Write(s.path(file), data)
}

func (s *Store) makeDir() error {
	_, err := private.Dir(s.files.Dir, "states", url.PathEscape(s.files.Name))
	return err
}

// Files says where the engine keeps the state and the lock file.
func (s *Store) Files() *testenv.Workspace { return &s.files }

// Record returns the ledger's record, as of the last Sync.
func (s *Store) Record() ledger.Record { return s.record }

// State returns the state, as of the last Sync.
func (s *Store) State() *tfstate.State { return s.state }

// Hidden reports whether only the engine can read the state, as it is remote or encrypted.
// tfdev then neither backs it up nor clears it.
func (s *Store) Hidden() bool { return s.hidden }

// Accept notes that the user has told tfdev to work around whatever the state holds.
func (s *Store) Accept() error {
	s.record.Accepted = true
	return s.save()
}

// RememberProtectFiles notes the settings files that protect objects here.
func (s *Store) RememberProtectFiles(paths []string) error {
	s.record.ProtectFiles = paths
	return s.save()
}

func (s *Store) save() error {
	digest := private.Digest(s.record)
	if digest == s.saved && exists(s.path(recordFile)) {
		return nil
	}
	if err := s.makeDir(); err != nil {
		return err
	}
	if err := private.Save(s.path(recordFile), s.record); err != nil {
		return err
	}
	s.saved = digest
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Known reports whether tfdev has been in the workspace at dir.
func Known(dir string) bool { return exists(filepath.Join(dir, private.Name)) }

// Trust notes that rebuilds in the workspace at dir may destroy what tfdev created, without asking.
func Trust(dir string) error {
	top, err := private.Dir(dir)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(top, "trusted"), nil, 0o600)
}

// Trusted reports whether Trust was called for the workspace at dir.
func Trusted(dir string) bool { return exists(filepath.Join(dir, private.Name, "trusted")) }
