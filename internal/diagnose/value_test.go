package diagnose

import "testing"

func TestPlainValue(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{`null`, `null`},
		{`cty.StringVal("cty.True {a} (b")`, `"cty.True {a} (b"`},
		{`cty.NumberIntVal(-1)`, `-1`},
		{`cty.MustParseNumberVal("1.5e+40")`, `1.5e+40`},
		{`cty.UnknownVal(cty.Bool).RefineNotNull()`, `(unknown)`},
		{`cty.ListVal([]cty.Value{cty.StringVal("one"), cty.NullVal(cty.String)})`, `["one", null]`},
		{`cty.MapVal(map[string]cty.Value{"k":cty.StringVal("v")})`, `{"k": "v"}`},
		{
			`element cty.ObjectVal(map[string]cty.Value{"a":cty.SetValEmpty(cty.Bool), "b":cty.True}) is not cty.False`,
			`element {"a": [], "b": true} is not false`,
		},
	} {
		if got := plainValue(c.text); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}
