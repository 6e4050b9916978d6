package edit

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
)

const (
	stagingPrefix = ".tfdev-edit-"
	// stagingName is a folder under the plan's, so that a rename out of it is atomic.
	stagingName = stagingPrefix + "journal"
	journalName = "journal.json"
	lockName    = "lock"
)

// A journal says what a transaction is to do. It is stored before the first step, and removed after the last, so one
// that is found with no lock on it was cut short.
type journal struct {
	private.Format
	Steps []step `json:"steps"`
	// NewFolders are those that the steps make.
	NewFolders []string `json:"new_folders"`
}

// A step writes or removes one path, with one rename.
type step struct {
	Path   string `json:"path"`
	Before digest `json:"before"`
	After  digest `json:"after"`
}

// A digest names a file's content.
type digest string

const noFile digest = ""

func digestOf(content []byte) digest {
	sum := sha256.Sum256(content)
	return digest(hex.EncodeToString(sum[:]))
}

// A transaction has the lock on a folder's staging folder. That holds the journal, and for step N the files N.new,
// until it is put in place, and N.old. Which of those are there shows whether the step was taken.
type transaction struct {
	root string
	lock *flock.Flock
	journal
}

func begin(root string) (*transaction, error) {
	tx := &transaction{root: root}
	// The staged files may be secret.
	if err := os.Mkdir(tx.staged(""), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	tx.lock = flock.New(tx.staged(lockName))
	isLocked, err := tx.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !isLocked {
		return nil, &report.Problem{What: "another tfdev is writing files in " + root, Fix: "run this again once it is done"}
	}
	return tx, nil
}

// take carries out step i.
func (tx *transaction) take(i int) error {
	name := tx.onDisk(tx.Steps[i].Path)
	if tx.Steps[i].After == noFile {
		return os.Rename(name, tx.stagedOld(i))
	}
	return moveInto(tx.stagedNew(i), name)
}

// takeBack reverses step i.
func (tx *transaction) takeBack(i int) error {
	name := tx.onDisk(tx.Steps[i].Path)
	if tx.Steps[i].Before == noFile {
		return os.Remove(name)
	}
	return moveInto(tx.stagedOld(i), name)
}

func moveInto(staged, name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.Rename(staged, name)
}

// finish takes the steps that are left, and removes the folders that the steps emptied.
func (tx *transaction) finish(left []int) error {
	for _, i := range left {
		if err := tx.take(i); err != nil {
			return err
		}
	}
	for _, s := range tx.Steps {
		if s.After != noFile {
			continue
		}
		for dir := path.Dir(s.Path); dir != "."; dir = path.Dir(dir) {
			if err := tx.removeIfEmpty(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
				break // It still holds something.
			}
		}
	}
	return nil
}

// undo takes steps back. It stops at the first failure, so that the staged old files survive it.
func (tx *transaction) undo(taken []int) error {
	for _, i := range slices.Backward(taken) {
		if err := tx.takeBack(i); err != nil {
			return err
		}
	}
	// A folder sorts before what is in it.
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(tx.NewFolders))) {
		_ = tx.removeIfEmpty(dir) // The author may have saved something there.
	}
	return nil
}

// removeIfEmpty leaves anything but an empty folder alone, which os.Remove by itself would not.
func (tx *transaction) removeIfEmpty(dir string) error {
	info, err := os.Lstat(tx.onDisk(dir))
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fs.ErrExist
	}
	return os.Remove(tx.onDisk(dir))
}

// end removes the staging folder, and gives up the lock.
func (tx *transaction) end() error {
	err := errors.Join(tx.clear(), tx.lock.Unlock())
	if err != nil {
		return err
	}
	// Windows cannot remove a file that is locked.
	return errors.Join(os.Remove(tx.staged(lockName)), os.Remove(tx.staged("")))
}

// clear empties the staging folder. The journal goes first, as it means nothing without the staged files.
func (tx *transaction) clear() error {
	if err := os.RemoveAll(tx.staged(journalName)); err != nil {
		return err
	}
	entries, err := os.ReadDir(tx.staged(""))
	for _, entry := range entries {
		if entry.Name() != lockName {
			err = errors.Join(err, os.RemoveAll(tx.staged(entry.Name())))
		}
	}
	return err
}

func (tx *transaction) onDisk(rel string) string {
	return filepath.Join(tx.root, filepath.FromSlash(rel))
}

func (tx *transaction) staged(name string) string { return filepath.Join(tx.root, stagingName, name) }
func (tx *transaction) stagedNew(i int) string    { return tx.staged(strconv.Itoa(i) + ".new") }
func (tx *transaction) stagedOld(i int) string    { return tx.staged(oldName(i)) }

func oldName(i int) string { return strconv.Itoa(i) + ".old" }
