package tfconf

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/textfile"
)

// A Connection is all in the configuration that decides where a provider sends its calls.
type Connection struct {
	// Texts are the provider's blocks and every value behind them, and each choice of an alias.
	Texts []string
	// Parts has the same piece by piece: under a name for each provider
	// block, and under the address of each resource or module that chooses one.
	Parts map[string][]string
	// Files holds the content of the files that the blocks read, by path.
	Files map[string]string
}

// Connection returns that of the provider with these addresses.
func (c *Config) Connection(providers []tfaddr.Provider) Connection {
	whole, parts := c.newTrail(), map[string][]string{}
	for _, r := range c.Requirements() {
		if !slices.Contains(providers, r.Address) {
			continue
		}
		m := r.Module
		blockName := func(alias string) string { return "provider " + m.Path.String() + " " + alias }
		if m == c.Root() {
			parts[blockName("")] = nil // To add a default block is to change it.
		}
		for _, b := range m.Find("provider", r.Name) {
			whole.block(m, b)
			part, name := c.newTrail(), blockName(b.Literal("alias"))
			part.block(m, b)
			parts[name] = append(parts[name], part.texts...)
		}
		for _, b := range m.Find("resource") {
			if alias := b.Attribute("provider"); alias != nil && b.ProviderName() == r.Name {
				whole.texts = append(append(whole.texts, b.Labels...), c.Text(alias))
				parts[m.Address(b).String()] = []string{c.Text(alias)}
			}
		}
		if m.call != nil && m.call.Attribute("providers") != nil {
			chosen := c.Text(m.call.Attribute("providers"))
			whole.texts, parts[m.Path.String()] = append(whole.texts, chosen), []string{chosen}
		}
	}
	return Connection{Texts: whole.texts, Parts: parts, Files: whole.files()}
}

// files reads the files that the trail's expressions do.
func (t *trail) files() map[string]string {
	files := map[string]string{}
	for _, s := range t.c.rootScope(t.c.allFunctions(), nil).all() {
		for _, expr := range t.expressions[s.Module] {
			for _, path := range s.filesRead(expr, instance{}) {
				if !textfile.IsPipe(path) {
					content, _ := os.ReadFile(path)
					files[path] = string(content)
				}
			}
		}
	}
	return files
}

// ProviderVariables returns the names of the root variables that any provider block rests on.
func (c *Config) ProviderVariables() map[string]bool {
	t := c.newTrail()
	for _, m := range c.Modules {
		for _, b := range m.Find("provider") {
			t.block(m, b)
		}
	}
	return t.variables
}

// providerOf follows the block that configures a resource's provider, in its module or in one above.
func (t *trail) providerOf(m *Module, resource *Block) {
	name := providerReference(resource.Attribute("provider"), resource.ProviderName())
	for ; m != nil; m = m.parent {
		for _, b := range m.Find("provider") {
			if strings.TrimSuffix(b.Label()+"."+b.Literal("alias"), ".") == name {
				t.block(m, b)
			}
		}
		if m.call == nil || m.call.Attribute("providers") == nil {
			continue
		}
		pairs, _ := hcl.ExprMap(m.call.Attribute("providers"))
		passed := func(pair hcl.KeyValuePair) bool { return providerReference(pair.Key, "") == name }
		if i := slices.IndexFunc(pairs, passed); i >= 0 {
			name = providerReference(pairs[i].Value, name)
		}
	}
}

// providerReference reads NAME or NAME.ALIAS. expr may be nil.
func providerReference(expr hcl.Expression, otherwise string) string {
	if expr == nil {
		return otherwise
	}
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	if references := expr.Variables(); diags.HasErrors() && len(references) > 0 {
		traversal = references[0] // OpenTofu's NAME.ALIAS[KEY].
	}
	return cmp.Or(Address(nil).Follow(traversal).Resource(), otherwise)
}
