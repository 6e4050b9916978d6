package tfconf

import (
	"maps"
	"os"
	"slices"

	"github.com/hashicorp/hcl/v2"
	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// A trail follows references from some expressions to everything that they depend on.
type trail struct {
	c    *Config
	seen map[string]bool
	// texts is what was written along the way, and files what was read from disk.
	texts, files []string
	resources    map[string]bool
}

func (c *Config) newTrail() *trail {
	return &trail{c: c, seen: map[string]bool{}, resources: map[string]bool{}}
}

func (t *trail) block(m *Module, b *Block) {
	t.texts = append(t.texts, b.Labels...)
	for _, attribute := range b.Attributes() {
		t.texts = append(t.texts, attribute.Name)
		t.expression(m, attribute.Expr)
	}
}

func (t *trail) expression(m *Module, expr hcl.Expression) {
	t.texts = append(t.texts, t.c.Text(expr))
	t.files = append(t.files, t.c.filesRead(m, expr)...)
	for _, traversal := range expr.Variables() {
		a := Address(nil).Follow(traversal)
		length := 2
		if a[0].Name == "data" || a[0].Name == "ephemeral" {
			length = 3
		}
		if len(a) < length {
			continue
		}
		if name := slices.Concat(m.Path, a[:length]).Resource(); !t.seen[name] {
			t.seen[name] = true
			t.reference(m, a[:length])
		}
	}
}

func (t *trail) reference(m *Module, a Address) {
	name := a[len(a)-1].Name
	switch a[0].Name {
	case "var":
		if m.parent == nil {
			t.texts = append(t.texts, t.c.Assignments()[name]...)
		} else if argument := m.call.Attribute(name); argument != nil {
			t.expression(m.parent, argument)
		}
	case "local":
		for _, locals := range m.Find("locals") {
			if expr := locals.Attribute(name); expr != nil {
				t.expression(m, expr)
			}
		}
	case "module":
		for _, child := range t.c.Modules {
			if child.parent == m && child.call.Labels[0] == name {
				for _, output := range child.Find("output") {
					t.block(child, output)
				}
			}
		}
	case "data", "ephemeral":
		for _, b := range m.Find(a[0].Name, a[1].Name, name) {
			t.block(m, b)
		}
	default:
		for _, b := range m.Find("resource", a[0].Name, name) {
			t.resources[slices.Concat(m.Path, a).Resource()] = true
			t.block(m, b)
		}
	}
}

// DependsOn lists the resources that the one at a refers to, directly or not.
// The state has this too, but not after an import, nor for a reference added since the last apply.
func (c *Config) DependsOn(a Address) []string {
	t := c.newTrail()
	if m, blocks := c.Resource(a); m != nil {
		for _, b := range blocks {
			t.block(m, b)
		}
	}
	return slices.Sorted(maps.Keys(t.resources))
}

// Resource returns the blocks that declare the resource at a: one, and its overrides.
func (c *Config) Resource(a Address) (*Module, []*Block) {
	for _, m := range c.Modules {
		if n := len(a) - 2; n == len(m.Path) && m.Path.Resource() == a[:n].Resource() {
			return m, m.Find("resource", a[n].Name, a[n+1].Name)
		}
	}
	return nil, nil
}

// Connection returns all that decides where these providers send their calls:
// their blocks with every value behind them, and the content of the files that those read.
func (c *Config) Connection(providers []tfaddr.Provider) (texts []string, files map[string]string) {
	t := c.newTrail()
	for _, r := range c.Requirements() {
		if slices.Contains(providers, r.Address) {
			for _, b := range r.Module.Find("provider", r.Name) {
				t.block(r.Module, b)
			}
			// A resource that moves to another alias goes elsewhere too.
			for _, b := range r.Module.Find("resource") {
				if alias := b.Attribute("provider"); alias != nil && b.ProviderName() == r.Name {
					t.texts = append(append(t.texts, b.Labels...), c.Text(alias))
				}
			}
			if r.Module.call != nil && r.Module.call.Attribute("providers") != nil {
				t.texts = append(t.texts, c.Text(r.Module.call.Attribute("providers")))
			}
		}
	}
	files = map[string]string{}
	for _, path := range t.files {
		content, _ := os.ReadFile(path)
		files[path] = string(content)
	}
	return t.texts, files
}
