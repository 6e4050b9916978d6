package tfconf

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// A Block is a block in either syntax. Judging its contents is left to the engine.
type Block struct {
	Type   string
	Labels []string
	Body   hcl.Body
	Range  hcl.Range
}

// A layout gives the number of labels of each block type, which JSON does not show.
type layout map[string]int

var topLevel = layout{
	"terraform": 0, "language": 0, "locals": 0, "import": 0, "moved": 0, "removed": 0,
	"provider": 1, "variable": 1, "output": 1, "module": 1,
	"resource": 2, "data": 2, "ephemeral": 2,
}

func blocksOf(body hcl.Body, types layout) (blocks []*Block) {
	var schema hcl.BodySchema
	for name, labels := range types {
		header := hcl.BlockHeaderSchema{Type: name, LabelNames: make([]string, labels)}
		schema.Blocks = append(schema.Blocks, header)
	}
	content, _, _ := body.PartialContent(&schema)
	for _, b := range content.Blocks {
		blocks = append(blocks, &Block{b.Type, b.Labels, b.Body, b.DefRange})
	}
	return blocks
}

// Find returns the module's blocks of a type whose labels start with these.
func (m *Module) Find(blockType string, labels ...string) (found []*Block) {
	for _, b := range m.Blocks {
		if b.Type == blockType && len(b.Labels) >= len(labels) && slices.Equal(b.Labels[:len(labels)], labels) {
			found = append(found, b)
		}
	}
	return found
}

// Nested returns the blocks of a type inside b.
func (b *Block) Nested(blockType string, labels int) []*Block {
	return blocksOf(b.Body, layout{blockType: labels})
}

// Attribute returns an argument's expression, or nil.
func (b *Block) Attribute(name string) hcl.Expression {
	content, _, _ := b.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if attribute := content.Attributes[name]; attribute != nil {
		return attribute.Expr
	}
	return nil
}

// Literal returns an argument that is a constant string, number or bool, as text. It is empty otherwise.
func (b *Block) Literal(name string) string { return literal(b.Attribute(name)) }

// Label returns the block's first label, or nothing.
func (b *Block) Label() string {
	if len(b.Labels) == 0 {
		return ""
	}
	return b.Labels[0]
}

func literal(expr hcl.Expression) string {
	if expr == nil {
		return ""
	}
	value, _ := expr.Value(nil)
	return asText(value)
}

// asText returns a known string, number or bool as text. It is empty otherwise.
func asText(value cty.Value) string {
	if text, err := convert.Convert(value, cty.String); err == nil && text.IsKnown() && !text.IsNull() {
		return text.AsString()
	}
	return ""
}

// Attributes returns every argument in b, those of nested blocks included, in the order written.
func (b *Block) Attributes() []*hcl.Attribute { return attributesOf(b.Body) }

func attributesOf(body hcl.Body) (all []*hcl.Attribute) {
	attributes, _ := body.JustAttributes() // In JSON, a nested block reads as one more argument.
	for _, attribute := range attributes {
		all = append(all, attribute)
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, nested := range native.Blocks {
			all = append(all, attributesOf(nested.Body)...)
		}
	}
	slices.SortFunc(all, func(a, b *hcl.Attribute) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	return all
}

// texts returns a block's meaning without its comments and layout.
func (c *Config) texts(b *Block) []string {
	texts := append([]string{b.Type}, b.Labels...)
	for _, attribute := range b.Attributes() {
		texts = append(texts, attribute.Name, c.Text(attribute.Expr))
	}
	return texts
}
