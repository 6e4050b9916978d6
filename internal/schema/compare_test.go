package schema

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func parse(t *testing.T, text string) *Schema {
	t.Helper()
	s := &Schema{}
	if err := json.Unmarshal([]byte(text), &s.ProviderSchema); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return s
}

func TestCompare(t *testing.T) {
	const (
		attribute = `{"resource_schemas": {"r": {"block": {"attributes": {"a": {%s}}}}}}`
		nested    = `{"resource_schemas": {"r": {"block": {"attributes": {"a": ` +
			`{"optional": true, "nested_type": {"nesting_mode": "list", "attributes": {%s}}}}}}}}`
		block     = `{"data_source_schemas": {"d": {"block": {%s}}}}`
		versioned = `{"resource_schemas": {"r": {"version": %s}}}`
		function  = `{"functions": {"f": {"return_type": "string", %s}}}`
		identity  = `{"resource_identity_schemas": {"r": {"attributes": {%s}}}}`
		optional  = `"type": "string", "optional": true`
	)
	for _, c := range []struct{ form, before, after, want string }{
		{attribute, optional, optional + `, "description": "new words"`, ""},
		{attribute, optional, `"type": "string", "required": true`, "! resource r.a: newly required"},
		{attribute, `"type": "string", "required": true`, optional, "resource r.a: no longer required"},
		{
			attribute,
			optional,
			`"type": ["list", "string"], "optional": true`,
			"! resource r.a: type changed from string to list(string)",
		},
		{attribute, optional + `, "computed": true`, optional, "! resource r.a: no longer computed"},
		{attribute, optional, `"type": "string", "computed": true`, "! resource r.a: can no longer be set"},
		{
			attribute,
			optional,
			optional + `, "sensitive": true`,
			"! resource r.a: now sensitive, so an output that uses it must be too",
		},
		{
			attribute,
			`"computed": true, "type": ["list", ["object", {}]]`,
			`"computed": true, "type": ["list", ["object", {"b": "bool"}]]`,
			"resource r.a.b: added",
		},
		{
			attribute,
			`"optional": true, "type": ["object", {}]`,
			`"optional": true, "type": ["object", {"b": "bool"}]`,
			"! resource r.a.b: added, and required",
		},
		{
			nested,
			`"b": {` + optional + `}`,
			`"c": {` + optional + `}`,
			"! resource r.a.b: removed; resource r.a.c: added",
		},
		{
			block,
			`"block_types": {"b": {"nesting_mode": "list"}}`,
			`"block_types": {"b": {"nesting_mode": "list", "max_items": 1}}`,
			"! data source d.b: most blocks changed from any number to 1",
		},
		{
			block,
			`"block_types": {"b": {"nesting_mode": "list"}}`,
			`"attributes": {"b": {` + optional + `}}`,
			"! data source d.b: changed from a block to an attribute",
		},
		{versioned, "2", "1", "! resource r: schema version lowered from 2 to 1"},
		{
			function,
			`"parameters": [{"type": "string"}]`,
			`"parameters": [{"type": "number"}, {"type": "bool"}]`,
			"! function f: takes 2 parameters, not 1; ! function f parameter 1: type changed from string to number",
		},
		{
			identity,
			`"id": {"type": "string"}`,
			`"id": {"type": "string"}, "zone": {"type": "string", "required_for_import": true}`,
			"! identity r.zone: added, and required",
		},
	} {
		var lines []string
		for _, d := range Compare(parse(t, fmt.Sprintf(c.form, c.before)), parse(t, fmt.Sprintf(c.form, c.after))) {
			line := d.String()
			if d.Breaking {
				line = "! " + line
			}
			lines = append(lines, line)
		}
		if got := strings.Join(lines, "; "); got != c.want {
			t.Errorf("%s to %s:\n got %s\nwant %s", c.before, c.after, got, c.want)
		}
	}
}

func TestBump(t *testing.T) {
	broken, added := Differences{{Breaking: true}}, Differences{{}}
	for _, c := range []struct {
		differences Differences
		ref, next   string
	}{
		{broken, "v1.2.3", "v2.0.0"},
		{broken, "v0.2.3", "v0.3.0"},
		{added, "v1.2.3", "v1.3.0"},
		{nil, "v1.2.3", "v1.2.4"},
		{broken, "main", ""},
	} {
		_, next := c.differences.Bump(c.ref)
		if next != c.next || next != "" && Announces(c.ref, next) != (len(c.differences.Breaking()) > 0) {
			t.Errorf("%v after %s: got %q, want %q", c.differences, c.ref, next, c.next)
		}
	}
}
