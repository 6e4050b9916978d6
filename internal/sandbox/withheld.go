package sandbox

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
	"github.com/tfdev/tfdev/internal/tfconf"
)

const presentValues = "tfdev-withheld.tfvars"

// supply gives each withheld variable its present value. One that has none gets a stand-in, as
// a destroy takes what it deletes from the state, and reads no resource's arguments.
func (c *contents) supply(withheld []Withheld, present *tfconf.Config) error {
	values := hclwrite.NewEmptyFile()
	for _, w := range withheld {
		v, inEnv := present.Variable(w.Name), "TF_VAR_"+w.Name
		text, isInEnv := present.Env[inEnv]
		switch {
		case v.Source > tfconf.FromEnvironment && v.Value.IsWhollyKnown():
			values.Body().SetAttributeRaw(w.Name, tfconf.Tokens(v.Value))
		case isInEnv:
			c.env[inEnv] = text
		case w.Essential:
			return &report.Problem{
				What: "the destroy needs the variable " + w.Name + ", which is a secret that tfdev does not store",
				Fix:  "Give it as you did for the apply: with --var, --var-file or " + inEnv + ".",
			}
		case w.StandIn != "":
			values.Body().SetAttributeRaw(w.Name, hclwrite.TokensForIdentifier(w.StandIn))
			c.standIns = append(c.standIns, w.Name)
			c.dropValidation(present.Dir, w.Name)
		}
	}
	if len(values.Body().Attributes()) > 0 {
		path := filepath.Join(present.Dir, presentValues)
		c.files[path], c.vars = values.Bytes(), append(c.vars, tfconf.Var{File: path})
	}
	return nil
}

// dropValidation takes the rules off a root variable, which its stand-in would not pass.
func (c *contents) dropValidation(dir, variable string) {
	for path, content := range c.files {
		if filepath.Dir(path) != dir || !tfconf.IsConfigFile(filepath.Base(path)) {
			continue
		}
		file, diags := hclwrite.ParseConfig(textfile.Decode(content), path, hcl.InitialPos)
		if diags.HasErrors() {
			continue // JSON. If its rules refuse the stand-in, the engine names the variable.
		}
		block := file.Body().FirstMatchingBlock("variable", []string{variable})
		if block == nil {
			continue
		}
		for _, nested := range block.Body().Blocks() {
			block.Body().RemoveBlock(nested)
		}
		c.files[path] = file.Bytes()
	}
}
