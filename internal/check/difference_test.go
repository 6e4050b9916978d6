package check

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/tfstate"
)

// value decodes JSON. Empty text gives nil.
func value(t *testing.T, text string) (decoded any) {
	t.Helper()
	if text == "" {
		return nil
	}
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

func describe(differences []difference) string {
	var texts []string
	for _, d := range differences {
		after := tfstate.Display(d.after)
		if d.unknown {
			after = "?"
		}
		texts = append(texts, fmt.Sprintf("%s:%s>%s", d.name(), tfstate.Display(d.before), after))
	}
	return strings.Join(texts, " ")
}

func TestDiff(t *testing.T) {
	for _, c := range []struct{ name, before, after, unknown, want string }{
		{"equal", `{"a":[1,{"b":2}]}`, `{"a":[1,{"b":2}]}`, "", ""},
		{"the innermost value", `{"a":[1,{"b":2}]}`, `{"a":[1,{"b":3}]}`, "", "a.1.b:2>3"},
		{"a key on one side", `{"a":1}`, `{"b":2}`, "", "a:1>null b:null>2"},
		{"a list of another length", `{"a":[1]}`, `{"a":[1,2]}`, "", "a:[1]>[1,2]"},
		{"unknown", `{"a":1}`, `{}`, `{"a":true}`, "a:1>?"},
		{"a short list of unknowns", `{"a":[1,2]}`, `{"a":[null,3]}`, `{"a":[true]}`, "a.0:1>? a.1:2>3"},
	} {
		got := describe(diff(value(t, c.before), value(t, c.after), value(t, c.unknown)))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestLostByImport(t *testing.T) {
	for _, c := range []struct{ name, applied, imported, planned, ignore, want string }{
		{"not read", `{"a":"x"}`, `{"a":null}`, `{"a":"x"}`, "", `a:"x">null`},
		{"ignored", `{"a":"x"}`, `{"a":null}`, `{"a":"x"}`, "a", ""},
		{"ignored with no index", `{"d":[{"k":1}]}`, `{"d":[{"k":2}]}`, `{"d":[{"k":1}]}`, "d.k", ""},
		{"only a longer name", `{"ab":1}`, `{"ab":2}`, `{"ab":1}`, "a", "ab:1>2"},
		{"timeouts", `{"timeouts":{"create":"1m"}}`, `{}`, `{}`, "", ""},
		{"a zero that no plan sets", `{"a":""}`, `{"a":null}`, `{"a":null}`, "", ""},
		{"a zero that the plan sets", `{"a":false}`, `{"a":null}`, `{"a":false}`, "", "a:false>null"},
		{"dynamic", `{"a":{"value":"x","type":"string"}}`, `{"a":"x"}`, `{"a":"x"}`, "", ""},
	} {
		change := &tfjson.Change{Before: value(t, c.imported), After: value(t, c.planned)}
		got := describe(lost(value(t, c.applied).(map[string]any), change, strings.Fields(c.ignore)))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCauses(t *testing.T) {
	const before = `{"arg":1,"etag":1}`
	for _, c := range []struct {
		name, after, unknown, beforeRead, want string
		drifted, fromConfiguration             bool
	}{
		{name: "a known cause hides its effects", after: `{"arg":2}`, unknown: `{"etag":true}`, want: "arg:1>2"},
		{name: "computed alone", after: `{"arg":1}`, unknown: `{"etag":true}`, want: "etag:1>?"},
		{name: "an unknown argument", after: `{}`, unknown: `{"arg":true,"etag":true}`, fromConfiguration: true},
		{name: "drift", after: `{"arg":2,"etag":1}`, beforeRead: `{"arg":2,"etag":1}`, want: "arg:1>2", drifted: true},
		{name: "drift elsewhere", after: `{"arg":2,"etag":1}`, beforeRead: `{"arg":1,"etag":0}`, want: "arg:1>2"},
	} {
		change := &tfjson.Change{
			Actions:      tfjson.Actions{tfjson.ActionUpdate},
			Before:       value(t, before),
			After:        value(t, c.after),
			AfterUnknown: value(t, c.unknown),
		}
		var drift *tfjson.Change
		if c.beforeRead != "" {
			drift = &tfjson.Change{Before: value(t, c.beforeRead), After: change.Before}
		}
		got := causes(change, drift, func(argument string) bool { return argument == "arg" })
		rightFlags := got.drifted == c.drifted && got.onlyFromConfiguration == c.fromConfiguration
		if describe(got.differences) != c.want || !rightFlags {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}
