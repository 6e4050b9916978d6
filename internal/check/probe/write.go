package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// A Block is a copy of a seed, to be written as configuration.
type Block struct {
	Seed *Seed
	// Head is the block's type and labels, such as resource, acme_thing, a.
	Head   []string
	Values cty.Value
	// Word takes the place of Unique.
	Word string
	// Meta holds whole lines for the engine, such as depends_on.
	Meta []string
	// Refer, if set, gives the expression for a link, or nothing for its plain value.
	// elsewhere says that it is to lead to a second copy of the object.
	Refer func(link Link, elsewhere bool) string
	// Unknown, if set, is a value that a plan cannot know. The configuration then needs UnknownSource.
	Unknown Path
	// Second, if set, are the values for when StepVariable says so.
	Second cty.Value
}

// UnknownSource is the block that makes a value unknown, and UnknownAddress its address.
const (
	UnknownAddress = "terraform_data.tfdev_later"
	UnknownSource  = `# Its output is unknown until it is applied, and so is an element that is picked with it.
resource "terraform_data" "tfdev_later" {
  input = 0
}
`
	// UnknownAtEachStep is UnknownSource for a value that is unknown again when StepVariable changes.
	UnknownAtEachStep = `# Its output is unknown at each step, and so is an element that is picked with it.
resource "terraform_data" "tfdev_later" {
  input            = 0
  triggers_replace = var.tfdev_step
}
`
)

// StepVariable picks between the two configurations of a Block.
const StepVariable = `variable "tfdev_step" {
  default = "first"
}
`

// HCL writes the block. Every string in it goes through the HCL library, so none is taken for a template.
func (b Block) HCL() []byte {
	head := b.Head[0]
	for _, label := range b.Head[1:] {
		head += " " + quote(label)
	}
	second := b.Second
	if second == cty.NilVal {
		second = b.Values
	}
	lines := slices.Concat(b.body(spot{field: b.Seed.Fields}, b.Values, second), b.Meta)
	return hclwrite.Format([]byte(braces(head+" ", lines) + "\n"))
}

func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

func braces(head string, lines []string) string {
	if len(lines) == 0 {
		return head + "{}"
	}
	return head + "{\n" + strings.Join(lines, "\n") + "\n}"
}

// A spot is where the writing has come to.
type spot struct {
	field *Field
	name  string
	path  Path
}

func (s spot) inside(f *Field) spot { return spot{f, join(s.name, f.Name), s.path.then(f.Name)} }

func (s spot) item(key string) spot { return spot{s.field, s.name, s.path.then(key)} }

func (b Block) isUnknown(at spot) bool { return b.Unknown != nil && slices.Equal(at.path, b.Unknown) }

// body writes the arguments of a block.
func (b Block) body(at spot, first, second cty.Value) (lines []string) {
	for _, f := range at.field.Fields {
		inner, one, two := at.inside(f), Get(first, Path{f.Name}), Get(second, Path{f.Name})
		switch {
		case one.IsNull() && two.IsNull() && !b.isUnknown(inner):
		case f.IsBlock:
			lines = append(lines, b.blocks(inner, one, two)...)
		case one.RawEquals(two):
			lines = append(lines, f.Name+" = "+b.expression(inner, one))
		default:
			choices := []string{"first = " + b.expression(inner, one), "second = " + b.expression(inner, two)}
			lines = append(lines, braces(f.Name+" = ", choices)+"[var.tfdev_step]")
		}
	}
	return lines
}

// blocks writes those of one type.
func (b Block) blocks(at spot, first, second cty.Value) (lines []string) {
	ones, twos := blockItems(at, first), blockItems(at, second)
	dynamic := func(item blockItem, forEach string) string {
		content := braces("content ", b.body(item.at, item.value, item.value))
		return braces("dynamic "+quote(at.field.Name)+" ", []string{"for_each = " + forEach, content})
	}
	for i, item := range ones {
		switch {
		case b.isUnknown(at):
			lines = append(lines, dynamic(item, "[[1]]["+UnknownAddress+".output]"))
		case len(ones) == len(twos):
			lines = append(lines, braces(at.field.Name+" "+item.label, b.body(item.at, item.value, twos[i].value)))
		default:
			lines = append(lines, dynamic(item, `var.tfdev_step == "first" ? [1] : []`))
		}
	}
	if len(ones) != len(twos) {
		for _, item := range twos {
			lines = append(lines, dynamic(item, `var.tfdev_step == "second" ? [1] : []`))
		}
	}
	return lines
}

type blockItem struct {
	at    spot
	label string
	value cty.Value
}

func blockItems(at spot, v cty.Value) (items []blockItem) {
	switch {
	case v.IsNull():
	case at.field.isSequence():
		for i, item := range itemsOf(v) {
			items = append(items, blockItem{at: at.item(fmt.Sprint(i)), value: item})
		}
	case at.field.Type.IsMapType():
		for _, key := range keysOf(v) {
			items = append(items, blockItem{at.item(key), quote(key) + " ", Get(v, Path{key})})
		}
	default:
		items = append(items, blockItem{at: at, value: v})
	}
	return items
}

func (b Block) expression(at spot, v cty.Value) string {
	if b.isUnknown(at) {
		b.Unknown = nil
		return "[" + b.expression(at, v) + "][" + UnknownAddress + ".output]"
	}
	var parts []string
	// The value of a map of objects is a map at the field itself, and an object one step in.
	atField := len(at.path) > 0 && at.path[len(at.path)-1] == at.field.Name
	switch {
	case isSequence(v):
		for i, item := range itemsOf(v) {
			parts = append(parts, b.expression(at.item(fmt.Sprint(i)), item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case isMapping(v) && (len(at.field.Fields) == 0 || at.field.Type.IsMapType() && atField):
		for _, key := range keysOf(v) {
			parts = append(parts, quote(key)+" = "+b.expression(at.item(key), Get(v, Path{key})))
		}
		return braces("", parts)
	case isMapping(v):
		for _, f := range at.field.Fields {
			inner, value := at.inside(f), Get(v, Path{f.Name})
			if !value.IsNull() || at.field.needsEveryField || b.isUnknown(inner) {
				parts = append(parts, key(f.Name)+" = "+b.expression(inner, value))
			}
		}
		return braces("", parts)
	}
	return b.leaf(at, v)
}

// key writes a field's name in an object, where a first key of for would start a loop.
func key(name string) string {
	if name == "for" {
		return quote(name)
	}
	return name
}

func (b Block) leaf(at spot, v cty.Value) string {
	text, elsewhere := textOf(v), v.RawEquals(Elsewhere)
	isThis := func(l Link) bool { return l.Argument == at.name && (l.Value == text || elsewhere) }
	if i := slices.IndexFunc(b.Seed.Links, isThis); i >= 0 && b.Refer != nil {
		if expression := b.Refer(b.Seed.Links[i], elsewhere); expression != "" {
			return expression
		}
	}
	switch expression := b.Seed.expressions[text]; {
	case v.Type() != cty.String || v.IsNull():
		return string(hclwrite.TokensForValue(v).Bytes())
	case strings.HasPrefix(expression, "<<"):
		return "(" + expression + "\n)" // A heredoc ends only with a line break.
	case expression != "":
		return expression
	}
	return quote(fill(text, b.Word))
}
