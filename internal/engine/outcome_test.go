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
