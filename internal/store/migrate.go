package store

import (
	"strings"

	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// loadRecord reads a record of any format up to the present one.
func loadRecord(path string) (storedRecord, error) {
	stored, err := private.Load[storedRecord](path)
	if err != nil || stored.Format.Format != 1 {
		return stored, err
	}
	old, err := private.Load[recordV1](path)
	if err != nil {
		return stored, err
	}
	stored.Format, stored.migrated = private.Current, true
	for i, entry := range old.Objects {
		if entry.Guarded {
			stored.Objects[i].Guard = tfconf.PreventDestroy
		}
	}
	stored.Applied = old.Made.migrate()
	if old.Pending != nil {
		stored.Running = old.Pending.migrate()
	}
	return stored, nil
}

// recordV1 is what format 1 has in another form than format 2. It has no place, serial or aliases.
type recordV1 struct {
	Objects []struct{ Guarded bool }
	Made    applyV1
	Pending *commandV1
}

type applyV1 struct {
	ledger.Apply
	// Surroundings has the environment, the files and the variables, told apart by the start of each key.
	Surroundings map[string]string
}

func (old applyV1) migrate() ledger.Apply {
	a := old.Apply
	a.Environment, a.Files, a.Variables = map[string]string{}, map[string]string{}, map[string]string{}
	for key, digest := range old.Surroundings {
		if name, ok := strings.CutPrefix(key, "the file "); ok {
			a.Files[name] = digest
		} else if name, ok := strings.CutPrefix(key, "the variable "); ok {
			a.Variables[name] = digest
		} else {
			a.Environment[key] = digest
		}
	}
	return a
}

type commandV1 struct {
	Maker applyV1
	// Blind is the origin that a command of the user's gave its new objects.
	Blind   ledger.Origin
	Imports []string
}

func (old commandV1) migrate() *ledger.Command {
	command := &ledger.Command{Kind: ledger.OwnApply, Apply: old.Maker.migrate(), Imports: old.Imports}
	switch {
	case old.Blind == ledger.Created:
		command.Kind = ledger.UserApply
	case old.Blind == ledger.Imported:
		command.Kind = ledger.UserImport
	case old.Maker.Build == "":
		command.Kind = ledger.OwnDestroy
	}
	return command
}

// finishMigration deals with format 1's last copy, which may be a clear one of a remote or encrypted state.
// Such a copy is dropped, so that it is never put back as a local state.
func (s *Store) finishMigration() {
	if last, err := tfstate.Parse(s.last); err == nil && last.Lineage == s.record.Lineage && s.record.Running == nil {
		s.record.Serial = last.Serial
	}
	snapshot, err := s.LastSnapshot()
	if err != nil {
		s.restorable = false
	}
	if s.hidden || snapshot.HidesState() {
		s.last = nil
	}
}
