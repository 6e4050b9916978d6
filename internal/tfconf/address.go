package tfconf

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// An Address names a module, a resource or one instance. A step with no key stands for all its instances.
type Address []Step

// A Step is one name of an address. Key is as the engine prints it, brackets included.
type Step struct{ Name, Key string }

// ParseAddress reads an address. A key that is not a literal is dropped; anything else unreadable gives nil.
func ParseAddress(text string) Address {
	if a := parseSimple(text); a != nil {
		return a
	}
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return addressOf(expr)
}

var simpleStep = regexp.MustCompile(`^([A-Za-z_][\w-]*)(\[(?:0|[1-9]\d*|"[\w-]*")\])?$`)

// parseSimple reads the usual address, or gives nil. It is for speed: a cycle reads each object's several times.
func parseSimple(text string) (a Address) {
	for step := range strings.SplitSeq(text, ".") {
		match := simpleStep.FindStringSubmatch(step)
		if match == nil {
			return nil
		}
		a = append(a, Step{Name: match[1], Key: match[2]})
	}
	return a
}

func addressOf(expr hcl.Expression) (a Address) {
	var traversal hcl.Traversal
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		traversal = expr.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		a, traversal = addressOf(expr.Source), expr.Traversal
	case *hclsyntax.IndexExpr:
		return addressOf(expr.Collection)
	}
	return a.Follow(traversal)
}

// Follow returns the address with the steps of a reference added.
func (a Address) Follow(traversal hcl.Traversal) Address {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			a = append(a, Step{Name: step.Name})
		case hcl.TraverseAttr:
			a = append(a, Step{Name: step.Name})
		case hcl.TraverseIndex:
			if len(a) > 0 {
				a[len(a)-1].Key = keyText(step.Key)
			}
		}
	}
	return a
}

func keyText(key cty.Value) string { return "[" + string(hclwrite.TokensForValue(key).Bytes()) + "]" }

// addressIn reads an argument such as moved's from, which JSON writes as a string.
func (c *Config) addressIn(m *Module, b *Block, name string) Address {
	expr := b.Attribute(name)
	if expr == nil {
		return nil
	}
	text := c.Text(expr)
	_ = json.Unmarshal([]byte(text), &text) // Native syntax has no quotes, and stays as it is.
	if a := ParseAddress(text); a != nil {
		return slices.Concat(m.Path, a)
	}
	return nil
}

func (a Address) String() string {
	parts := make([]string, len(a))
	for i, step := range a {
		parts[i] = step.Name + step.Key
	}
	return strings.Join(parts, ".")
}

// Resource is the address without keys, as configuration and the state's dependencies name it.
func (a Address) Resource() string {
	parts := make([]string, len(a))
	for i, step := range a {
		parts[i] = step.Name
	}
	return strings.Join(parts, ".")
}

// Type is the type of the resource at a, or nothing.
func (a Address) Type() string {
	if len(a) < 2 {
		return ""
	}
	return a[len(a)-2].Name
}

// IsData reports whether a is a data source's.
func (a Address) IsData() bool { return len(a) > 2 && a[len(a)-3].Name == "data" }

// Covers reports whether b is a, or lies within it.
func (a Address) Covers(b Address) bool {
	return len(a) > 0 && len(a) <= len(b) && slices.EqualFunc(a, b[:len(a)], func(x, y Step) bool {
		return x.Name == y.Name && (x.Key == "" || x.Key == y.Key)
	})
}

// AnyCovers reports whether one of the addresses covers a.
func AnyCovers(addresses []Address, a Address) bool {
	return slices.ContainsFunc(addresses, func(outer Address) bool { return outer.Covers(a) })
}

// Address returns the address of a resource block in this module.
func (m *Module) Address(resource *Block) Address {
	return append(slices.Clone(m.Path), Step{Name: resource.Labels[0]}, Step{Name: resource.Labels[1]})
}
