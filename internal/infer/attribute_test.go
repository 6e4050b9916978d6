package infer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/report"
)

// resolveThing takes the properties of the create, the update and the read, and the fields of api.yaml.
func resolveThing(t *testing.T, create, update, read, fields string) (*Resource, error) {
	t.Helper()
	d := describe(t, "POST /things C\nGET /things/{id} - R\nPATCH /things/{id} U\nDELETE /things/{id}",
		things+fmt.Sprintf(`C: {required: [must], properties: {c: {}, %s}}, U: {properties: {c: {}, %s}},
		R: {properties: {id: {@Text!}, c: {}, %s}}`, create, update, read))
	own, learned, _ := strings.Cut(fields, " learned ")
	file, err := apifile.Parse(apifile.Name, fmt.Sprintf(
		"openapi: a\nlearned: {thing: {%s}}\nresources:\n  thing:\n    read: GET /things/{id}\n    fields: {%s}",
		learned, own))
	if err != nil {
		t.Fatal(err)
	}
	p, _, err := Resolve(d, file)
	if err != nil {
		return nil, err
	}
	return p.Resources[0], nil
}

func summary(a *Attribute) string {
	text := a.Name + " " + string(a.Type.Kind) + []string{" output", " optional", " required"}[a.Mode]
	for _, note := range []struct {
		text  string
		holds bool
	}{
		{"replace", a.Replace}, {"later", a.OnUpdate && !a.OnCreate}, {string(a.Returned), a.Returned != apifile.Always},
		{"secret", a.Sensitive}, {"stable", a.Stable}, {"mandatory", a.Mandatory}, {"from " + a.ReadFrom, a.ReadFrom != ""},
		{fmt.Sprint("default ", a.Default), a.Default != nil}, {fmt.Sprint("reset ", a.Reset), a.Reset != nil},
		{"clear " + string(a.Clear), a.Clear != ""}, {fmt.Sprint(a.Values), a.Values != nil},
		{fmt.Sprint(a.TagName, "=", a.Tag), a.Tag != nil}, {fmt.Sprint("hides ", a.HiddenKeys), a.HiddenKeys != nil},
	} {
		if note.holds {
			text += " " + note.text
		}
	}
	for _, child := range a.Attributes {
		text += " {" + summary(child) + "}"
	}
	return text
}

func TestAttributes(t *testing.T) {
	const same, text = "same", "a: {@Text!}"
	for _, c := range []struct{ create, update, read, fields, want string }{
		{"must: {@Text!}", same, same, "", "must String required"},
		{"must: {type: [string, 'null']}", same, same, "", "must String optional mandatory clear null"},
		{text, "", same, "", "a String optional replace stable"},
		{"", text, text, "", "a String optional later"},
		{text, same, "", "", "a String optional never"},
		{"", "", "createdAt: {@Text!}", "", "created_at String output stable"},
		{"apiKey: {@Text!}", same, same, "", "api_key String optional secret"},
		{"count: {type: integer, default: '5'}", same, same, "", "thing_count Int64 optional default 5"},
		{"a: {type: integer, default: many}", same, same, "", "a Int64 optional"},
		{"a: {type: integer, format: uint64}", same, same, "", "a Number optional"},
		{"a: {enum: [x, y], description: 'Defaults to `y`.'}", same, same, "", "a String optional reset y clear omit [x y]"},
		{"a: {type: array, items: {enum: [x]}}", same, same, "", "a Set optional [x]"},
		{"a: {additionalProperties: {@All!}}", same, same, "", "a JSON optional"},
		{"a: {oneOf: [{type: integer}, {@Text!}]}", same, same, "", "a String optional"},
		{"a: {oneOf: [{@Thing!}, {@Text!}]}", same, same, "", "a JSON optional"},
		{"a: {type: integer}", same, "a: {@Thing!}", "", "a Int64 optional from a.id"},
		{"aIds: {items: {type: integer}}", same, "as: {@All!}", "as: {omit: true}", "a_ids List optional from as.*.id"},
		{"a: {@New!}", same, "a: {@Thing!}", "", "a Object optional {name String optional} {id Int64 output}"},
		{
			"a: {anyOf: [{properties: {t: {const: x}, b: {}}}, {properties: {t: {const: y}}}]}", same, same, "",
			"a Object optional {x Object optional t=x {b JSON optional}} {y Object optional t=y}",
		},

		{text, same, same, "a: {computed: true}", "a String output"},
		{text, same, same, "a: {name: b, required: true, update: false}", "b String required replace"},
		{"a: {type: string, default: wrong}", same, same, "a: {default: null}", "a String optional"},
		{"", "", "", "extraOne: {type: int}", "extra_one Int64 optional"},
		{"a: {additionalProperties: {@Text!}}", same, same, "a.Key: {returned: never}", "a Map optional hides [Key]"},
		{
			text, same, same, "a: {default: own} learned a: {default: seen, sensitive: true}, z: {}",
			"a String optional secret default own",
		},
	} {
		update, read := strings.Replace(c.update, same, c.create, 1), strings.Replace(c.read, same, c.create, 1)
		r, err := resolveThing(t, c.create, update, read, c.fields)
		if err != nil {
			t.Errorf("%v: %v", c, err)
		} else if got := summary(r.Attributes[len(r.Attributes)-1]); got != c.want {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestMistakesInFields(t *testing.T) {
	for fields, want := range map[string]string{
		"colur: {omit: true}":        "6: thing has no field colur; did you mean colour?",
		"colour: {conflicts: color}": "6: there is no color beside colour",
		"colour: {default: [a]}":     "6: colour cannot have this value",
		"colour: {pattern: '('}":     "6: error parsing regexp",
		"colour: {name: Not-Legal}":  "not a legal attribute name",
	} {
		_, err := resolveThing(t, "colour: {@Text!}", "", "", fields)
		got := ""
		for _, p := range report.ProblemsOf(err) {
			got += fmt.Sprintf("%d: %s; %s", p.Line, p.What, p.Fix)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q", fields, got)
		}
	}
}
