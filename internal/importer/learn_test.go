package importer

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
)

// undecided returns an object whose block has just been rendered for the first time.
func undecided() *object {
	plain := &tfjson.SchemaAttribute{Optional: true}
	computed := &tfjson.SchemaAttribute{Optional: true, Computed: true}
	return &object{
		request: request{Type: "p_host", Name: "a"},
		choices: choices{
			needed:  map[string]bool{},
			refused: map[string]bool{},
			ignored: map[string]bool{},
			written: map[string]argument{
				"image":     {plain, "x"},
				"snapshot":  {plain, "y"},
				"empty":     {plain, ""},
				"auto":      {computed, "z"},
				"disk.size": {plain, "9"},
			},
			omitted: map[string]argument{
				"zone":   {computed, "eu"},
				"region": {computed, ""},
				"token":  {&tfjson.SchemaAttribute{Optional: true, Sensitive: true}, "s"},
			},
		},
	}
}

// decisions lists an object's choices: + for needed, - for refused and ~ for ignored.
func decisions(o *object) string {
	var all []string
	for mark, keys := range map[string]map[string]bool{"+": o.needed, "-": o.refused, "~": o.ignored} {
		for key := range maps.Keys(keys) {
			all = append(all, mark+key)
		}
	}
	if o.nonsensitive {
		all = append(all, "nonsensitive")
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestLearnFromError(t *testing.T) {
	for _, c := range []struct{ text, blamed, want string }{
		{"one of `region,zone` must be specified", "", "+zone"},
		{"only one of `image,snapshot,zone` can be specified, but must be specified", "", "-snapshot"},
		{`"auto": conflicts with image`, "", "-auto"},
		{`"auto": conflicts with empty`, "", "-empty"},
		{"expected a value over 10", "disk.size", "-disk.size"},
		{"the image is not ready", "", ""},
	} {
		o := undecided()
		corrected := o.learnFromError(c.text, strings.Fields(c.blamed))
		if got := decisions(o); got != c.want || corrected != (c.want != "") {
			t.Errorf("%s: got %q and %v, want %q", c.text, got, corrected, c.want)
		}
	}
}

func TestErrorsFindTheirArgument(t *testing.T) {
	const file = "resource \"p_host\" \"a\" {\n  disk {\n    size = 9\n  }\n}\n"
	at := &tfjson.Range{Filename: "p_host.tf", Start: tfjson.Pos{Byte: strings.Index(file, "9")}}
	o, other := undecided(), undecided()
	other.Name = "b"
	faults := learnFromErrors([]*object{o, other}, map[string][]byte{at.Filename: []byte(file)}, []engine.Diagnostic{
		{Diagnostic: tfjson.Diagnostic{Severity: tfjson.DiagnosticSeverityError, Summary: "too small", Range: at}},
		{Diagnostic: tfjson.Diagnostic{Severity: tfjson.DiagnosticSeverityWarning}, Address: other.address()},
	})
	if len(faults) != 1 || !faults[o].corrected || decisions(o) != "-disk.size" {
		t.Errorf("got %v, with the decisions %q", faults, decisions(o))
	}
}

func TestLearnFromChange(t *testing.T) {
	block := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{"etag": {Computed: true}}}
	for _, c := range []struct{ change, want, where string }{
		{`{"before":{"zone":"eu"},"after":{"zone":"us"}}`, "+zone", "zone"},
		{`{"before":{"image":"x"},"after":{"image":"X"}}`, "~image", "image"},
		{`{"before":{"token":"s"},"after":{}}`, "~token", "token"},
		{`{"before":{"zone":"eu"},"after_unknown":{"zone":true}}`, "+zone", "zone"},
		{`{"before":{"image":"x","zone":"eu"},"after_unknown":{"zone":true}}`, "~image", "image, zone"},
		{`{"before":{"etag":"1"},"after_unknown":{"etag":true}}`, "nonsensitive", "what the provider computes"},
	} {
		var change tfjson.Change
		if err := json.Unmarshal([]byte(c.change), &change); err != nil {
			t.Fatal(err)
		}
		o := undecided()
		fault := o.learnFromChange(block, &change)
		if decisions(o) != c.want || !fault.corrected || fault.problem.What != "every plan would change it, in "+c.where {
			t.Errorf("%s: got %q and %v", c.change, decisions(o), fault.problem)
		}
		// A change that nothing cures must run out of things to try.
		o.learnFromChange(block, &change)
		if o.learnFromChange(block, &change).corrected {
			t.Errorf("%s: still corrected in the third round", c.change)
		}
	}
}
