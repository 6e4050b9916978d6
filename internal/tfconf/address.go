package tfconf

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// An Address names a module, a resource or one instance. A step with no key stands for all its instances.
type Address []Step

// A Step is one name of an address. Key is as the engine prints it, brackets included.
type Step struct{ Name, Key string }

// ParseAddress reads an address. A key that is not a literal is dropped; anything else unreadable gives nil.
func ParseAddress(text string) Address {
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return addressOf(expr)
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
				a[len(a)-1].Key = "[" + string(hclwrite.TokensForValue(step.Key).Bytes()) + "]"
			}
		}
	}
	return a
}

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

// A Pattern matches objects by address, type or glob.
type Pattern struct{ re *regexp.Regexp }

// Quotes around a key get lost in YAML and shells, and a pattern that protects should err towards matching.
var unquote = strings.NewReplacer(`"`, "", `'`, "")

// NewPattern reads an address or a type, in which * and ? are wildcards. Letter case does not count.
func NewPattern(text string) Pattern {
	glob := regexp.QuoteMeta(unquote.Replace(strings.TrimSpace(text)))
	glob = strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(glob)
	return Pattern{regexp.MustCompile(`(?is)^` + glob + `($|[.\[])`)}
}

// Match reports whether the pattern names the resource instance at a, or a module that holds it.
func (p Pattern) Match(a Address) bool {
	if len(a) < 2 {
		return false
	}
	return p.re.MatchString(unquote.Replace(a.String())) || p.re.MatchString(a.Resource()) || p.re.MatchString(a[len(a)-2].Name)
}
