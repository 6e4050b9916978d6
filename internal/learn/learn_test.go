package learn

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/openapi"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

const description = `
openapi: 3.0.3
paths:
  /things:
    post: &write
      requestBody: &body
        content:
          application/json:
            schema:
              properties:
                id: {type: string}
                text: {type: string}
                password: {type: string}
                on: {type: boolean}
                size: {type: integer}
                list: {items: {type: string}}
                map: {additionalProperties: {type: string}}
                rules: {items: {properties: {match: {type: string}, verdict: {type: string}}}}
                look: {properties: {themeName: {type: string}}}
      responses: {"200": *body}
  /things/{id}: {get: {responses: {"200": *body}}, patch: *write, delete: {}}
`

func parse(t *testing.T, text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(strings.ReplaceAll(text, "'", `"`)))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(text, err)
	}
	return value
}

// outcomes reads lines of "NAME SENT > GOT" for a create and "NAME BEFORE > SENT > GOT" for an update. GOT is
// "refused" for an error of the API's, and starts with "!" for a value that it did not keep.
func outcomes(t *testing.T, lines ...string) (all []probe.Outcome) {
	for _, line := range lines {
		name, rest, _ := strings.Cut(line, " ")
		object := func(text string) any { return map[string]any{name: parse(t, text)} }
		o := probe.Outcome{Type: "acme_thing", Kind: probe.Change, Show: show}
		values := strings.Split(rest, " > ")
		if o.InPlace = len(values) == 3; o.InPlace {
			o.Before, o.Argument, values = object(values[0]), name, values[1:]
		}
		if o.Sent = object(values[0]); values[0] == "null" {
			o.Kind, o.Argument = probe.Remove, name
		}
		switch kept, isNotKept := strings.CutPrefix(values[1], "!"); {
		case kept == "refused":
			o.Error = "PATCH /things/text: 422\n\nsize is immutable"
		case isNotKept:
			o.Error, o.Saved = notKept, object(kept)
		default:
			o.After = object(kept)
		}
		all = append(all, o)
	}
	return all
}

func show(attribute string, value any) string {
	if attribute == "password" && value != nil {
		return report.Masked
	}
	return tfstate.Display(value)
}

func apiFile(t *testing.T, fields string) *apifile.File {
	file, err := apifile.Parse("api.yaml", "openapi: a\nresources:\n  thing:\n    read: GET /things/{id}\n    fields: {"+
		fields+"}\n")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// study notes the facts in the file, and words them.
func study(t *testing.T, s *Student, file *apifile.File, pass probe.Pass) string {
	d, err := openapi.Read(openapi.Source{Text: []byte(description)})
	if err != nil {
		t.Fatal(err)
	}
	p, _, err := infer.Resolve(d, file)
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, fact := range s.Study(p, "acme", pass) {
		words = append(words, strings.TrimPrefix(fmt.Sprint(fact.Standing, " ", fact.Path, " ", fact.Field), "learned "))
		if fact.Standing != Proposed {
			file.Learned.Note(fact.Resource, fact.Path, fact.Field, fact.Evidence)
		}
		if fact.Evidence == "" || strings.Contains(fact.Evidence, "hunter2") {
			t.Errorf("%s has the evidence %q", fact.Path, fact.Evidence)
		}
	}
	return strings.Join(words, "; ")
}

func TestFacts(t *testing.T) {
	for _, c := range []struct{ own, seen, want string }{
		{"", `text 'Ab' > 'Ab'`, ""},
		{"", `text 'Ab' > 'ab'`, "text {compare: [case]}"},
		{"", `text 'Ab' > 'ab' | text ' a ' > 'a'`, "text {compare: [case, trim]}"},
		{"", `text 'a  b' > 'a b'`, "text {compare: [spacing]}"},
		{"", `text '#FF00AA' > 'ff00aa'`, "text {compare: [case]}; text {ignore: ^#}"},
		{"", `text 'a.test' > 'a.test.'`, `text {ignore: \.$}`},
		{"", `text '2040-01-01' > '2040-01-01T00:00:00Z'`, "text {compare: [time]}"},
		{"", `text '1h' > '3600'`, "text {compare: [duration]}"},
		{"", `text '2001:db8:0::1' > '2001:db8::1'`, "text {compare: [address]}"},
		{"", `text 'write' > 'none'`, ""},
		{"text: {compare: time}", `text 'Ab' > 'ab'`, ""},
		{"", `look {'theme_name': 'A'} > {'theme_name': 'a'}`, "look.theme_name {compare: [case]}"},

		{"", `list ['b', 'a'] > ['a', 'b']`, "list {compare: [order]}"},
		{"", `list ['b', 'A'] > ['a', 'b']`, "list {compare: [order, case]}"},
		{"", `list ['b'] > ['a', 'b']`, "list {compare: [additions]}"},
		{"", `list ['b', 'a'] > !['a']`, ""},
		{"list: {type: set}", `list ['b', 'a'] > ['a', 'b']`, ""},
		{"", `rules [{'match': 'b'}, {'match': 'a'}] > [{'match': 'a', 'verdict': 'x'}, {'match': 'b'}]`,
			"rules {compare: [order]}"},
		{"", `rules [{'match': 'B'}] > [{'match': 'b'}]`, "rules.match {compare: [case]}"},

		{"", `text 'a' > null`, "text {returned: never}"},
		{"", `text 'a' > !''`, "text {returned: never}"},
		{"", `password 'hunter2' > '*****'`, "password {returned: never}"},
		{"", `text 'a' > null | text 'b' > 'b'`, ""},
		{"", `text 'a' > refused`, ""},
		{"", `on true > !false`, ""},
		{"text: {returned: always}", `text 'a' > null`, ""},
		{"", `map {'url': 'a', 'secret': 'hunter2'} > !{'url': 'a'}`, "map.secret {returned: never}"},

		{"", `text null > 'main' | text null > 'main'`, `text {default: "main"}`},
		{"", `on null > true | on null > true`, "on {default: true}"},
		{"", `text null > 'main'`, ""},
		{"", `text null > 'a1' | text null > 'b2'`, ""},
		{"", `text null > '2040-01-01T00:00:00Z' | text null > '2040-01-01T00:00:00Z'`, ""},
		{"", `size null > 1800000000 | size null > 1800000000`, ""},
		{"", `password null > 'hunter2' | password null > 'hunter2'`, ""},
		{"text: {default: other}", `text null > 'main' | text null > 'main'`, ""},

		{"", `text null > 'a' | text 'b' > 'a' | text 'a' > 'b' > 'b'`, "text {create: false}"},
		{"", `size null > 7 | size 1 > !9`, "proposed size {computed: true}"},
		{"", `text 'a' > 'b' > refused | on true > false > refused`, "proposed size {update: false}"},
		{"", `text 'a' > 'b' > refused | text 'a' > 'c' > refused | on true > false > false`, ""},
		{"", `text null > refused`, "proposed text {required: true}"},
	} {
		file, pass := apiFile(t, c.own), probe.Pass{Outcomes: outcomes(t, strings.Split(c.seen, " | ")...)}
		if got := study(t, &Student{}, file, pass); got != c.want {
			t.Errorf("%s: got %q, want %q", c.seen, got, c.want)
		}
		// Or the passes would never end.
		if again := study(t, &Student{}, file, pass); again != "" && !strings.HasPrefix(again, "proposed") {
			t.Errorf("%s: learned %q a second time", c.seen, again)
		}
	}
}

func TestAReplacementIsOnlyProposed(t *testing.T) {
	pass := probe.Pass{
		Outcomes: outcomes(t, `text 'b' > 'b'`, `text 'a' > 'b' > !'a'`),
		Findings: finding.List{
			{Subject: "acme_thing", Cause: finding.Immutable, Evidence: []finding.Evidence{{Attribute: "text"}}},
			{Subject: "acme_thing", Cause: finding.NotStable, Evidence: []finding.Evidence{{Attribute: "id"}}},
		},
	}
	const want = "id {stable: false}; proposed text {update: false}"
	if got := study(t, &Student{}, apiFile(t, ""), pass); got != want {
		t.Errorf("got %q", got)
	}
}

func TestWaysToClearAreTriedInTurn(t *testing.T) {
	for results, want := range map[string]string{
		`''`:                  ``,
		`'b' null null`:       `trial text {clear: "null"}/text {clear: "null"}/`,
		`refused 'b' ''`:      `trial text {clear: "null"}/trial text {clear: omit}/text {clear: omit}`,
		`'b' refused 'b' 'b'`: `trial text {clear: "null"}/trial text {clear: omit}/text {clear: never}/`,
	} {
		var got []string
		student, file := &Student{}, apiFile(t, "")
		for result := range strings.FieldsSeq(results) {
			pass := probe.Pass{Outcomes: outcomes(t, `text 'a' > 'b' > 'b'`, `text 'b' > null > `+result)}
			got = append(got, study(t, student, file, pass))
		}
		if strings.Join(got, "/") != want {
			t.Errorf("%s: got %q", results, got)
		}
		if evidence := file.Learned["thing"]["text"].Evidence["clear"]; strings.HasSuffix(evidence, onTrial) {
			t.Errorf("%s: the evidence is still %q", results, evidence)
		}
	}
}
