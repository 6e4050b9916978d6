package private

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A Scratch is a folder for one process's passing files. If the process is killed, a later one removes it.
type Scratch struct {
	Dir string
	// top holds Dir, and the lock that shows its owner to be alive.
	top  string
	lock *flock.Flock
}

// NewScratch makes one under parent/.tfdev/.
func NewScratch(parent string) (*Scratch, error) {
	dir, err := Dir(parent, "tmp")
	if err != nil {
		return nil, err
	}
	sweep(dir, "")
	return newScratch(dir, "")
}

// tempPrefixes start the names of tfdev's folders in the system's temporary one. The later ones are an older tfdev's.
var tempPrefixes = []string{"tfdev-tmp-", "tfdev-twin-", "tfdev-schema-", "tfdev-ref-"}

// NewTemp makes one in the system's temporary folder, for what must lie outside the user's own.
func NewTemp() (*Scratch, error) { return newScratch(os.TempDir(), tempPrefixes[0]) }

// SweepTemp removes the folders of NewTemp that killed processes have left. They may hold a state or credentials.
func SweepTemp() { sweep(os.TempDir(), tempPrefixes...) }

func newScratch(parent, prefix string) (*Scratch, error) {
	top, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	s := scratchAt(top)
	_, _ = s.lock.TryLock() // Where locks do not work, no sweep gets one either.
	// Dir comes after the lock, so a folder that has Dir and no holder is dead.
	if err := os.Mkdir(s.Dir, 0o700); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func scratchAt(top string) *Scratch {
	return &Scratch{Dir: filepath.Join(top, "work"), top: top, lock: flock.New(filepath.Join(top, "lock"))}
}

// unlockedLife is how long a folder that never took a lock is left alone.
const unlockedLife = time.Hour

func sweep(parent string, prefixes ...string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		named := slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(entry.Name(), p) })
		if !named || !entry.IsDir() {
			continue
		}
		info, err := entry.Info()
		if err != nil || !Mine(info) {
			continue
		}
		old := scratchAt(filepath.Join(parent, entry.Name()))
		if _, err := os.Stat(old.Dir); err != nil && time.Since(info.ModTime()) < unlockedLife {
			continue
		}
		if dead, _ := old.lock.TryLock(); dead {
			_ = old.Close() // The next run tries again.
		}
	}
}

// Close removes the folder.
func (s *Scratch) Close() error { return errors.Join(s.lock.Unlock(), os.RemoveAll(s.top)) }
