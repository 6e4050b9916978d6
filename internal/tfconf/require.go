package tfconf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/report"
)

// The hosts that each engine gives a short address.
const (
	TerraformHost = "registry.terraform.io"
	TofuHost      = "registry.opentofu.org"
)

// A Requirement is one module's need for a provider.
type Requirement struct {
	Module *Module
	// Name is the module's own name for the provider.
	Name       string
	Address    tfaddr.Provider
	Constraint string
	// Implied means that no source was given, so the engine guesses hashicorp/NAME.
	Implied bool
	Place   report.Place
}

// Requirements lists the providers that each module declares or uses.
func (c *Config) Requirements() (all []Requirement) {
	for _, m := range c.Modules {
		var mine []Requirement
		add := func(name, source, constraint string, at hcl.Range) {
			if address, ok := c.providerAddress(cmp.Or(source, name)); ok {
				mine = slices.DeleteFunc(mine, func(r Requirement) bool { return r.Name == name })
				mine = append(mine, Requirement{m, name, address, constraint, source == "", c.Place(at)})
			}
		}
		for _, settings := range m.Find("terraform") {
			for _, required := range settings.Nested("required_providers", 0) {
				for _, entry := range required.Attributes() {
					fields := map[string]string{"version": literal(entry.Expr)}
					pairs, _ := hcl.ExprMap(entry.Expr)
					for _, pair := range pairs {
						fields[literal(pair.Key)] = literal(pair.Value)
					}
					add(entry.Name, fields["source"], fields["version"], entry.Range)
				}
			}
		}
		for _, b := range m.Blocks {
			name := b.ProviderName()
			declared := slices.ContainsFunc(mine, func(r Requirement) bool { return r.Name == name })
			if name != "" && name != "terraform" && !declared {
				add(name, "", "", b.Range)
			}
		}
		all = append(all, mine...)
	}
	return all
}

// Requirement returns the root module's need for one of these providers.
func (c *Config) Requirement(providers []tfaddr.Provider) (Requirement, bool) {
	for _, r := range c.Requirements() {
		if r.Module == c.Root() && slices.Contains(providers, r.Address) {
			return r, true
		}
	}
	return Requirement{}, false
}

// ProviderBlocks returns the root module's blocks for a provider that have no alias: one, and its overrides.
func (c *Config) ProviderBlocks(name string) []*Block {
	aliased := func(b *Block) bool { return b.Attribute("alias") != nil }
	return slices.DeleteFunc(c.Root().Find("provider", name), aliased)
}

// ProviderName returns the local name of the provider that a block configures or belongs to.
func (b *Block) ProviderName() string {
	switch b.Type {
	case "provider":
		return b.Labels[0]
	case "resource", "data", "ephemeral":
		if expr := b.Attribute("provider"); expr != nil {
			if traversal, diags := hcl.AbsTraversalForExpr(expr); !diags.HasErrors() {
				return traversal.RootName()
			}
			if references := expr.Variables(); len(references) > 0 {
				return references[0].RootName()
			}
		}
		name, _, _ := strings.Cut(b.Labels[0], "_")
		return name
	}
	return ""
}

func (c *Config) providerAddress(source string) (tfaddr.Provider, bool) {
	if !strings.Contains(source, "/") {
		source = "hashicorp/" + source
	}
	if c.Tofu && strings.Count(source, "/") == 1 {
		source = TofuHost + "/" + source
	}
	address, err := tfaddr.ParseProviderSource(source)
	return address, err == nil
}

// Admits reports whether the requirement's constraint allows a version.
func (r Requirement) Admits(v string) bool {
	constraints, err := version.NewConstraint(r.Constraint)
	parsed := version.Must(version.NewVersion(v))
	if err != nil {
		return parsed.Prerelease() == "" // With no constraint, the engine picks only full releases.
	}
	return constraints.Check(parsed)
}

// Backend returns the backend or cloud block in effect, or nil.
func (c *Config) Backend() (backend *Block) {
	for _, settings := range c.Root().Find("terraform") {
		for _, b := range blocksOf(settings.Body, layout{"backend": 1, "cloud": 0}) {
			backend = b
		}
	}
	return backend
}

// BackendText returns the backend block without its comments and layout, or nothing.
func (c *Config) BackendText() string {
	backend := c.Backend()
	if backend == nil {
		return ""
	}
	return strings.Join(c.texts(backend), " ")
}

// HidesState reports whether a file of configuration makes the state remote or encrypted.
func HidesState(name string, src []byte) bool {
	body, _ := parse(name, src)
	if body == nil {
		return false
	}
	for _, settings := range blocksOf(body, layout{"terraform": 0}) {
		for _, b := range blocksOf(settings.Body, layout{"backend": 1, "cloud": 0, "encryption": 0}) {
			if b.Label() != "local" {
				return true
			}
		}
	}
	return false
}
