package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/private"
)

// Apply writes the whole plan, or leaves the files as they were. If the process is killed meanwhile, [Recover] does.
func (p *Plan) Apply() error {
	changes := p.changes()
	if err := p.check(changes); err != nil {
		return err
	}
	newParents := missingFolders(p.root)
	err := p.apply(changes)
	if err != nil {
		for _, dir := range newParents {
			_ = os.Remove(dir) // It holds something only if the undoing failed, which err tells of.
		}
	}
	return err
}

func (p *Plan) apply(changes []change) error {
	if err := os.MkdirAll(p.root, 0o777); err != nil {
		return nothingWritten(err)
	}
	tx, err := begin(p.root)
	if err != nil {
		return nothingWritten(err)
	}
	defer tx.lock.Close()
	if err := checkIsWhole(p.root); err != nil {
		return err
	}
	// The slow part, which a full disk can fail, is in the staging folder.
	if err := tx.stage(changes); err != nil {
		return nothingWritten(errors.Join(err, tx.end()))
	}

	// What follows is a burst of renames, which a watcher sees as one save.
	var taken []int
	for i := range tx.Steps {
		if err := tx.take(i); err != nil {
			if undoErr := tx.undo(taken); undoErr != nil {
				return fmt.Errorf("%w; undoing failed too (%w), the old files are in %s", err, undoErr, tx.staged(""))
			}
			return nothingWritten(errors.Join(err, tx.end()))
		}
		taken = append(taken, i)
	}
	return errors.Join(tx.finish(nil), tx.end())
}

func nothingWritten(err error) error { return fmt.Errorf("nothing written: %w", err) }

// missingFolders lists a folder and its parents, as far as they do not exist.
func missingFolders(dir string) []string {
	var missing []string
	for dir = filepath.Clean(dir); !Exists(dir) && filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		missing = append(missing, dir)
	}
	return missing
}

// stage writes each new content, a copy of each content that will be overwritten, and last the journal.
// A moved file arrives before its old copy leaves.
func (tx *transaction) stage(changes []change) error {
	if err := tx.clear(); err != nil {
		return err
	}
	if err := os.WriteFile(tx.staged(".gitignore"), []byte("*\n"), 0o600); err != nil {
		return err
	}
	tx.Format = private.Current

	// toRemove ends as the files whose path nothing takes.
	toRemove := map[string]change{}
	for _, c := range changes {
		if !c.creates() {
			toRemove[c.from] = c
		}
	}
	for _, c := range changes {
		if c.deletes() {
			continue
		}
		if err := tx.stageWrite(c, toRemove[c.to]); err != nil {
			return err
		}
		delete(toRemove, c.to)
	}
	for _, c := range changes {
		if _, isRemoved := toRemove[c.from]; isRemoved {
			tx.Steps = append(tx.Steps, step{Path: c.from, Before: digestOf(c.before)})
		}
	}
	return private.Save(tx.staged(journalName), tx.journal)
}

// stageWrite adds the step that writes a file. replaced is the change of the file that has its path now, if any has.
func (tx *transaction) stageWrite(c, replaced change) error {
	i, s := len(tx.Steps), step{Path: c.to, After: digestOf(c.after)}
	if err := writeStaged(tx.stagedNew(i), c.after, c.mode, c.creates()); err != nil {
		return err
	}
	if replaced.from == c.to {
		s.Before = digestOf(replaced.before)
		if err := writeStaged(tx.stagedOld(i), replaced.before, replaced.mode, false); err != nil {
			return err
		}
	}
	tx.Steps = append(tx.Steps, s)
	for dir := path.Dir(c.to); !Exists(tx.onDisk(dir)) && !slices.Contains(tx.NewFolders, dir); dir = path.Dir(dir) {
		tx.NewFolders = append(tx.NewFolders, dir)
	}
	return nil
}

func writeStaged(name string, content []byte, mode fs.FileMode, isNew bool) error {
	if err := os.WriteFile(name, content, mode); err != nil {
		return err
	}
	if isNew {
		return nil
	}
	return os.Chmod(name, mode) // The umask is for new files only.
}
