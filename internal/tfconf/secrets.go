package tfconf

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

var secretName = regexp.MustCompile(`(^|_)(password|passphrase|secret|token|(api|access|secret|private)_key)$`)

// IsSecretName reports whether an attribute or variable has, in lower case, a name that secrets usually have.
func IsSecretName(name string) bool { return secretName.MatchString(name) }

// Secrets are the secret values in a configuration.
type Secrets struct {
	Values []string
	// Partial says that some are known only to the engine.
	Partial bool
}

// Secrets evaluates the sensitive variables and outputs, the sensitive() calls, and
// the arguments that isSensitive picks by block and name. objects may be nil.
func (c *Config) Secrets(isSensitive func(b *Block, name string) bool, objects Objects) (secrets Secrets) {
	extra := c.extraDefinitions()
	for _, s := range c.rootScope(c.allFunctions(), objects).all() {
		for _, b := range s.Blocks {
			if b.Type == "variable" && (b.Literal("sensitive") == "true" || b.Literal("ephemeral") == "true") {
				secrets.Values = append(secrets.Values, leaves(s.variable(b.Label()))...)
				for _, other := range slices.Concat(c.definitions[b.Label()], extra[b.Label()]) {
					secrets.Values = append(secrets.Values, leaves(other.Value)...)
				}
			}
			for _, expr := range secretExpressions(b, isSensitive) {
				for _, in := range s.instances(b) {
					secrets.add(s, expr, in)
				}
			}
		}
	}
	return secrets
}

func (secrets *Secrets) add(s *scope, expr hcl.Expression, in instance) {
	value := s.value(expr, in)
	secrets.Values = append(secrets.Values, leaves(value)...)
	secrets.Partial = secrets.Partial || !value.IsWhollyKnown()
	for _, path := range s.filesRead(expr, in) {
		if content, err := s.config.readData(path); err == nil {
			secrets.Values = append(secrets.Values, strings.TrimSpace(content))
		}
	}
}

func secretExpressions(b *Block, isSensitive func(b *Block, name string) bool) (found []hcl.Expression) {
	for _, attribute := range b.Attributes() {
		sensitiveOutput := b.Type == "output" && attribute.Name == "value" && b.Literal("sensitive") == "true"
		if sensitiveOutput || isSensitive(b, attribute.Name) {
			found = append(found, attribute.Expr)
		}
		calls(attribute.Expr, func(call *hclsyntax.FunctionCallExpr) {
			if call.Name == "sensitive" {
				found = append(found, call.Args[0])
			}
		})
		// A nested attribute is written as an object's key.
		eachKey(attribute.Expr, func(key string, value hcl.Expression) {
			if isSensitive(b, key) {
				found = append(found, value)
			}
		})
	}
	return found
}

func eachKey(expr hcl.Expression, visit func(key string, value hcl.Expression)) {
	items, _ := hcl.ExprList(expr)
	pairs, _ := hcl.ExprMap(expr)
	for _, pair := range pairs {
		visit(literal(pair.Key), pair.Value)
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

// leavesAndKeys returns those, and the keys of the maps and objects in the value.
func leavesAndKeys(v cty.Value) []string {
	if v == cty.NilVal {
		return nil
	}
	texts := leaves(v)
	for _, part := range cty.DeepValues(v) {
		if part.IsKnown() && !part.IsNull() && (part.Type().IsMapType() || part.Type().IsObjectType()) {
			for key := range part.Elements() {
				texts = append(texts, key.AsString())
			}
		}
	}
	return texts
}
