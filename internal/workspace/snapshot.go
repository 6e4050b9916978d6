package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A snapshot is the configuration of one apply. An old build needs it to
// destroy: the present files may use types and arguments that only the new build has.
type snapshot struct {
	private.Format
	// Files and the paths in Vars are relative to the workspace.
	Files map[string][]byte `json:"files"`
	Vars  []tfconf.Var      `json:"vars"`
	Env   project.Env       `json:"env"`
}

func (s *Session) snapshot() snapshot {
	shot := snapshot{Format: private.Current, Files: map[string][]byte{}, Vars: s.Config.EffectiveVars(), Env: project.Env{}}
	relative := func(path string) string {
		if rel, err := filepath.Rel(s.Files.Dir, path); err == nil {
			return filepath.ToSlash(rel)
		}
		return filepath.Base(path) + "." + private.Digest(path) + filepath.Ext(path) // On another drive.
	}
	for path, content := range s.Config.Files {
		shot.Files[relative(path)] = content
	}
	manifest := filepath.Join(s.Config.DataDir(), "modules", "modules.json")
	if content, err := os.ReadFile(manifest); err == nil {
		shot.Files[relative(manifest)] = content
	}
	for i, v := range shot.Vars {
		if v.File != "" {
			shot.Vars[i].File = relative(v.File)
		}
	}
	for name, value := range s.Env {
		if strings.HasPrefix(name, "TF_VAR_") || strings.HasPrefix(name, "TF_CLI_ARGS") {
			shot.Env[name] = value
		}
	}
	return shot
}

func (shot snapshot) digest() string { return private.Digest(shot) }

func (st *store) saveSnapshot(shot snapshot) (digest string, err error) {
	digest = shot.digest()
	path := st.top("configs", digest)
	if _, err := os.Stat(path); err == nil {
		return digest, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return digest, private.Save(path, shot)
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
