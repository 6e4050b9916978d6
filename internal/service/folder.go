package service

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
)

// The files in the provider's .tfdev folder.
const (
	recordFile = "service.json"
	logFile    = "service.log"
	oldLogFile = "service.old.log"
)

// A record says what has been started, for the commands that come later.
type record struct {
	// Service digests the settings that Process was started with. It is empty if there are only hooks.
	Service string    `json:"service,omitempty"`
	Process proc.ID   `json:"process,omitzero"`
	Program string    `json:"program,omitempty"`
	Address string    `json:"address,omitempty"`
	Started time.Time `json:"started,omitzero"`
	Ready   bool      `json:"ready,omitempty"`
	// Setup digests the hook that was begun, for which a teardown is owed. SetUp says that it succeeded.
	Setup string `json:"setup,omitempty"`
	SetUp bool   `json:"set_up,omitempty"`
}

type storedRecord struct {
	private.Format
	record
	// Folder tells the .tfdev folder from a copy of it, whose commands must not stop this one's service.
	Folder uint64 `json:"folder"`
}

// A folder is where separate tfdev processes meet. The system frees the locks of one that is killed.
type folder struct {
	root string
	// turn is held by the one command that is joining or leaving.
	turn *flock.Flock
	// users is held, shared, by each command that needs the service.
	users *flock.Flock
}

func newFolder(root string) *folder {
	f := &folder{root: root}
	f.turn, f.users = flock.New(f.path("hooks.lock")), flock.New(f.path("service.lock"))
	return f
}

func (f *folder) path(file string) string { return filepath.Join(f.root, private.Name, file) }

// takeTurn waits until no other command is joining or leaving, and reports whether none uses the service.
func (f *folder) takeTurn(ctx context.Context, r report.Reporter) (alone bool, err error) {
	if _, err := private.Dir(f.root); err != nil {
		return false, err
	}
	if got, _ := f.turn.TryLock(); !got {
		defer report.Busy(r, "waiting for another tfdev to start or stop the service")()
		if _, err := f.turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return false, err
		}
	}
	return f.isUnused(), nil
}

// isUnused needs the turn, and gives up this command's own use.
func (f *folder) isUnused() bool {
	_ = f.users.Unlock() // If that fails, so does the next line.
	unused, _ := f.users.TryLock()
	return f.users.Unlock() == nil && unused
}

func (f *folder) endTurn() error       { return f.turn.Unlock() }
func (f *folder) endTurnAsUser() error { return errors.Join(f.users.RLock(), f.endTurn()) }
func (f *folder) isUser() bool         { return f.users.RLocked() }

// inUse reports whether some command is starting, using or stopping the service.
func (f *folder) inUse() bool {
	got, _ := f.turn.TryLock()
	defer f.turn.Close()
	return !got || !f.isUnused()
}

func hasRecord(root string) bool {
	_, err := os.Stat(filepath.Join(root, private.Name, recordFile))
	return err == nil
}

func (f *folder) load() (r record, found bool, err error) {
	stored, err := private.Load[storedRecord](f.path(recordFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return record{}, false, nil
	case err != nil || stored.Folder != private.FileNumber(f.path("")):
		return record{}, false, err
	}
	return stored.record, true, nil
}

// save removes the file if there is nothing to remember.
func (f *folder) save(r record) error {
	if r == (record{}) {
		return os.RemoveAll(f.path(recordFile))
	}
	dir, err := private.Dir(f.root)
	if err != nil {
		return err
	}
	return private.Save(f.path(recordFile), storedRecord{private.Current, r, private.FileNumber(dir)})
}
