package private

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A Scratch is a folder for one process's passing files.
type Scratch struct {
	Dir  string
	lock *flock.Flock
}

// NewScratch makes one under parent/.tfdev/, and removes those of processes that were killed.
func NewScratch(parent string) (*Scratch, error) {
	top, err := Dir(parent, "tmp")
	if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(top)
	for _, entry := range entries {
		old := &Scratch{Dir: filepath.Join(top, entry.Name())}
		// A young folder's owner may not have taken its lock yet.
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute && old.take() {
			_ = old.Close() // The next run tries again.
		}
	}
	s := &Scratch{}
	if s.Dir, err = os.MkdirTemp(top, ""); err != nil {
		return nil, err
	}
	s.take()
	return s, nil
}

func (s *Scratch) take() bool {
	s.lock = flock.New(filepath.Join(s.Dir, "lock"))
	taken, _ := s.lock.TryLock()
	return taken
}

// Close removes the folder.
func (s *Scratch) Close() error { return errors.Join(s.lock.Unlock(), os.RemoveAll(s.Dir)) }
