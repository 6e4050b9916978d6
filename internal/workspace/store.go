package workspace

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
)

// keptBackups is how many backups stay. Those of forgotten objects stay for good.
const keptBackups = 100

// A store is the .tfdev folder of one workspace, seen from one engine workspace.
type store struct {
	dir, name string
	// saved digests the record on disk.
	saved string
}

func (st *store) top(elem ...string) string {
	return filepath.Join(append([]string{st.dir, private.Name}, elem...)...)
}

func (st *store) path(file string) string { return st.top("states", url.PathEscape(st.name), file) }

func (st *store) load() (record, error) {
	r, err := private.Load[record](st.path("record.json"))
	if errors.Is(err, fs.ErrNotExist) {
		r, err = record{Format: private.Current}, nil
	}
	st.saved = private.Digest(r)
	return r, errors.Join(err, os.MkdirAll(st.path(""), 0o700))
}

func (st *store) save(r record) error {
	digest := private.Digest(r)
	if digest == st.saved {
		return nil
	}
	st.saved = digest
	return private.Save(st.path("record.json"), r)
}

// keep gives the workspace its own link to a build, which outlives the builder's.
func (st *store) keep(b build.Build) (string, error) {
	path := st.top("builds", b.ID, filepath.Base(b.Path))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	return path, plugin.Link(b.Path, path)
}

// kept returns a build that keep was given, if it is still there.
func (st *store) kept(id string) (build.Build, bool) {
	entries, _ := os.ReadDir(st.top("builds", id))
	if id == "" || len(entries) == 0 {
		return build.Build{}, false
	}
	return build.Build{ID: id, Path: st.top("builds", id, entries[0].Name())}, true
}

// collect removes old backups, and the builds and snapshots that no state needs. What it misses goes next time.
func (st *store) collect(backups []string) {
	for _, backup := range backups[:max(0, len(backups)-keptBackups)] {
		if r, err := private.Load[record](backup + ".json"); err == nil && !r.Forgotten {
			_ = errors.Join(os.Remove(backup), os.Remove(backup+".json"))
		}
	}
	var records []string
	states, _ := os.ReadDir(st.top("states"))
	for _, state := range states {
		records = append(records, st.top("states", state.Name(), "record.json"))
		// reset --undo brings back the newest backup, which then needs its build.
		if saved, _ := os.ReadDir(st.top("backups", state.Name())); len(saved) > 0 {
			records = append(records, st.top("backups", state.Name(), saved[len(saved)-1].Name()))
		}
	}
	needed := map[string]bool{}
	for _, path := range records {
		r, err := private.Load[record](path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return
		}
		needed[r.Made.Build], needed[r.Made.Config] = true, true
		if r.Pending != nil {
			needed[r.Pending.Maker.Build], needed[r.Pending.Maker.Config] = true, true
		}
	}
	for _, kind := range []string{"builds", "configs"} {
		entries, _ := os.ReadDir(st.top(kind))
		for _, entry := range entries {
			if !needed[entry.Name()] {
				_ = os.RemoveAll(st.top(kind, entry.Name()))
			}
		}
	}
}

// Trust notes that rebuilds in the workspace at dir may destroy what tfdev created, without asking.
func Trust(dir string) error {
	top, err := private.Dir(dir)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(top, "trusted"), nil, 0o600)
}

// Trusted reports whether Trust was called for this workspace.
func (s *Session) Trusted() bool {
	_, err := os.Stat(s.store.top("trusted"))
	return err == nil
}
