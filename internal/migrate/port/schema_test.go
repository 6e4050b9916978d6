package port

import (
	"testing"

	"github.com/tfdev/tfdev/internal/migrate/sdk"
)

func TestLiteral(t *testing.T) {
	for _, c := range []struct {
		valueType     sdk.Type
		written, want string
	}{
		{sdk.String, `"a \"b\""`, `"a \"b\""`},
		{sdk.String, `80`, `"80"`},
		{sdk.String, `null`, `""`},
		{sdk.Bool, `"true"`, `true`},
		{sdk.Bool, `null`, `false`},
		{sdk.Int64, `"-1"`, `-1`},
		{sdk.Int64, `null`, `0`},
		{sdk.Float64, `0.5`, `0.5`},
	} {
		if got := literal(&sdk.Schema{Type: c.valueType, Default: []byte(c.written)}); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.valueType, c.written, got, c.want)
		}
	}
}

func TestEndsUpEmpty(t *testing.T) {
	set, unset := &sdk.Schema{Type: sdk.Bool}, &sdk.Schema{Type: sdk.Bool}
	list := &sdk.Schema{Type: sdk.List, Element: unset}
	for name, c := range map[string]struct {
		definition definition
		askedAbout []*sdk.Schema
		want       bool
	}{
		"always set":                  {definition{Schema: set}, nil, true},
		"not always set":              {definition{Schema: unset}, nil, false},
		"in a block":                  {definition{Schema: unset, isNested: true}, nil, true},
		"a collection":                {definition{Schema: list}, nil, false},
		"told from false":             {definition{Schema: set}, []*sdk.Schema{set}, false},
		"perhaps told from false":     {definition{Schema: set}, []*sdk.Schema{nil}, false},
		"another one told from false": {definition{Schema: set}, []*sdk.Schema{unset}, true},
	} {
		e := empties{isAlwaysSet: map[*sdk.Schema]bool{set: true, list: true}, askedAbout: c.askedAbout}
		if got := e.endsUpEmpty(&c.definition); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
