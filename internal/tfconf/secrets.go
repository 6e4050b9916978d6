package tfconf

import (
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Secrets returns the values of sensitive variables, of sensitive() calls, and
// of the arguments that isSensitive picks by block label and name.
func (c *Config) Secrets(isSensitive func(b *Block, name string) bool) (secrets []string) {
	add := func(v cty.Value) { secrets = append(secrets, leaves(v)...) }
	evaluate := func(m *Module, expr hcl.Expression) {
		v, _ := expr.Value(c.scope(m))
		add(v)
		for _, path := range c.filesRead(m, expr) {
			if info, err := os.Stat(path); err == nil && info.Size() < 1<<20 {
				content, _ := os.ReadFile(path)
				secrets = append(secrets, strings.TrimSpace(string(content)))
			}
		}
	}
	for _, m := range c.Modules {
		for _, b := range m.Blocks {
			if b.Type == "variable" && (b.Literal("sensitive") == "true" || b.Literal("ephemeral") == "true") {
				if variables := c.scope(m).Variables["var"]; variables.Type().HasAttribute(b.Labels[0]) {
					add(variables.GetAttr(b.Labels[0]))
				}
				for _, overridden := range c.values[b.Labels[0]] {
					add(overridden.value)
				}
			}
			for _, attribute := range b.Attributes() {
				if isSensitive(b, attribute.Name) || b.Type == "output" && attribute.Name == "value" && b.Literal("sensitive") == "true" {
					evaluate(m, attribute.Expr)
				}
				calls(attribute.Expr, func(call *hclsyntax.FunctionCallExpr) {
					if call.Name == "sensitive" {
						evaluate(m, call.Args[0])
					}
				})
				// A nested attribute is written as an object's key.
				eachKey(attribute.Expr, func(key string, value hcl.Expression) {
					if isSensitive(b, key) {
						evaluate(m, value)
					}
				})
			}
		}
	}
	return secrets
}

func eachKey(expr hcl.Expression, visit func(key string, value hcl.Expression)) {
	items, _ := hcl.ExprList(expr)
	pairs, _ := hcl.ExprMap(expr)
	for _, pair := range pairs {
		visit(literal(pair.Key, nil), pair.Value)
		items = append(items, pair.Value)
	}
	for _, item := range items {
		eachKey(item, visit)
	}
}

// leaves returns the known strings and numbers in a value.
func leaves(v cty.Value) (texts []string) {
	if v == cty.NilVal {
		return nil
	}
	for _, leaf := range cty.DeepValues(v) {
		switch {
		case !leaf.IsKnown() || leaf.IsNull():
		case leaf.Type() == cty.String:
			texts = append(texts, leaf.AsString())
		case leaf.Type() == cty.Number:
			texts = append(texts, leaf.AsBigFloat().Text('f', -1))
		}
	}
	return texts
}
