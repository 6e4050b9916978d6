package tfconf

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Tokens writes a value as an expression. Use it in place of hclwrite.TokensForValue and SetAttributeValue wherever
// the value may hold a map: they leave the key "for" bare, and the engine then reads the map as a for expression.
func Tokens(value cty.Value) hclwrite.Tokens {
	tokens := hclwrite.TokensForValue(value)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenIdent && string(token.Bytes) == "for" {
			token.Bytes = []byte(`"for"`)
		}
	}
	return tokens
}
