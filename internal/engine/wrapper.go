package engine

import (
	"os"
	"os/exec"
	"path/filepath"
)

// wrapperVariables name the folders in which hashicorp/setup-terraform and opentofu/setup-opentofu
// put a script in the engine's place. They move the engine itself to NAME-bin.
var wrapperVariables = []string{"TERRAFORM_CLI_PATH", "TOFU_CLI_PATH"}

// unwrapped returns the engine behind such a script, or else the path as it is. The script adds lines of its own
// to what the engine prints, passes no signal on, and copies plans and states into the step's outputs.
func unwrapped(path string) string {
	for _, name := range wrapperVariables {
		if filepath.Clean(os.Getenv(name)) != filepath.Dir(path) {
			continue
		}
		if engine, err := exec.LookPath(path + "-bin"); err == nil {
			return engine
		}
	}
	return path
}
