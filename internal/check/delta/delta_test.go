package delta

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/tfstate"
)

var (
	rule  = cty.Object(map[string]cty.Type{"k": cty.Number, "id": cty.String})
	thing = cty.Object(map[string]cty.Type{
		"a": cty.DynamicPseudoType, "list": cty.List(rule), "set": cty.Set(rule), "map": cty.Map(cty.String),
	})
)

// value decodes JSON as a state is decoded. Empty text gives nil.
func value(t *testing.T, text string) (decoded any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&decoded); err != nil && text != "" {
		t.Fatal(err)
	}
	return decoded
}

func describe(differences []Difference) string {
	var texts []string
	for _, d := range differences {
		texts = append(texts, fmt.Sprintf("%s:%s>%s", d.Name(), tfstate.Display(d.Want), tfstate.Display(d.Got)))
	}
	return strings.Join(texts, " ")
}

func TestBetween(t *testing.T) {
	for _, c := range []struct{ name, want, got, unknown, differences string }{
		{"equal", `{"list":[{"k":2}]}`, `{"list":[{"k":2}]}`, "", ""},
		{"the innermost value", `{"list":[{"k":2}]}`, `{"list":[{"k":3}]}`, "", "list.0.k:2>3"},
		{"a key on one side", `{"map":{"x":"1"}}`, `{"map":{"y":"2"}}`, "", `map.x:"1">null map.y:null>"2"`},
		{"an emptied map", `{"map":{"x":"1"}}`, `{"map":{}}`, "", `map:{"x":"1"}>{}`},
		{"a list of another length", `{"a":[1]}`, `{"a":[1,2]}`, "", "a:[1]>[1,2]"},
		{"a list in another order", `{"a":[1,2]}`, `{"a":[2,1]}`, "", "a:[1,2]>[2,1]"},
		{"a set in another order", `{"set":[{"k":1},{"k":2}]}`, `{"set":[{"k":2},{"k":1}]}`, "", ""},
		{"one element of a set", `{"set":[{"k":1},{"k":2}]}`, `{"set":[{"k":3},{"k":1}]}`, "", "set.1.k:2>3"},
		{"unknown", `{}`, `{"a":1}`, `{"a":true}`, ""},
		{"a short list of unknowns", `{"a":[null,2]}`, `{"a":[1,3]}`, `{"a":[true]}`, "a.1:2>3"},
		{"dynamic", `{"a":{"value":"x","type":"string"}}`, `{"a":"x"}`, "", ""},
	} {
		got := describe(Between(thing, value(t, c.want), value(t, c.got), value(t, c.unknown)))
		if got != c.differences {
			t.Errorf("%s: got %q, want %q", c.name, got, c.differences)
		}
	}
}

func TestAShuffleChangesNoSetAndOnlyReordersAList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var items, shuffled []any
		for i := range 2 + random.IntN(5) {
			items = append(items, map[string]any{"k": json.Number(fmt.Sprint(i))})
		}
		for _, i := range random.Perm(len(items)) {
			shuffled = append(shuffled, items[i])
		}
		want, got := map[string]any{"set": items, "list": items}, map[string]any{"set": shuffled, "list": shuffled}
		for _, d := range Between(thing, want, got, nil) {
			if d.Name() != "list" || d.CauseAfterCreate() != finding.Reordered {
				t.Fatalf("%s is %s", describe([]Difference{d}), d.CauseAfterCreate())
			}
		}
	}
}

func TestImported(t *testing.T) {
	for _, c := range []struct{ name, state, imported, planned, want string }{
		{"not read", `{"a":"x"}`, `{"a":null}`, `{"a":"x"}`, `a:"x">null`},
		{"timeouts", `{"timeouts":{"create":"1m"}}`, `{}`, `{}`, ""},
		{"a zero that no plan sets", `{"a":""}`, `{"a":null}`, `{"a":null}`, ""},
		{"a zero that the plan sets", `{"a":false}`, `{"a":null}`, `{"a":false}`, "a:false>null"},
	} {
		change := &tfjson.Change{Before: value(t, c.imported), After: value(t, c.planned)}
		if got := describe(Imported(thing, value(t, c.state), change)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestUnder(t *testing.T) {
	d := Difference{Path: []string{"disk", "0", "key"}, Attribute: "disk.key"}
	for attribute, want := range map[string]bool{
		"disk": true, "disk.key": true, "disk.0.key": true, " disk ": true, "dis": false, "disk.1.key": false, "key": false,
	} {
		if d.Under(attribute) != want {
			t.Errorf("Under(%q) = %v", attribute, !want)
		}
	}
}

func TestCauses(t *testing.T) {
	const none = finding.Cause("")
	// behind is what an import shows after an update, when Read keeps the state's value.
	for _, c := range []struct {
		was, want, got         string
		create, update, behind finding.Cause
	}{
		{`true`, `false`, `true`, finding.ZeroDropped, finding.ZeroDropped, finding.ZeroDropped},
		{`1`, `0`, `null`, finding.ZeroDropped, finding.ZeroDropped, none},
		{`["a"]`, `[]`, `null`, finding.NullOrEmpty, finding.NullOrEmpty, none},
		{`"a"`, `null`, `""`, finding.NullOrEmpty, finding.NullOrEmpty, none},
		{`"a"`, `null`, `"a"`, finding.Defaulted, finding.NotCleared, finding.NotCleared},
		{`"a"`, `null`, `"default"`, finding.Defaulted, finding.Defaulted, none},
		{`"a"`, `"a"`, `null`, finding.Lost, finding.Erased, finding.Erased},
		{`"a"`, `"b"`, `null`, finding.Lost, finding.Lost, finding.NotImported},
		{`"a"`, `"b"`, `"a"`, finding.Rewritten, finding.Ignored, finding.Hidden},
		{`"a"`, `"b\n"`, `"b"`, finding.Trimmed, finding.Trimmed, none},
		{`"a"`, `"longer than sixteen"`, `"longer than sixt"`, finding.Truncated, finding.Truncated, none},
		{`["a"]`, `["b","b"]`, `["b"]`, finding.Deduplicated, finding.Deduplicated, none},
		{`1`, `0.1`, `0.10000000149011612`, finding.Rounded, finding.Rounded, finding.Rounded},
		{`"a"`, `"Bc"`, `"bc"`, finding.Recased, finding.Recased, none},
		{`"a"`, `" b c"`, `"b c"`, finding.Trimmed, finding.Trimmed, none},
		{`"a"`, `"b/c"`, `"b%2Fc"`, finding.Rewritten, finding.Rewritten, none},
		{`["a"]`, `["b","a"]`, `["a","b"]`, finding.Reordered, finding.Reordered, none},
		{`1`, `9007199254740993`, `9007199254740992`, finding.Rounded, finding.Rounded, finding.Rounded},
	} {
		d, was := Difference{Want: value(t, c.want), Got: value(t, c.got)}, value(t, c.was)
		got := [3]finding.Cause{d.CauseAfterCreate(), d.CauseAfterUpdate(was), d.CauseBehindRead(was, true)}
		if want := [3]finding.Cause{c.create, c.update, c.behind}; got != want {
			t.Errorf("from %s, %s came back as %s: got %v, want %v", c.was, c.want, c.got, got, want)
		}
	}
}
