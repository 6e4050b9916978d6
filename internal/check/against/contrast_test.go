package against

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// planned reads a change in the engine's JSON. An empty text is a refusal.
func planned(t *testing.T, text string) answer {
	t.Helper()
	if text == "" {
		return answer{refusal: &report.Problem{What: "no"}}
	}
	change := &tfjson.Change{}
	if err := json.Unmarshal([]byte(text), change); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return answer{change: change}
}

func TestContrasts(t *testing.T) {
	fields := probe.FieldsOf(&tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{
		"a":  {AttributeType: cty.String, Optional: true},
		"id": {AttributeType: cty.String, Computed: true},
	}})
	const idle = `{"actions": ["no-op"], "before": {}, "after": {}}`
	update := func(before, after, unknown string) string {
		const form = `{"actions": ["update"], "before": {"a": %s}, "after": {"a": %s}, "after_unknown": {%s}}`
		return fmt.Sprintf(form, before, after, unknown)
	}
	replace := func(paths string) string { return `{"actions": ["delete", "create"], "replace_paths": ` + paths + `}` }
	create := func(after string) string { return `{"actions": ["create"], "after": {"a": ` + after + `}}` }
	x, empty, plain := cty.StringVal("x"), cty.StringVal(""), update(`"w"`, `"x"`, "")
	for _, c := range []struct {
		name     string
		in       input
		old, now string
		want     string
	}{
		{"the same", input{value: x}, plain, plain, ""},
		{"both refuse", input{value: x}, "", "", ""},
		{"a validator is lost", input{value: x}, "", plain, "a/validation"},
		{"a validator waits for the value", input{value: x, isUnknown: true}, "", plain, ""},
		{"an unknown value is refused", input{value: x, isUnknown: true}, plain, "", "a/validation"},
		{"ForceNew is lost", input{value: x}, replace(`[["a"]]`), plain, "a/action"},
		{"SDKv2 names the id too", input{value: x}, replace(`[["a"], ["id"]]`), replace(`[["a", 0]]`), ""},
		{"something else forces it", input{value: x}, replace(`[["a"]]`), replace(`[["b"]]`), "a/action"},
		{"the id is unknown", input{value: x}, plain, update(`"w"`, `"x"`, `"id": true`), "id/unknown"},
		{"suppression is lost", input{value: x}, idle, plain, "a/action"},
		{"null cannot stay under a value", input{value: empty}, idle, update("null", `""`, ""), ""},
		{"empty is planned away", input{value: probe.Unset}, idle, update(`""`, "null", ""), "a/action"},
		{"a default is lost", input{value: probe.Unset, isNew: true}, create(`"d"`), create("null"), "a/default"},
		{"an empty default is none", input{value: probe.Unset, isNew: true}, create("null"), create(`""`), ""},
		{"StateFunc plans another text", input{value: x}, update(`"w"`, `"hash"`, ""), plain, ""},
	} {
		c.in.seed = &probe.Seed{Fields: fields, Values: cty.EmptyObjectVal}
		c.in.argument = &probe.Argument{Name: "a", Path: probe.Path{"a"}, Base: cty.EmptyObjectVal}
		j := judge{
			fields: fields, isShared: func(string) bool { return true },
			show:      func(_ string, value any) string { return tfstate.Display(value) },
			unchanged: &trial{old: planned(t, idle), now: planned(t, idle)},
		}
		var names []string
		for _, found := range j.contrasts(&trial{input: c.in, old: planned(t, c.old), now: planned(t, c.now)}) {
			names = append(names, found.attribute+"/"+string(found.cause))
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestIsChance(t *testing.T) {
	for _, c := range []struct {
		old, now, again any
		want            bool
	}{
		{"1", "2", "3", true},
		{"1", "2", "1", false},
		{"1", nil, "3", false},
		{"1", nil, nil, true},
	} {
		if got := isChance(delta.Difference{Want: c.old, Got: c.now}, c.again); got != c.want {
			t.Errorf("%+v", c)
		}
	}
}
