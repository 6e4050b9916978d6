package ui

import (
	"encoding/json"
	"strings"
	"testing"
)

type listing struct {
	Names []string `json:"names"`
}

type nestedEvent struct {
	listing
	Items    []listing          `json:"items"`
	ByName   map[string]listing `json:"by_name"`
	NoMap    map[string]int     `json:"no_map"`
	Pointer  *listing           `json:"pointer"`
	Optional []string           `json:"optional,omitempty"`
	Value    json.RawMessage    `json:"value"`
}

func (nestedEvent) Type() string { return "nested" }

func TestNoListIsNull(t *testing.T) {
	event := nestedEvent{Items: []listing{{}}, ByName: map[string]listing{"a": {}}, Pointer: &listing{}}
	var out strings.Builder
	New(Options{Out: &out, JSON: true}).Report(event)
	const want = `{"type":"nested","names":[],"items":[{"names":[]}],"by_name":{"a":{"names":[]}},` +
		`"no_map":{},"pointer":{"names":[]},"value":null}` + "\n"
	if out.String() != want {
		t.Errorf("got %s", out.String())
	}
	if event.Items[0].Names != nil || event.Pointer.Names != nil || event.ByName["a"].Names != nil {
		t.Error("the sender's own event was changed")
	}
}
