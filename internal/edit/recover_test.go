package edit

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
)

var (
	beforeKill = folder{"edited": "1", "dir/moved": "2", "deleted": "3", "swapped": "4", "other": "5"}
	afterPlan  = folder{"edited": "new", "deep/er/moved": "2", "created": "6", "swapped": "5"}
)

// The steps are, in order: edited, deep/er/moved, swapped, created, and the removals of dir/moved, deleted and other.
const stepCount = 7

// killed leaves a folder as a kill does after some steps of a plan.
func killed(t *testing.T, steps int) *transaction {
	t.Helper()
	plan := beforeKill.plan(t)
	must(t, plan.SetText("edited", "new"), plan.Move("dir/moved", "deep/er/moved"), plan.Delete("deleted"))
	must(t, plan.Delete("swapped"), plan.Move("other", "swapped"), plan.Create("created", "6"))
	tx, err := begin(plan.Root())
	must(t, err)
	must(t, tx.stage(plan.changes()))
	for i := range steps {
		must(t, tx.take(i))
	}
	must(t, tx.lock.Unlock())
	return tx
}

func wantRecovery(t *testing.T, root string, want Recovery, files ...folder) {
	t.Helper()
	if got, err := Recover(root); got != want || err != nil {
		t.Fatalf("got recovery %d and %v, want %d", got, err, want)
	}
	all := folder{}
	for _, f := range files {
		maps.Copy(all, f)
	}
	wantOnDisk(t, root, all)
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got %v, want %q", err, part)
	}
}

func TestRecoverAfterAKillAtEachStep(t *testing.T) {
	for steps := range stepCount {
		wantRecovery(t, killed(t, steps).root, Undone, beforeKill)

		// The recovery may be killed too.
		for kept := range steps {
			tx := killed(t, steps)
			for i := steps - 1; i >= kept; i-- {
				must(t, tx.takeBack(i))
			}
			wantRecovery(t, tx.root, Undone, beforeKill)
		}
	}
	wantRecovery(t, killed(t, stepCount).root, Finished, afterPlan)

	whileStaging := killed(t, 0)
	must(t, os.Remove(whileStaging.staged(journalName)))
	wantRecovery(t, whileStaging.root, NotNeeded, beforeKill)
}

func TestRecoverKeepsAnEditToAnyFileAtEachStep(t *testing.T) {
	for steps := range stepCount + 1 {
		for i := range stepCount {
			tx := killed(t, steps)
			saved := folder{tx.Steps[i].Path: "the author's"}
			saved.write(t, tx.root)
			if i < steps {
				wantRecovery(t, tx.root, Finished, afterPlan, saved)
			} else {
				wantRecovery(t, tx.root, Undone, beforeKill, saved)
			}
		}
	}
}

func TestRecoverKeepsTheOnlyCopyOfAMovedFile(t *testing.T) {
	root := killed(t, 2).root
	must(t, os.RemoveAll(filepath.Join(root, "dir")))
	wantRecovery(t, root, Finished, afterPlan)
}

func TestRecoverRefusesEditsOnBothSides(t *testing.T) {
	root := killed(t, 2).root
	folder{"edited": "mine", "deleted": "mine too"}.write(t, root)
	_, err := Recover(root)
	wantError(t, err, "would lose changes")
	if got, _ := os.ReadFile(filepath.Join(root, "edited")); string(got) != "mine" {
		t.Errorf("the edit became %q", got)
	}

	// The advice works.
	problem, _ := errors.AsType[*report.Problem](err)
	if !strings.Contains(problem.Fix, "copy .tfdev-edit-journal/0.old to edited") {
		t.Fatal(problem.Fix)
	}
	old, err := os.ReadFile(filepath.Join(root, stagingName, "0.old"))
	must(t, err)
	folder{"edited": string(old)}.write(t, root)
	wantRecovery(t, root, Undone, beforeKill, folder{"deleted": "mine too"})
}

func TestAHalfWrittenFolderIsNeitherReadNorWritten(t *testing.T) {
	tx := killed(t, 1)
	_, err := Read(tx.root, func(string) bool { return true })
	wantError(t, err, "was cut short")
	plan := NewPlan(tx.root)
	must(t, plan.Create("more", ""))
	wantError(t, plan.Apply(), "was cut short")

	must(t, tx.lock.Lock())
	_, err = Recover(tx.root)
	wantError(t, err, "another tfdev is writing")
	must(t, tx.lock.Unlock())

	folder{stagingName + "/" + journalName: `{"format": 99}`}.write(t, tx.root)
	_, err = Recover(tx.root)
	wantError(t, err, "from a newer tfdev")
}
