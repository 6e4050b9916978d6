package store

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
)

func TestEventsIn(t *testing.T) {
	planned := func(fields string) string {
		return `{"type":"planned_change","change":{"resource":{"addr":"t.a"},` + fields + `}}`
	}
	hook := func(message, fields string) string {
		return `{"type":"` + message + `","hook":{"resource":{"addr":"t.a"},` + fields + `}}`
	}
	event := func(kind ledger.EventKind) []ledger.Event { return []ledger.Event{{Kind: kind, Address: "t.a"}} }
	for line, want := range map[string][]ledger.Event{
		planned(`"action":"create"`):                event(ledger.PlannedCreate),
		planned(`"action":"update"`):                nil,
		planned(`"action":"remove"`):                event(ledger.PlannedForget),
		planned(`"action":"update","importing":{}`): event(ledger.PlannedImport),
		planned(`"action":"replace","previous_resource":{"addr":"t.old"}`): {
			{Kind: ledger.PlannedMove, Address: "t.a", From: "t.old"},
			{Kind: ledger.PlannedCreate, Address: "t.a", From: "t.old"},
		},
		`{"type":"change_summary"}`: {{Kind: ledger.PlanComplete}},
		// At the start of a replacement, the id is the old object's.
		hook("apply_start", `"action":"create","id_value":"old"`): event(ledger.CreateStarted),
		hook("apply_complete", `"action":"create","id_value":"1"`): {
			{Kind: ledger.CreateComplete, Address: "t.a", ID: "1"},
		},
		hook("apply_complete", `"action":"create","id_key":"name","id_value":"n"`): event(ledger.CreateComplete),
		hook("apply_errored", `"action":"create"`):                                 event(ledger.CreateFailed),
		hook("apply_start", `"action":"delete"`):                                   nil,
		hook("apply_errored", `"action":"delete"`):                                 nil,
		hook("apply_complete", `"action":"delete"`):                                event(ledger.DeleteComplete),
	} {
		var m engine.Message
		if err := json.Unmarshal([]byte(line), &m); err != nil {
			t.Fatal(err)
		}
		if got := eventsIn(m); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}
