package scaffold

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

const stagePrefix = ".tfdev-edit-"

// Apply writes the whole plan, or leaves the files as they were.
func (p *Plan) Apply() error {
	if err := p.check(); err != nil {
		return err
	}
	var tx transaction
	err := tx.write(p)
	if err != nil {
		if undoErr := tx.rollBack(); undoErr != nil {
			return fmt.Errorf("%w; undoing failed too (%w), the old files are in %s", err, undoErr, tx.stage)
		}
		return fmt.Errorf("nothing written: %w", err)
	}
	p.removeEmptiedFolders()
	return os.RemoveAll(tx.stage)
}

// A transaction remembers how to take back each step that it has made.
type transaction struct {
	stage string
	undo  []func() error
}

// write does the slow part, which a full disk can fail, in a staging folder.
// What follows is a burst of renames, which a watcher sees as one save.
func (tx *transaction) write(p *Plan) (err error) {
	if err := tx.mkdirAll(p.root); err != nil {
		return err
	}
	if tx.stage, err = os.MkdirTemp(p.root, stagePrefix); err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error { return os.RemoveAll(tx.stage) })

	staged := func(i int, side string) string { return filepath.Join(tx.stage, strconv.Itoa(i)+side) }
	for i, c := range p.changes {
		if err := c.stage(staged(i, ".new"), c.after); err != nil {
			return err
		}
		if c.from == c.to {
			if err := c.stage(staged(i, ".old"), c.before); err != nil {
				return err
			}
		}
	}
	for i, c := range p.changes {
		if err := tx.swap(p, c, staged(i, ".new"), staged(i, ".old")); err != nil {
			return err
		}
	}
	return nil
}

func (c change) stage(file string, content []byte) error {
	if err := os.WriteFile(file, content, c.mode); err != nil || c.from == "" {
		return err
	}
	return os.Chmod(file, c.mode) // The umask is for new files only.
}

func (tx *transaction) swap(p *Plan, c change, newFile, oldFile string) error {
	to := p.abs(c.to)
	if err := tx.mkdirAll(filepath.Dir(to)); err != nil {
		return err
	}
	if c.from == c.to {
		return tx.do(os.Rename(newFile, to), func() error { return os.Rename(oldFile, to) })
	}
	if err := tx.do(os.Rename(newFile, to), func() error { return os.Remove(to) }); err != nil || c.from == "" {
		return err
	}
	from := p.abs(c.from)
	return tx.do(os.Rename(from, oldFile), func() error { return os.Rename(oldFile, from) })
}

func (tx *transaction) mkdirAll(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := tx.mkdirAll(filepath.Dir(filepath.Clean(dir))); err != nil {
		return err
	}
	return tx.do(os.Mkdir(dir, 0o777), func() error { return os.Remove(dir) })
}

// do records the undo of a step that succeeded.
func (tx *transaction) do(err error, undo func() error) error {
	if err == nil {
		tx.undo = append(tx.undo, undo)
	}
	return err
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

func (p *Plan) removeEmptiedFolders() {
	for _, c := range p.changes {
		if c.from == "" || c.from == c.to {
			continue
		}
		// Remove fails on the first folder that still holds something.
		for dir := path.Dir(c.from); dir != "." && os.Remove(p.abs(dir)) == nil; {
			dir = path.Dir(dir)
		}
	}
}
