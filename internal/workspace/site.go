package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Site is a folder to plan in: the workspace, or a twin of it that holds another configuration.
type Site struct {
	Runner *engine.Runner
	Vars   []tfconf.Var
	// Blind says that relative paths lead nowhere here, so a refresh would find nothing.
	Blind bool
	// top holds a twin. It is empty for the workspace itself.
	top string
}

// Close removes a twin. What it misses is in the system's temporary folder.
func (at *Site) Close() { _ = os.RemoveAll(at.top) }

// Site returns where to plan with b as the provider: a twin while a Trial has files, and else the workspace.
// Only Apply and Destroy keep accounts, so nothing may be applied there to the real state.
func (s *Session) Site(ctx context.Context, b build.Build) (at *Site, err error) {
	if s.Trial == nil || s.Trial.Files == nil {
		at = s.here()
	} else if at, err = s.twinOf(s.snapshot()); err != nil {
		return nil, err
	}
	if err := s.serve(ctx, at.Runner, b); err != nil {
		at.Close()
		return nil, err
	}
	return at, nil
}

func (s *Session) here() *Site { return &Site{Runner: s.runner, Vars: s.Config.EffectiveVars()} }

func (s *Session) twinOf(shot snapshot) (*Site, error) {
	top, err := os.MkdirTemp("", "tfdev-twin-")
	if err != nil {
		return nil, err
	}
	t := &Site{top: top, Vars: slices.Clone(shot.Vars)}
	dir, exact, err := s.stage(shot, top)
	if err != nil {
		t.Close()
		return nil, err
	}
	for i, v := range t.Vars {
		t.Vars[i].File = project.Abs(dir, v.File)
	}
	t.Runner, t.Blind = s.Engine.In(dir, top, s.Env.Without("TF_VAR_", "TF_CLI_ARGS").With(shot.Env), s.Reporter), !exact
	return t, nil
}

// stage rebuilds the workspace's surroundings under top, with the snapshot's
// configuration in place of the present one and a link to all else, so that
// relative paths lead where they did. It returns the workspace's twin.
// exact is false where links cannot be made.
func (s *Session) stage(shot snapshot, top string) (dir string, exact bool, err error) {
	twin := func(path string) string {
		return filepath.Join(top, strings.TrimPrefix(path, filepath.VolumeName(path)))
	}
	files := map[string][]byte{}
	for name, content := range shot.Files {
		files[filepath.Join(s.Files.Dir, name)] = content
	}
	// The plan must match the real state and lock file, where it will be applied.
	for _, path := range []string{s.Files.StatePath, s.Files.LockPath(), filepath.Join(s.Config.DataDir(), "environment"), filepath.Join(s.Config.DataDir(), "terraform.tfstate")} {
		if content, err := os.ReadFile(path); err == nil {
			files[path] = content
		}
	}
	var dirs []string
	for path, content := range files {
		for at := path; filepath.Dir(at) != at; at = filepath.Dir(at) {
			dirs = append(dirs, filepath.Dir(at))
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(twin(path)), 0o700), os.WriteFile(twin(path), content, 0o600)); err != nil {
			return "", false, err
		}
	}
	exact = true
	for _, real := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		entries, _ := os.ReadDir(real)
		for _, entry := range entries {
			if path := filepath.Join(real, entry.Name()); !tfconf.IsConfigFile(entry.Name()) && !tfconf.IsAutoVarFile(entry.Name()) {
				err := os.Symlink(path, twin(path))
				exact = exact && (err == nil || errors.Is(err, os.ErrExist))
			}
		}
	}
	return twin(s.Files.Dir), exact, nil
}
