package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

const stagingPrefix = ".tfdev-edit-"

// Apply writes the whole plan, or leaves the files as they were.
func (p *Plan) Apply() error {
	changes := p.changes()
	if err := p.check(changes); err != nil {
		return err
	}
	tx := &transaction{root: p.root, changes: changes}
	if err := tx.run(); err != nil {
		if undoErr := tx.rollBack(); undoErr != nil {
			return fmt.Errorf("%w; undoing failed too (%w), the old files are in %s", err, undoErr, tx.staging)
		}
		return fmt.Errorf("nothing written: %w", err)
	}
	tx.removeEmptiedFolders()
	return os.RemoveAll(tx.staging)
}

// A transaction remembers how to take back each step that it has made.
type transaction struct {
	root    string
	changes []change
	staging string // a folder under root, so that a rename out of it is atomic
	undo    []func() error
}

// run does the slow part, which a full disk can fail, in the staging folder.
// What follows is a burst of renames, which a watcher sees as one save.
func (tx *transaction) run() error {
	if err := tx.stage(); err != nil {
		return err
	}
	// A moved file arrives before its old copy leaves, unless it must wait for another to leave its new path.
	vacated := vacatedPaths(tx.changes)
	var early, removals, late []func() error
	for i, c := range tx.changes {
		if c.vacates() {
			removals = append(removals, func() error { return tx.setAside(i) })
		}
		put := func() error { return tx.putInPlace(i) }
		switch {
		case c.deletes():
		case vacated[c.to]:
			late = append(late, put)
		default:
			early = append(early, put)
		}
	}
	for _, step := range slices.Concat(early, removals, late) {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// stage writes each new content, and a copy of each content that will be overwritten.
func (tx *transaction) stage() error {
	if err := tx.mkdirAll(tx.root); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(tx.root, stagingPrefix)
	if err != nil {
		return err
	}
	tx.staging = staging
	tx.undo = append(tx.undo, func() error { return os.RemoveAll(staging) })

	for i, c := range tx.changes {
		if !c.deletes() {
			if err := writeStaged(tx.stagedNew(i), c.after, c); err != nil {
				return err
			}
		}
		if c.staysInPlace() {
			if err := writeStaged(tx.stagedOld(i), c.before, c); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeStaged(name string, content []byte, c change) error {
	if err := os.WriteFile(name, content, c.mode); err != nil {
		return err
	}
	if c.creates() {
		return nil
	}
	return os.Chmod(name, c.mode) // The umask is for new files only.
}

func (tx *transaction) putInPlace(i int) error {
	c := tx.changes[i]
	to := tx.onDisk(c.to)
	if err := tx.mkdirAll(filepath.Dir(to)); err != nil {
		return err
	}
	if err := os.Rename(tx.stagedNew(i), to); err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error {
		if c.staysInPlace() {
			return os.Rename(tx.stagedOld(i), to)
		}
		return os.Remove(to)
	})
	return nil
}

// setAside takes a deleted or moved file away from its old path.
func (tx *transaction) setAside(i int) error {
	from := tx.onDisk(tx.changes[i].from)
	if err := os.Rename(from, tx.stagedOld(i)); err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error { return os.Rename(tx.stagedOld(i), from) })
	return nil
}

// mkdirAll is os.MkdirAll, with an undo for each folder that it makes.
func (tx *transaction) mkdirAll(dir string) error {
	parent := filepath.Dir(filepath.Clean(dir))
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == parent {
		return err
	}
	if err := tx.mkdirAll(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error { return os.Remove(dir) })
	return nil
}

// rollBack stops at the first failure, so that the staged old files survive it.
func (tx *transaction) rollBack() error {
	for _, undo := range slices.Backward(tx.undo) {
		if err := undo(); err != nil {
			return err
		}
	}
	return nil
}

func (tx *transaction) removeEmptiedFolders() {
	for vacated := range vacatedPaths(tx.changes) {
		for dir := path.Dir(vacated); dir != "."; dir = path.Dir(dir) {
			if err := os.Remove(tx.onDisk(dir)); err != nil {
				break // It still holds something.
			}
		}
	}
}

func (tx *transaction) onDisk(rel string) string {
	return filepath.Join(tx.root, filepath.FromSlash(rel))
}
func (tx *transaction) stagedNew(i int) string {
	return filepath.Join(tx.staging, strconv.Itoa(i)+".new")
}
func (tx *transaction) stagedOld(i int) string {
	return filepath.Join(tx.staging, strconv.Itoa(i)+".old")
}
