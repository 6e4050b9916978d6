package apifile

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
)

const start = "openapi: a.json\nresources:\n  zone:\n"

func TestMistakesGetTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "1: it names no description",
		"openapi: a\nresource: {}":            `2: api.yaml has no key "resource"; did you mean resources?`,
		start + "    craete: POST /a":         `4: zone has no key "craete"; did you mean create?`,
		start + "    read: {id}":              "4: read takes one value",
		start + "    wait: later":             "4: wait takes keys and values",
		start + "    gone: {status: missing}": `4: status cannot be "missing"; use a whole number`,
		start + "    fields:\n      a: {omit: maybe}":       `5: omit cannot be "maybe"; use true or false`,
		start + "    fields:\n      a: {compare: [colour]}": `5: compare cannot be "colour"; use one of case,`,
		start + "    read: a\n    read: b":                  "5: mapping key \"read\" already defined",
		start + "\tread: a":                                 "4: found character",
		"openapi: a\nlearned: {a: {b: {evidnce: c}}}":       "did you mean evidence?",
	} {
		_, err := Parse(Name, text)
		got := ""
		for _, p := range report.ProblemsOf(err) {
			got += fmt.Sprintf("%d: %s; %s", p.Line, p.What, p.Fix)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestValuesStayAsWritten(t *testing.T) {
	f, err := Parse(Name, start+`    fields:
      a: {clear: null, compare: case, default: 9007199254740993, example: [2040-01-01, "1", true], values: []}`)
	if err != nil {
		t.Fatal(err)
	}
	want := Field{
		Clear: ClearNull, Compare: []Compare{Case}, Default: &Value{json.Number("9007199254740993")},
		Example: &Value{[]any{"2040-01-01", "1", true}}, Values: &[]Value{},
	}
	if got := f.Resources["zone"].Fields["a"]; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	written := File{
		OpenAPI: "a: b.json", Auth: &Auth{Prefix: "token "},
		Resources: map[string]Resource{"zone": {Read: "GET /a/{b} #c\nd: e", Wait: &Wait{Done: []string{"true"}}}},
		Learned: map[string]map[string]Fact{
			"zone": {"ttl": {Field: Field{Default: &Value{json.Number("60")}, Clear: ClearNull},
				Evidence: map[string]string{"clear": "seen"}}},
		},
	}
	text, err := Format(written, "http://a\nb: c")
	if err != nil {
		t.Fatal(err)
	}
	f, err := Parse(Name, text)
	if err != nil {
		t.Fatal(err)
	}
	if f.path, f.text, f.root = "", "", nil; !reflect.DeepEqual(*f, written) {
		t.Errorf("got %+v from\n%s", f, text)
	}
}

func TestWithResourcesKeepsTheRest(t *testing.T) {
	for before, want := range map[string]string{
		"openapi: a # mine":                       "openapi: a # mine\nresources:\n  new:\n    read: GET /a\n",
		"openapi: a\nresources:\n\n    old: {}\n": "openapi: a\nresources:\n    new:\n      read: GET /a\n\n    old: {}\n",
	} {
		f, err := Parse(Name, before)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := f.WithResources(map[string]Resource{"new": {Read: "GET /a"}}); got != want {
			t.Errorf("got %q, %v", got, err)
		}
	}
}
