package workspace

import (
	"os"
	"path/filepath"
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
	if s.Trial != nil {
		for path, content := range s.Trial.Files {
			shot.Files[relative(path)] = content
		}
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
