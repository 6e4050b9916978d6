package tfconf

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func TestTokensReadBackAsTheirValue(t *testing.T) {
	for _, key := range []string{"for", "if", "in", "null", "true", "a b", "${a}", ""} {
		inner := cty.ObjectVal(map[string]cty.Value{key: cty.StringVal(key)})
		want := cty.ObjectVal(map[string]cty.Value{key: cty.TupleVal([]cty.Value{inner})})
		text := Tokens(want).Bytes()
		expr, diags := hclsyntax.ParseExpression(text, "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatalf("%s: %v", text, diags)
		}
		if got, _ := expr.Value(nil); !got.RawEquals(want) {
			t.Errorf("%s reads as %#v", text, got)
		}
	}
}
