package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/sandbox"
)

// KeepBuild gives the workspace its own link to a build, which outlives the builder's, and returns its path.
func (s *Store) KeepBuild(b build.Build) (string, error) {
	path := s.Path("builds", b.ID, filepath.Base(b.Path))
	if exists(path) {
		return path, nil
	}
	return path, plugin.Link(b.Path, path)
}

// Applied describes the build of the last apply. It has no path.
func (s *Store) Applied() build.Build {
	applied := s.record.Applied
	return build.Build{ID: applied.Build, Source: applied.Source, Focus: applied.Focus}
}

// ReplaceApplied keeps b as the build of the last apply.
func (s *Store) ReplaceApplied(b build.Build) error {
	if _, err := s.KeepBuild(b); err != nil {
		return err
	}
	s.record.Applied.Build, s.record.Applied.Source, s.record.Applied.Focus = b.ID, b.Source, b.Focus
	return s.save()
}

// KeepWhole keeps a whole build under its source's name, if the last apply had a focused build of that source.
func (s *Store) KeepWhole(b build.Build) error {
	if applied := s.Applied(); !applied.Focused() || applied.Source != b.Source || !Known(s.files.Dir) {
		return nil
	}
	_, err := s.KeepBuild(build.Build{ID: b.Source, Path: b.Path})
	return err
}

// LastBuild returns the build of the last apply, if it is still there.
func (s *Store) LastBuild() (build.Build, bool) { return s.kept(s.record.Applied.Build) }

// LastWhole returns the build that KeepWhole kept for the last apply, if there is one.
func (s *Store) LastWhole() (build.Build, bool) { return s.kept(s.record.Applied.Source) }

func (s *Store) kept(id string) (build.Build, bool) {
	entries, _ := os.ReadDir(s.Path("builds", id))
	if id == "" || len(entries) == 0 {
		return build.Build{}, false
	}
	return build.Build{ID: id, Path: s.Path("builds", id, entries[0].Name())}, true
}

// KeepSnapshot stores a snapshot under its name. A hidden state is never reset, so it has no use for one.
func (s *Store) KeepSnapshot(snapshot sandbox.Snapshot) error {
	path := s.Path("configs", snapshot.Name())
	if s.hidden || exists(path) {
		return nil
	}
	if _, err := private.Dir(s.files.Dir, "configs"); err != nil {
		return err
	}
	return private.Save(path, snapshot)
}

// LastSnapshot returns the configuration of the last apply.
func (s *Store) LastSnapshot() (sandbox.Snapshot, error) {
	return private.Load[sandbox.Snapshot](s.Path("configs", s.record.Applied.Snapshot))
}

// keptBackups is how many backups stay, beside the lasting ones.
const keptBackups = 100

// Tidy removes old backups, and the builds and snapshots that no state needs. What it misses goes next time.
func (s *Store) Tidy() {
	backups := s.files.Backups()
	for _, backup := range backups[:max(0, len(backups)-keptBackups)] {
		if r, err := loadRecord(backup + ".json"); err == nil && !r.Lasting {
			_ = errors.Join(os.Remove(backup), os.Remove(backup+".json"))
		}
	}
	needed, err := s.needed()
	if err != nil {
		return
	}
	for _, kind := range []string{"builds", "configs"} {
		entries, _ := os.ReadDir(s.Path(kind))
		for _, entry := range entries {
			unusable := kind == "configs" && s.hidden && entry.Name() == s.record.Applied.Snapshot
			if !needed[entry.Name()] || unusable {
				_ = os.RemoveAll(s.Path(kind, entry.Name()))
			}
		}
	}
}

// needed returns the names of the builds and snapshots that the records of all the engine's workspaces name.
func (s *Store) needed() (map[string]bool, error) {
	var records []string
	states, _ := os.ReadDir(s.Path("states"))
	for _, state := range states {
		records = append(records, s.Path("states", state.Name(), recordFile))
		// reset --undo brings back the newest backup, which then needs its build.
		if saved, _ := os.ReadDir(s.Path("backups", state.Name())); len(saved) > 0 {
			records = append(records, s.Path("backups", state.Name(), saved[len(saved)-1].Name()))
		}
	}
	needed := map[string]bool{}
	for _, path := range records {
		r, err := loadRecord(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		needed[r.Applied.Build], needed[r.Applied.Source], needed[r.Applied.Snapshot] = true, true, true
		if r.Running != nil {
			needed[r.Running.Apply.Build], needed[r.Running.Apply.Snapshot] = true, true
		}
	}
	return needed, nil
}
