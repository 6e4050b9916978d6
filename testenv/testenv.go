// Package testenv handles the files that Terraform and OpenTofu keep in a
// workspace: the state and the dependency lock file. It never runs an engine,
// so it destroys nothing: clearing a state only drops the records.
package testenv

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Workspace is a folder of configuration, with one engine workspace selected.
type Workspace struct {
	Dir string
	// Name is the engine's workspace, "default" unless another is selected.
	Name string
	// Backend is the backend's type, such as "local" or "s3", or "cloud".
	Backend string
	// StatePath is the state file, which need not exist. It is empty unless the backend is local.
	StatePath string
}

// Options says how the engine would be run.
type Options struct {
	// Tofu reads the folder as OpenTofu does.
	Tofu bool
	// Env is the engine's environment. TF_WORKSPACE and TF_DATA_DIR count.
	Env map[string]string
}

// Inspect works out where the engine keeps the state of the configuration in dir.
// With an error, the result rests on the files that could be read.
func Inspect(dir string, opts Options) (*Workspace, error) {
	config, err := tfconf.Load(dir, tfconf.Options{Tofu: opts.Tofu, Env: opts.Env})
	selected, _ := os.ReadFile(filepath.Join(config.DataDir(), "environment"))
	w := &Workspace{Dir: dir, Name: cmp.Or(opts.Env["TF_WORKSPACE"], strings.TrimSpace(string(selected)), "default"), Backend: "local"}

	// What init stored comes first: it includes -backend-config, and the engine refuses to run while the block disagrees.
	var stored struct {
		Backend struct {
			Type   string
			Config struct {
				Path         string
				WorkspaceDir string `json:"workspace_dir"`
			}
		}
	}
	data, _ := os.ReadFile(filepath.Join(config.DataDir(), "terraform.tfstate"))
	_ = json.Unmarshal(data, &stored) // There is none before init, or without a backend block.
	local := &stored.Backend.Config
	if block := config.Backend(); block != nil {
		w.Backend = append(block.Labels, block.Type)[0]
		if stored.Backend.Type == "" {
			local.Path, local.WorkspaceDir = block.Literal("path"), block.Literal("workspace_dir")
		}
	}
	if w.Backend == "local" {
		w.Backend = cmp.Or(stored.Backend.Type, "local")
	}
	if w.Backend != "local" {
		return w, err
	}
	w.StatePath = cmp.Or(local.Path, "terraform.tfstate")
	if w.Name != "default" {
		w.StatePath = filepath.Join(cmp.Or(local.WorkspaceDir, "terraform.tfstate.d"), w.Name, "terraform.tfstate")
	}
	if !filepath.IsAbs(w.StatePath) {
		w.StatePath = filepath.Join(dir, w.StatePath)
	}
	return w, err
}
