package deep

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

var thing = probe.ResourceFields(&tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{
	"a":       {AttributeType: cty.String, Optional: true},
	"b":       {AttributeType: cty.String, Optional: true},
	"on":      {AttributeType: cty.Bool, Optional: true},
	"version": {AttributeType: cty.String, Computed: true},
}})

// object reads the fields of a JSON object, given without its braces.
func object(t *testing.T, fields string) (decoded map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte("{"+fields+"}"), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestJudgeAnUpdateOfA(t *testing.T) {
	const before = `"a": "1", "b": "x", "on": true, "version": "v1"`
	with := func(fields string) string { return before + ", " + fields } // Of two equal keys, the later counts.
	changed, removed := with(`"a": "2"`), with(`"a": null`)
	for name, c := range map[string]struct {
		// wrote is what Update gave, read what Read then gave, and imported what an import gave.
		planned, wrote, read, imported string
		want                           string
	}{
		"sound":               {changed, changed, changed, changed, ""},
		"not sent":            {changed, changed, before, before, "ignored a Update"},
		"not sent, not read":  {changed, changed, changed, before, "hidden a Update"},
		"not cleared":         {removed, before, before, before, "not-cleared a Update"},
		"another case":        {with(`"a": "Z"`), with(`"a": "Z"`), with(`"a": "z"`), with(`"a": "z"`), "recased a Read"},
		"null for empty":      {with(`"a": ""`), removed, removed, removed, "null-or-empty a Update"},
		"erases b":            {changed, changed, changed + `, "b": null`, changed + `, "b": null`, "erased b Update"},
		"erases b, unseen":    {changed, changed, changed, changed + `, "b": null`, "erased b Update"},
		"a stable one moves":  {changed, changed + `, "version": "v2"`, changed, changed, "not-stable version Schema"},
		"only computed moves": {changed, changed, changed, changed + `, "version": "v2"`, ""},
	} {
		update := tfjson.Actions{tfjson.ActionUpdate}
		o := observation{fields: thing, path: probe.Path{"a"}, kind: probe.Change, held: object(t, before)}
		o.planned = &tfjson.Change{Actions: update, Before: object(t, before), After: object(t, c.planned)}
		o.saved = &tfstate.Object{Attributes: object(t, c.wrote)}
		o.again = &tfjson.Change{Actions: update, Before: object(t, c.read), After: object(t, c.planned)}
		o.imported = &tfjson.Change{Before: object(t, c.imported)}
		if c.planned == removed {
			o.kind = probe.Remove
		}
		if c.wrote != c.planned {
			o.failure = &report.Problem{What: "inconsistent result"}
		}
		if c.read == c.planned {
			o.again.Actions = tfjson.Actions{tfjson.ActionNoop}
		}
		var got []string
		for _, v := range o.judge() {
			got = append(got, fmt.Sprint(v.cause, " ", v.Attribute, " ", v.method))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAReplacementThatSavesNothingIsLeftToItsError(t *testing.T) {
	o := observation{fields: thing, path: probe.Path{"a"}, kind: probe.Change}
	o.failure = &report.Problem{What: "inconsistent result after apply"}
	o.planned = &tfjson.Change{AfterUnknown: object(t, `"version": true`), ReplacePaths: []any{[]any{"version"}}}
	if verdicts := o.judge(); len(verdicts) > 0 {
		t.Errorf("got %+v", verdicts)
	}
}

func TestWhereARefusedValueStays(t *testing.T) {
	const old, refused = `"a": "1"`, `"a": "2"`
	for _, c := range []struct {
		wrote, read  string
		saves, keeps bool
	}{
		{old, old, false, false},
		{refused, old, true, false},
		{refused, refused, true, true},
	} {
		update := tfjson.Actions{tfjson.ActionUpdate}
		a, path := attempt{failure: &report.Problem{What: "422"}}, probe.Path{"a"}
		a.planned = &tfjson.Change{Actions: update, Before: object(t, old), After: object(t, refused)}
		a.saved, a.again = &tfstate.Object{Attributes: object(t, c.wrote)}, &tfjson.Change{Before: object(t, c.read)}
		if saves, keeps := a.savesRefused(path), a.keepsRefused(path); saves != c.saves || keeps != c.keeps {
			t.Errorf("%+v: saves %t, keeps %t", c, saves, keeps)
		}
	}
}

func TestNeedlessReplacement(t *testing.T) {
	for _, c := range []struct{ forcing, unknown, want string }{
		{`[["version"]]`, `"version": true`, "version"},
		{`[["version"], ["a"]]`, `"version": true`, ""},
		{`[["a"]]`, `"a": true`, ""},
		{`[["b"]]`, `"version": true`, ""},
		{`[]`, `"version": true`, ""},
	} {
		change := &tfjson.Change{AfterUnknown: object(t, c.unknown)}
		change.ReplacePaths = object(t, `"paths": `+c.forcing)["paths"].([]any)
		if got := strings.Join(needlessReplacement(change, []string{"a"}), "."); got != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.forcing, c.unknown, got, c.want)
		}
	}
}

func TestIsSameObject(t *testing.T) {
	hash := strings.Repeat("ab", 20)
	for _, c := range []struct {
		original, copied string
		isDistinct, want bool
	}{
		{"1", "2", false, false},
		{"settings", "settings", true, true},
		{hash, hash, true, false},
		{hash, hash, false, true},
		{"", "", true, false},
		{"", "", false, true},
	} {
		withID := func(id string) *tfstate.Object { return &tfstate.Object{Attributes: map[string]any{"id": id}} }
		if got := isSameObject(withID(c.original), withID(c.copied), c.isDistinct); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
