package importer

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
)

// A providerConfig is the provider's configuration, carried over from the current workspace.
type providerConfig struct {
	// name is the provider's local name.
	name string
	// providers is the text of providers.tf.
	providers []byte
	variables []variable
	secrets   secretSet
	// values gives tfdev's own plans the variables that have no default.
	values project.Env
}

// implies reports whether the engine would pick this provider for a type unasked.
func (p providerConfig) implies(resourceType string) bool {
	prefix, _, _ := strings.Cut(resourceType, "_")
	return prefix == p.name
}

func (p providerConfig) files(more []variable) map[string][]byte {
	files, variables := map[string][]byte{"providers.tf": p.providers}, hclwrite.NewEmptyFile()
	for _, v := range slices.Concat(p.variables, more) {
		v.write(variables.Body())
	}
	if len(p.variables)+len(more) > 0 {
		files["variables.tf"] = format(variables)
	}
	return files
}

// copyProviderConfig carries the current workspace's provider block over to a workspace in the folder out.
func copyProviderConfig(tools *toolset.Tools, s *schema.Schema, out string) (providerConfig, error) {
	config, err := tools.ReadConfig()
	if err != nil {
		return providerConfig{}, err
	}
	required, declared := config.Requirement(tools.Project.Addresses())
	if !declared {
		required = tfconf.Requirement{Name: tools.Project.Name, Address: tools.Project.Local()}
	}
	blocks, aliased := config.ProviderBlocks(required.Name), config.Root().Find("provider", required.Name)
	if len(blocks) == 0 && len(aliased) > 0 {
		return providerConfig{}, &report.Problem{
			What:  "every provider block has an alias, so tfdev cannot tell which account to import from",
			Fix:   "Add one with no alias, or use --workspace with a folder that has one.",
			Place: config.Place(aliased[0].Range),
		}
	}
	secrets := slices.DeleteFunc(tools.Secrets().InConfig(config, nil).Values, func(secret string) bool {
		return secret == "" || secret == "true" || secret == "false"
	})
	c := &copier{
		providerConfig: providerConfig{name: required.Name, secrets: secrets, values: project.Env{}},
		config:         config,
		back:           relative(resolved(out), resolved(config.Dir)),
		locals:         map[string]hclwrite.Tokens{},
		copied:         map[copying]bool{},
	}

	file := hclwrite.NewEmptyFile()
	writeRequirement(file.Body(), required, tools.Engine.Kind)
	body := file.Body().AppendNewBlock("provider", []string{c.name}).Body()
	for _, block := range blocks {
		c.body(body, block.Body, cmp.Or(s.Of("provider", c.name), &tfjson.SchemaBlock{}))
	}
	if len(c.locals) > 0 {
		file.Body().AppendNewline()
		locals := file.Body().AppendNewBlock("locals", nil).Body()
		for _, name := range slices.Sorted(maps.Keys(c.locals)) {
			locals.SetAttributeRaw(name, c.locals[name])
		}
	}
	c.providers = format(file)
	return c.providerConfig, c.problems.Err()
}

func writeRequirement(file *hclwrite.Body, required tfconf.Requirement, kind engine.Kind) {
	// A short address means either engine's registry.
	source := strings.TrimPrefix(required.Address.String(), kind.Host()+"/")
	entry := map[string]cty.Value{"source": cty.StringVal(source)}
	if required.Constraint != "" {
		entry["version"] = cty.StringVal(required.Constraint)
	}
	terraform := file.AppendNewBlock("terraform", nil).Body()
	terraform.AppendNewBlock("required_providers", nil).Body().SetAttributeValue(required.Name, cty.ObjectVal(entry))
	file.AppendNewline()
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return real
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}
