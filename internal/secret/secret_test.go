package secret

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

func TestLabelled(t *testing.T) {
	for text, want := range map[string]string{
		`400: {"name":"n","pass_code":"a \"b\"","size":1}`: `a "b"`,
		`{"passCode": ["one", "two"], "x": "y"}`:           `one two`,
		`{"pass_code": 123456}`:                            `123456`,
		`body="{\"pass_code\":\"twice\"}"`:                 `twice`,
		`sent {Name:n PassCode:plain Size:1}`:              `plain`,
		`client.User{Name:"n", PassCode:"go"}`:             `go`,
		`pass_code = "in hcl"`:                             `in hcl`,
		`{'pass-code': 'single'}`:                          `single`,
		`GET /x?pass_code=query&y=1`:                       `query`,
		`Authorization: Bearer word`:                       `word`,
		`map[X-Api-Key:[header]]`:                          `header`,
		`access_token: abc123`:                             `abc123`,
		`bad token: expired`:                               ``,
		`{"pass_code":null,"bypass_code":"x"}`:             ``,
		`pass_code=`:                                       ``,
	} {
		if got := strings.Join(Labelled(text, []string{"pass_code"}), " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestInPlan(t *testing.T) {
	plan := &tfjson.Plan{ResourceChanges: []*tfjson.ResourceChange{{Change: &tfjson.Change{
		Before:         map[string]any{"password": "old"},
		After:          map[string]any{"name": "n", "rules": []any{"open", "marked"}},
		AfterSensitive: map[string]any{"rules": []any{false, true}},
	}}}}
	if got := (Finder{}).InPlan(plan); !slices.Equal(got, []string{"old", "marked"}) {
		t.Errorf("got %q", got)
	}
}

func TestValueInState(t *testing.T) {
	state, err := tfstate.Parse([]byte(`{"version": 4, "resources": [
		{"mode": "managed", "type": "t", "name": "a", "instances": [
			{"attributes": {"out": {"value": "typed", "type": "string"}}}]},
		{"mode": "managed", "type": "t", "name": "ab", "instances": [{"index_key": 0, "attributes": {"out": "first"}}]}
	]}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := valueIn(state, "t.a").GetAttr("out").AsString(); got != "typed" {
		t.Errorf("t.a.out is %q", got)
	}
	if got := valueIn(state, "t.ab").GetAttr("0").GetAttr("out").AsString(); got != "first" {
		t.Errorf("t.ab[0].out is %q", got)
	}
	if valueIn(state, "t.b").IsKnown() {
		t.Error("t.b is known")
	}
}

// A transcript is a Reporter that notes the order of what it is told.
type transcript []string

func (s *transcript) Report(e report.Event) { *s = append(*s, e.Type()) }

func (s *transcript) Hide(secrets ...string) { *s = append(*s, secrets...) }

func TestGateHoldsOnlyTheProvidersWords(t *testing.T) {
	var told transcript
	gate := NewGate(&told)
	gate.AddNames([]string{"pin"})
	gate.Report(report.Log{Text: "pin=1111"})
	gate.Hold()
	gate.Report(report.Log{Text: "minted 2222"})
	gate.Report(report.Trace{Text: "Error: 2222", FromProvider: true})
	gate.Report(report.Progress{Text: "applying"})
	gate.Hide("2222")
	gate.Release()
	gate.Report(report.Log{Text: "later"})
	if got := fmt.Sprint(told); got != "[1111 log notice progress 2222 log trace log]" {
		t.Errorf("got %s", got)
	}
}
