package tfconf

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A trail follows references from some expressions to everything that they depend on.
type trail struct {
	c    *Config
	seen map[string]bool
	// texts is what was written along the way.
	texts       []string
	expressions map[*Module][]hcl.Expression
	// resources holds data sources too. variables are the root module's.
	resources, variables map[string]bool
}

func (c *Config) newTrail() *trail {
	return &trail{
		c:           c,
		seen:        map[string]bool{},
		expressions: map[*Module][]hcl.Expression{},
		resources:   map[string]bool{},
		variables:   map[string]bool{},
	}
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
	t.expressions[m] = append(t.expressions[m], expr)
	for _, traversal := range expr.Variables() {
		a := referenced(traversal)
		if name := slices.Concat(m.Path, a).Resource(); a != nil && !t.seen[name] {
			t.seen[name] = true
			t.reference(m, a)
		}
	}
}

func (t *trail) reference(m *Module, a Address) {
	name := a[len(a)-1].Name
	switch a[0].Name {
	case "var":
		t.variable(m, name)
	case "local":
		for _, locals := range m.Find("locals") {
			if expr := locals.Attribute(name); expr != nil {
				t.expression(m, expr)
			}
		}
	case "module":
		if child := t.c.child(m, name); child != nil {
			for _, output := range child.Find("output") {
				t.block(child, output)
			}
		}
	case "data", "ephemeral":
		t.resource(m, a, m.Find(a[0].Name, a[1].Name, name))
	default:
		t.resource(m, a, m.Find("resource", a[0].Name, name))
	}
}

func (t *trail) variable(m *Module, name string) {
	if m.parent == nil {
		t.variables[name] = true
		t.texts = append(t.texts, t.c.Assignments(name)...)
	} else if argument := m.call.Attribute(name); argument != nil {
		t.expression(m.parent, argument)
	}
}

func (t *trail) resource(m *Module, a Address, blocks []*Block) {
	for _, b := range blocks {
		t.resources[slices.Concat(m.Path, a).Resource()] = true
		t.block(m, b)
	}
}

// Needs is what a block rests on, directly or not.
type Needs struct {
	// Resources are the resources and data sources that it refers to. The state has them too,
	// but not after an import, nor for a reference that was added since the last apply.
	Resources []string
	// Values are the constants that it is built from, among which may be an id that was pasted in.
	Values []string
}

func (t *trail) needs() Needs {
	needs := Needs{Resources: slices.Sorted(maps.Keys(t.resources))}
	for name := range t.variables {
		needs.Values = append(needs.Values, leavesAndKeys(t.c.Variable(name).Value)...)
	}
	for _, expressions := range t.expressions {
		for _, expr := range expressions {
			whole, _ := expr.Value(nil)
			needs.Values = append(needs.Values, leavesAndKeys(whole)...)
			walk(expr, func(node hclsyntax.Node) {
				if part, ok := node.(*hclsyntax.LiteralValueExpr); ok {
					needs.Values = append(needs.Values, leaves(part.Val)...)
				}
			})
		}
	}
	needs.Values = slices.Compact(slices.Sorted(slices.Values(needs.Values)))
	return needs
}

// Needs returns what the resource at a rests on, through its provider block and the calls of its modules too.
func (c *Config) Needs(a Address) Needs {
	t := c.newTrail()
	m, blocks := c.Resource(a)
	for _, b := range blocks {
		t.block(m, b)
		t.providerOf(m, b)
	}
	for ; m != nil && m.call != nil; m = m.parent {
		for _, name := range []string{"for_each", "count", "depends_on"} {
			if expr := m.call.Attribute(name); expr != nil {
				t.expression(m.parent, expr)
			}
		}
	}
	return t.needs()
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

// Resources lists the addresses of the resource blocks, in the order written.
func (c *Config) Resources() (all []Address) {
	for _, m := range c.Modules {
		for _, b := range m.Find("resource") {
			all = append(all, m.Address(b))
		}
	}
	return all
}
