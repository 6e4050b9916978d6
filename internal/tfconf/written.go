package tfconf

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Written is what the author wrote for a block, an argument, or a part of one. A state cannot tell that from what
// the provider filled in.
type Written struct {
	// Fields are those of a block, or of an object in braces.
	Fields map[string]*Written
	// Items are the blocks of one type, or the elements of a list in brackets.
	Items []*Written
	// Value is unknown where only the engine can tell, and for blocks.
	Value cty.Value
	// Text is the expression, if it means the same in any other block of the root module.
	Text string
	// Refers says that it rests on a resource or a data source.
	Refers bool
}

// Field returns a field, or nil. w may be nil.
func (w *Written) Field(name string) *Written {
	if w == nil {
		return nil
	}
	return w.Fields[name]
}

// Written returns the arguments of one instance of a resource or data source, or nil if it has no block.
func (c *Config) Written(a Address) *Written {
	kind, inModule := "resource", len(a)-2
	if a.IsData() {
		kind, inModule = "data", len(a)-3
	}
	if inModule < 0 {
		return nil
	}
	name, path := a[len(a)-1], a[:inModule]
	scopes := c.rootScope(c.allFunctions(), nil).all()
	i := slices.IndexFunc(scopes, func(s *scope) bool { return strings.TrimSuffix(s.prefix, ".") == path.String() })
	if i >= 0 {
		return scopes[i].written(scopes[i].Find(kind, a.Type(), name.Name), name.Key)
	}
	// The module's keys are known only to the engine, so its variables may be those of another instance.
	i = slices.IndexFunc(scopes, func(s *scope) bool { return s.Path.Resource() == path.Resource() })
	if i < 0 {
		return nil
	}
	return scopes[i].written(scopes[i].Find(kind, a.Type(), name.Name), name.Key)
}

// WrittenProvider returns the arguments of a provider block of the root module. It is empty if there is no block.
func (c *Config) WrittenProvider(name, alias string) *Written {
	isAnother := func(b *Block) bool { return b.Literal("alias") != alias }
	blocks := slices.DeleteFunc(c.Root().Find("provider", name), isAnother)
	if len(blocks) == 0 {
		return &Written{Fields: map[string]*Written{}, Value: cty.DynamicVal}
	}
	return c.rootScope(c.allFunctions(), nil).written(blocks, "")
}

// written merges a block with its overrides.
func (s *scope) written(blocks []*Block, key string) *Written {
	if len(blocks) == 0 {
		return nil
	}
	var in instance
	for _, candidate := range s.instances(blocks[0]) {
		if candidate.key == key {
			in = candidate
		}
	}
	whole := &Written{Fields: map[string]*Written{}, Value: cty.DynamicVal}
	for _, b := range blocks {
		for name, field := range s.writtenBody(b.Body, in).Fields {
			whole.Fields[name] = field
		}
	}
	return whole
}

func (s *scope) writtenBody(body hcl.Body, in instance) *Written {
	w := &Written{Fields: map[string]*Written{}, Value: cty.DynamicVal}
	attributes, _ := body.JustAttributes() // It complains of blocks, and still gives the attributes.
	for name, attribute := range attributes {
		w.Fields[name] = s.writtenExpression(attribute.Expr, in)
	}
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		return w
	}
	for _, block := range native.Blocks {
		if w.Fields[block.Type] == nil {
			w.Fields[block.Type] = &Written{Value: cty.DynamicVal}
		}
		w.Fields[block.Type].Items = append(w.Fields[block.Type].Items, s.writtenBody(block.Body, in))
	}
	for _, block := range native.Blocks {
		if block.Type == "dynamic" && len(block.Labels) == 1 {
			w.Fields[block.Labels[0]] = &Written{Value: cty.DynamicVal}
		}
	}
	return w
}

func (s *scope) writtenExpression(expr hcl.Expression, in instance) *Written {
	trail := s.config.newTrail()
	trail.expression(s.Module, expr)
	w := &Written{Value: s.value(expr, in), Refers: len(trail.resources) > 0}
	// Here path.module is absolute, and to the engine it is not.
	if slices.ContainsFunc(leaves(w.Value), func(text string) bool { return strings.Contains(text, s.config.Dir) }) {
		w.Value = cty.DynamicVal
	}
	_, isNative := expr.(hclsyntax.Expression)
	if isNative && s.caller == nil && !slices.ContainsFunc(expr.Variables(), isOfInstance) {
		w.Text = s.config.Text(expr)
	}
	items, _ := hcl.ExprList(expr)
	for _, item := range items {
		w.Items = append(w.Items, s.writtenExpression(item, in))
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		w.Fields = map[string]*Written{}
		for _, pair := range pairs {
			key := asText(s.value(pair.Key, in))
			if key == "" {
				w.Fields = nil
				break
			}
			w.Fields[key] = s.writtenExpression(pair.Value, in)
		}
	}
	return w
}

func isOfInstance(reference hcl.Traversal) bool {
	return slices.Contains([]string{"each", "count", "self"}, reference.RootName())
}
