// Package sandbox lets the engine plan with other .tf files than the workspace has, and leaves the workspace alone.
//
// A sandbox is a temporary copy of the workspace, at the same path below its own top, in which all but
// the configuration and the state is a link to the real thing. Relative paths therefore lead where they did.
// Only plans are made there. They are applied in the real folder.
package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/testenv"
)

// A Sandbox is ready for the engine. Close it after use.
type Sandbox struct {
	// Dir stands for the workspace, and Scratch is free for other files.
	Dir, Scratch string
	// Vars and Env are what the engine must be given there.
	Vars []tfconf.Var
	Env  project.Env
	// Linked is false where links cannot be made. Relative paths then lead nowhere, so a refresh may find nothing.
	Linked bool
	// StandIns names the variables that have one, for want of their secret value.
	StandIns []string

	temp *private.Scratch
}

// contents is what goes into a sandbox. Paths are those in the real workspace.
type contents struct {
	files    map[string][]byte
	vars     []tfconf.Var
	env      project.Env
	standIns []string
}

// WithOverlay makes a sandbox of the present configuration, with the overlay's files added or in place of its own.
func WithOverlay(real *testenv.Workspace, config *tfconf.Config, overlay map[string][]byte) (*Sandbox, error) {
	c := contents{files: configFiles(config, overlay), env: config.Env}
	for path, content := range config.Files {
		if filepath.Dir(path) == config.Dir && tfconf.IsAutoVarFile(filepath.Base(path)) {
			c.files[path] = content
		}
	}
	return c.build(real, config)
}

// FromSnapshot makes a sandbox of an earlier configuration. present supplies the variables that were withheld.
func FromSnapshot(real *testenv.Workspace, present *tfconf.Config, shot Snapshot) (*Sandbox, error) {
	c := contents{files: map[string][]byte{}, vars: slices.Clone(shot.Vars)}
	c.env = project.Env(present.Env).Without("TF_VAR_", "TF_CLI_ARGS").With(shot.Env)
	for name, content := range shot.Files {
		c.files[filepath.Join(real.Dir, name)] = content
	}
	for i, v := range c.vars {
		c.vars[i].File = project.Abs(real.Dir, v.File)
	}
	if err := c.supply(shot.Withheld, present); err != nil {
		return nil, err
	}
	return c.build(real, present)
}

func (c contents) build(real *testenv.Workspace, present *tfconf.Config) (*Sandbox, error) {
	temp, err := private.NewTemp()
	if err != nil {
		return nil, err
	}
	s := &Sandbox{Scratch: temp.Dir, Vars: c.vars, Env: c.env, StandIns: c.standIns, temp: temp}
	s.Dir = s.inside(real.Dir)
	for i, v := range s.Vars {
		if v.File != "" {
			s.Vars[i].File = s.inside(v.File)
		}
	}
	// The plan must match the real state, backend and lock file, where it will be applied.
	selected := filepath.Join(present.DataDir(), "environment")
	backend := filepath.Join(present.DataDir(), "terraform.tfstate")
	for _, path := range []string{real.StatePath, real.LockPath(), selected, backend} {
		if content, err := os.ReadFile(path); err == nil {
			c.files[path] = content
		}
	}
	if err := s.write(c.files); err != nil {
		s.Close()
		return nil, err
	}
	s.Linked = s.link(foldersAbove(c.files))
	return s, nil
}

// CopyIn brings the sandbox's copy of a real file up to date.
func (s *Sandbox) CopyIn(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return s.write(map[string][]byte{path: content})
}

// inside returns the sandbox's counterpart of a real path.
func (s *Sandbox) inside(path string) string {
	return filepath.Join(s.temp.Dir, "tree", strings.TrimPrefix(path, filepath.VolumeName(path)))
}

func (s *Sandbox) write(files map[string][]byte) error {
	for path, content := range files {
		if err := os.MkdirAll(filepath.Dir(s.inside(path)), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(s.inside(path), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func foldersAbove(files map[string][]byte) (dirs []string) {
	for path := range files {
		for at := path; filepath.Dir(at) != at; at = filepath.Dir(at) {
			dirs = append(dirs, filepath.Dir(at))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// link fills the folders with links to what the real ones hold, but for any configuration. It reports whether it could.
func (s *Sandbox) link(dirs []string) bool {
	linked := true
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if tfconf.IsConfigFile(entry.Name()) || tfconf.IsAutoVarFile(entry.Name()) {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			err := os.Symlink(path, s.inside(path))
			linked = linked && (err == nil || errors.Is(err, os.ErrExist))
		}
	}
	return linked
}

// Close removes the sandbox. What it misses, a later run sweeps up.
func (s *Sandbox) Close() { _ = s.temp.Close() }
