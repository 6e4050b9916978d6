package engine

import (
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
)

func TestPlannedActions(t *testing.T) {
	for fields, want := range map[string]report.Action{
		`"action":"move"`:                            report.Move,
		`"action":"remove"`:                          report.Forget,
		`"action":"noop","reason":"cannot_update"`:   report.Replace,
		`"action":"move","reason":"cannot_update"`:   report.Replace,
		`"action":"delete","reason":"anything_else"`: report.Delete,
	} {
		var outcome Outcome
		line := `{"type":"planned_change","change":{"resource":{"addr":"t.a","resource":"t.a"},` + fields + "}}\n"
		outcome.read(strings.NewReader(line), report.Discard, nil)
		if len(outcome.Planned) != 1 || outcome.Planned[0].Does() != want {
			t.Errorf("%s: got %v, want %s", fields, outcome.Planned, want)
		}
	}
}

// traces is a Reporter that keeps the engine's words.
type traces []report.Trace

func (all *traces) Report(e report.Event) { *all = append(*all, e.(report.Trace)) }
func (*traces) Hide(...string)            {}

func TestOnlyTheWordsOfAMessageAreShown(t *testing.T) {
	for line, want := range map[string]report.Trace{
		`{"hook":{"action":{"addr":"action.t.a"},"message":"half"},"type":"action_progress","@message":"a: half"}`: {
			Text: "a: half", FromProvider: true,
		},
		`{"type":"of_a_later_engine","change":["x"],"@message":"words"}`: {Text: "words"},
		`Initializing the backend...`:                                    {Text: "Initializing the backend..."},
	} {
		var got traces
		new(Outcome).read(strings.NewReader(line+"\n"), &got, nil)
		if len(got) != 1 || got[0] != want {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}
