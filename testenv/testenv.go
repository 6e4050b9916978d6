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
	name := cmp.Or(opts.Env["TF_WORKSPACE"], strings.TrimSpace(string(selected)), "default")
	b := backendOf(config)
	w := &Workspace{Dir: dir, Name: name, Backend: b.Type}
	if b.Type == "local" {
		w.StatePath = b.statePath(dir, name)
	}
	return w, err
}

// A backend is as init stores it. Config is the local backend's.
type backend struct {
	Type   string
	Config struct {
		Path         string
		WorkspaceDir string `json:"workspace_dir"`
	}
}

// backendOf prefers what init stored to the block: that includes -backend-config, and the engine
// refuses to run while the two disagree. The state counts as remote if either says so.
func backendOf(config *tfconf.Config) backend {
	var stored struct{ Backend backend }
	data, _ := os.ReadFile(filepath.Join(config.DataDir(), "terraform.tfstate"))
	_ = json.Unmarshal(data, &stored) // There is none before init, or without a backend block.
	b := stored.Backend
	if block := config.Backend(); block != nil {
		if b.Type == "" {
			b.Config.Path, b.Config.WorkspaceDir = block.Literal("path"), block.Literal("workspace_dir")
		}
		// A cloud block has no label.
		if declared := cmp.Or(block.Label(), block.Type); declared != "local" {
			b.Type = declared
		}
	}
	b.Type = cmp.Or(b.Type, "local")
	return b
}

func (b backend) statePath(dir, workspace string) string {
	path := cmp.Or(b.Config.Path, "terraform.tfstate")
	if workspace != "default" {
		path = filepath.Join(cmp.Or(b.Config.WorkspaceDir, "terraform.tfstate.d"), workspace, "terraform.tfstate")
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
