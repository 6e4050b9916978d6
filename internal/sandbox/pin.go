package sandbox

import (
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/tfconf"
)

// Config reads the configuration in the sandbox. The engine explains what is wrong with it.
func (s *Sandbox) Config(tofu bool) *tfconf.Config {
	config, _ := tfconf.Load(s.Dir, tfconf.Options{Tofu: tofu, Env: s.Env, Vars: s.Vars})
	return config
}

// Pin returns the variables for applying a plan from the sandbox in the real folder, where the engine reads
// the present values again, and may refuse any that are not the plan's. planned is the sandbox's Config.
func (s *Sandbox) Pin(planned, present *tfconf.Config) ([]tfconf.Var, error) {
	file := hclwrite.NewEmptyFile()
	for _, v := range planned.Variables() {
		neverGiven := v.Source == tfconf.FromDefault && present.Variable(v.Name).Source == tfconf.FromDefault
		stillInEnvironment := v.Ephemeral && v.Source == tfconf.FromEnvironment
		if !neverGiven && !stillInEnvironment && v.Value != cty.NilVal && v.Value.IsWhollyKnown() {
			file.Body().SetAttributeRaw(v.Name, tfconf.Tokens(v.Value))
		}
	}
	path := filepath.Join(s.Scratch, "pinned.tfvars")
	return []tfconf.Var{{File: path}}, os.WriteFile(path, file.Bytes(), 0o600)
}
