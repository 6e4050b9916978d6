package probe

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

func copyOf(seed *Seed, values cty.Value) Block {
	return Block{Seed: seed, Head: []string{"resource", "acme_thing", "a"}, Values: values, Word: "u"}
}

func TestASecretIsWrittenAsItsExpression(t *testing.T) {
	block := &tfjson.SchemaBlock{Attributes: attributes{
		"name": required(cty.String), "dsn": optional(cty.String), "env": optional(cty.Map(cty.String)),
	}}
	const body = "name = \"web\"\ndsn = \"user:${var.password}\"\nenv = { A = var.password, B = \"b\" }"
	seed := seedOf(t, block, body, Surroundings{Secrets: []string{"hunter2-hunter2"}})
	for _, a := range seed.Arguments(Advice{}) {
		for _, v := range everyValue(a) {
			text := string(copyOf(seed, With(a.Base, a.Path, v)).HCL())
			if strings.Contains(text, "hunter2") || !strings.Contains(text, "var.password") {
				t.Errorf("varying %s wrote:\n%s", a.Name, text)
			}
		}
	}
}

// For any schema and any values that the author wrote, each configuration that is tried parses, and reads back as
// the values that were meant. It has a name of its own, and no address that the author did not write.
func TestRandomConfigurations(t *testing.T) {
	for n := range uint64(40) {
		g := generator{rand.New(rand.NewPCG(n, 0))}
		block, values := g.block(2)
		block.Attributes["name"] = required(cty.String)
		values = With(values, Path{"name"}, cty.StringVal("web"))
		seed := seedOf(t, block, bodyOf(copyOf(&Seed{Fields: ResourceFields(block)}, values)), Surroundings{})
		if got, want := show([]cty.Value{seed.Values}), show([]cty.Value{values}); got != want {
			t.Fatalf("seed %d: read %s, want %s", n, got, want)
		}
		for _, a := range seed.Arguments(Advice{}) {
			for _, v := range everyValue(a) {
				tried := With(a.Base, a.Path, v)
				if fault := faultOf(copyOf(seed, tried), values); fault != "" {
					t.Fatalf("seed %d, %s: %s:\n%s", n, a.Name, fault, copyOf(seed, tried).HCL())
				}
			}
		}
	}
}

func faultOf(b Block, authors cty.Value) string {
	file, diags := hclsyntax.ParseConfig(b.HCL(), "", hcl.InitialPos)
	if diags.HasErrors() {
		return diags.Error()
	}
	isInvented := func(text string) bool { return isAddress(text) && !slices.Contains(textsIn(authors), text) }
	read := valuesOf(file.Body.(*hclsyntax.Body).Blocks[0].Body)
	switch got, want := show([]cty.Value{read}), show([]cty.Value{b.Values}); {
	case got != want:
		return fmt.Sprintf("it reads as %s, and not as %s", got, want)
	case !IsNamed(Get(b.Values, Path{"name"})):
		return "its name is not unique"
	case slices.ContainsFunc(textsIn(b.Values), isInvented):
		return "it has an invented address"
	}
	return ""
}

func valuesOf(body *hclsyntax.Body) cty.Value {
	values := cty.EmptyObjectVal
	for name, attribute := range body.Attributes {
		v, _ := attribute.Expr.Value(nil)
		values = With(values, Path{name}, v)
	}
	for _, block := range body.Blocks {
		items := append(itemsOf(Get(values, Path{block.Type})), valuesOf(block.Body))
		values = With(values, Path{block.Type}, cty.TupleVal(items))
	}
	return values
}

func bodyOf(b Block) string {
	return strings.Join(b.body(spot{field: b.Seed.Fields}, b.Values, b.Values), "\n")
}

type generator struct{ *rand.Rand }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// block returns a schema, and values for about half of it.
func (g generator) block(depth int) (*tfjson.SchemaBlock, cty.Value) {
	block := &tfjson.SchemaBlock{Attributes: attributes{}, NestedBlocks: map[string]*tfjson.SchemaBlockType{}}
	values := cty.EmptyObjectVal
	for i := range 4 {
		name := oneOf(g, "note", "url", "size", "public", "role", "for", "created_at") + fmt.Sprint("_", i)
		var value cty.Value
		if depth > 0 && g.IntN(4) == 0 {
			inner, first := g.block(depth - 1)
			block.NestedBlocks[name] = &tfjson.SchemaBlockType{NestingMode: tfjson.SchemaNestingModeList, Block: inner}
			value = cty.TupleVal([]cty.Value{first})
		} else {
			t := oneOf(g, cty.String, cty.String, cty.Number, cty.Bool, cty.List(cty.String), cty.Map(cty.String))
			block.Attributes[name], value = optional(t), g.value(t)
		}
		if g.IntN(2) == 0 {
			values = With(values, Path{name}, value)
		}
	}
	return block, values
}

func (g generator) value(t cty.Type) cty.Value {
	switch {
	case t == cty.Number:
		return cty.NumberIntVal(g.Int64N(5))
	case t == cty.Bool:
		return cty.BoolVal(g.IntN(2) == 0)
	case t.IsListType():
		return cty.TupleVal([]cty.Value{g.value(cty.String), g.value(cty.String)})
	case t.IsMapType():
		return cty.ObjectVal(map[string]cty.Value{oneOf(g, "for", "a b", "${k}"): g.value(cty.String)})
	}
	return cty.StringVal(oneOf(g, "one", "${x}", "%{if}", "a\"b\\\n", "https://example.com", "2030-01-01", `{"a":1}`))
}
