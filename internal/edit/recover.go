package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
)

// A Recovery is what became of a plan whose Apply was cut short.
type Recovery int

// The recoveries.
const (
	NotNeeded Recovery = iota
	Undone
	Finished
)

// checkIsWhole refuses a folder that has only a part of a plan.
func checkIsWhole(root string) error {
	if !Exists(filepath.Join(root, stagingName, journalName)) {
		return nil
	}
	return &report.Problem{
		What: "a command that writes files in " + root + " was cut short, or is still running",
		Fix:  "run `tfdev add` or `tfdev rename` there without --dry-run, which first undoes or finishes it",
	}
}

// Recover makes a folder whole after a kill in the middle of Apply. It undoes the plan, or finishes it if that is the
// way to keep what was saved since. It never replaces or removes a file that was saved since, and refuses if neither
// way can avoid that.
func Recover(root string) (Recovery, error) {
	if !Exists(filepath.Join(root, stagingName)) {
		return NotNeeded, nil
	}
	tx, err := begin(root)
	if err != nil {
		return NotNeeded, err
	}
	defer tx.lock.Close()
	tx.journal, err = private.Load[journal](tx.staged(journalName))
	if errors.Is(err, fs.ErrNotExist) {
		return NotNeeded, tx.end() // The kill came before the first step, or after the last.
	}
	if err != nil {
		return NotNeeded, err
	}
	found, err := tx.survey()
	if err != nil {
		return NotNeeded, err
	}

	recovery := found.recovery()
	switch recovery {
	case Undone:
		err = tx.undo(found[taken])
	case Finished:
		err = tx.finish(found[waiting])
	case NotNeeded:
		err = tx.conflict(found)
	}
	if err != nil {
		return NotNeeded, err
	}
	return recovery, tx.end()
}

// A progress is how far one step has come, and whether its file was saved since.
type progress int

const (
	waiting progress = iota
	waitingAndEdited
	taken
	takenAndEdited
	// takenBack is for a file that is as it was again, through an earlier recovery or git checkout.
	takenBack
	// removedByHand is for a file that the author removed before its step did. Its moved copy may be the only one.
	removedByHand
)

// A survey lists the steps that have each progress.
type survey map[progress][]int

// recovery gives NotNeeded if there is no way that keeps every edit.
func (s survey) recovery() Recovery {
	canUndo := len(s[takenAndEdited]) == 0 && len(s[removedByHand]) == 0
	canFinish := len(s[waitingAndEdited]) == 0 && len(s[takenBack]) == 0
	switch {
	case canFinish && len(s[waiting]) == 0:
		return Finished
	case canUndo:
		return Undone // The same command can then run again, and sees any edits.
	case canFinish:
		return Finished
	}
	return NotNeeded
}

func (tx *transaction) survey() (survey, error) {
	found := survey{}
	for i, s := range tx.Steps {
		if !filepath.IsLocal(filepath.FromSlash(s.Path)) {
			return nil, fmt.Errorf("%s is damaged: %s is outside the folder", tx.staged(journalName), s.Path)
		}
		now := noFile
		if content, err := os.ReadFile(tx.onDisk(s.Path)); err == nil {
			now = digestOf(content)
		} else if Exists(tx.onDisk(s.Path)) {
			return nil, err
		}
		p := s.progress(now, Exists(tx.stagedNew(i)), Exists(tx.stagedOld(i)))
		found[p] = append(found[p], i)
	}
	return found, nil
}

// progress goes by what the step's path holds now, and by which of its files are still staged.
func (s step) progress(now digest, hasNew, hasOld bool) progress {
	wasTaken, wasUndone := !hasNew, s.Before != noFile && !hasOld
	if s.After == noFile {
		wasTaken, wasUndone = hasOld, false
	}
	switch {
	case !wasTaken && now == s.Before:
		return waiting
	case !wasTaken && now == noFile && s.After == noFile:
		return removedByHand
	case !wasTaken:
		return waitingAndEdited
	case wasUndone || now == s.Before && now != s.After:
		return takenBack
	case now == s.After:
		return taken
	}
	return takenAndEdited
}

// conflict says how to get to where the plan can be undone.
func (tx *transaction) conflict(found survey) error {
	var remedies []string
	for _, i := range found[takenAndEdited] {
		if s := tx.Steps[i]; s.Before == noFile {
			remedies = append(remedies, "remove "+s.Path)
		} else {
			remedies = append(remedies, fmt.Sprintf("copy %s/%s to %s", stagingName, oldName(i), s.Path))
		}
	}
	for _, i := range found[removedByHand] {
		remedies = append(remedies, "put "+tx.Steps[i].Path+" back")
	}
	return &report.Problem{
		What: "a command that writes files in " + tx.root + " was cut short, " +
			"and to undo or finish it would lose changes that were made since",
		Fix: fmt.Sprintf("to have it undone, save your changes elsewhere, %s, and run this again; "+
			"to keep the files as they are, remove %s", strings.Join(remedies, ", "), stagingName),
	}
}
