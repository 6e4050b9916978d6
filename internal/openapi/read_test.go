package openapi

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// read takes pairs of a name and a text. The first file is the description's own.
func read(t *testing.T, files ...string) (*Description, error) {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source, err := Fetch(t.Context(), filepath.Join(dir, files[0]))
	if err != nil {
		return nil, err
	}
	return Read(source)
}

// schemaA reads the component A, as the answer to a call.
func schemaA(t *testing.T, components string, files ...string) *Schema {
	t.Helper()
	d, err := read(t, append([]string{"api.yaml", `
openapi: 3.1.0
paths: {/a: {get: {responses: {"200": {content: {application/json: {schema: {$ref: "#/c/A"}}}}}}}}
c: {` + components + "}"}, files...)...)
	if err != nil {
		t.Fatal(err)
	}
	return d.Operations[0].Response
}

func TestBothVersionsReadAlike(t *testing.T) {
	two, err := read(t, "a.json", "\ufeff"+`{"swagger": "2.0", "host": "h.test", "basePath": "/v1",
		"securityDefinitions": {"k": {"type": "apiKey", "in": "header", "name": "Key"}},
		"responses": {"R": {"schema": {"type": "string", "x-nullable": true}}},
		"paths": {"/a/:id": {"parameters": [{"name": "id", "in": "path", "type": "integer"}],
			"put": {"parameters": [{"in": "body", "schema": {"type": "object"}}],
				"responses": {"202": {"$ref": "#/responses/R"}}}}}}`)
	if err != nil {
		t.Fatal(err)
	}
	three, err := read(t, "a.yaml", strings.ReplaceAll(`openapi: 3.1.0
servers: [{url: "https://{host}/v1", variables: {host: {default: h.test}}}]
components: {securitySchemes: {k: {type: apiKey, in: header, name: Key}}}
x-shared: &shared {parameters: [{name: id, in: path, schema: {type: integer}}]}
paths: {"/a/{id}": {<<: *shared, put: {$ref: "the%20call.yaml"}}}
`, "\n", "\r\n"), "the call.yaml", `
requestBody: {content: {text/plain: {}, "application/json; charset=utf-8": {schema: {type: object}}}}
responses: {202: {content: {application/json: {schema: {type: [string, "null"]}}}}}`)
	if err != nil {
		t.Fatal(err)
	}
	want := &Description{
		Server: "https://h.test/v1", Schemes: []Scheme{{Kind: HeaderKey, Header: "Key"}},
		Operations: []*Operation{{
			Method: "PUT", Path: "/a/{id}", Parameters: []Parameter{{Name: "id", In: "path", Type: Integer}},
			Request: &Schema{Type: Object}, MediaType: "application/json",
			Response: &Schema{Type: String, Nullable: true}, IsAccepted: true,
		}},
	}
	for _, got := range []*Description{two, three} {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v with %+v", got, got.Operations[0])
		}
	}
}

func TestSchemasAreMerged(t *testing.T) {
	a := schemaA(t, `
  A: {allOf: [{$ref: "#/c/B"}, {required: [n], properties: {n: {description: only a remark}, self: {$ref: "#/c/A"}}}]},
  B: {properties: {n: {anyOf: [{type: integer, default: 9007199254740993}, {type: "null"}]}}}`)
	n := a.Property("n")
	if a.Type != Object || a.Property("self") != a || !reflect.DeepEqual(a.Required, []string{"n"}) {
		t.Errorf("got %+v", a)
	}
	if n.Type != Integer || !n.Nullable || n.Default != json.Number("9007199254740993") {
		t.Errorf("got %+v", n)
	}
}

func TestAVariantMayIncludeItsParent(t *testing.T) {
	a := schemaA(t, `
  A: {properties: {kind: {type: string}}, oneOf: [{$ref: "#/c/B"}, {$ref: "#/c/C"}]},
  B: {allOf: [{$ref: "#/c/A"}, {properties: {b: {}}}]}, C: {allOf: [{$ref: "#/c/A"}, {properties: {c: {}}}]}`)
	if len(a.Variants) != 2 || len(a.Variants[1].Variants) > 0 || a.Variants[1].Property("c") == nil {
		t.Errorf("got %+v", a)
	}
}

func TestAFaultStaysInItsSchema(t *testing.T) {
	for components, want := range map[string]string{
		`A: {$ref: "#/c/B"}, B: {$ref: "#/c/A"}`:    "leads back to itself",
		`A: {allOf: [{$ref: "#/c/A"}]}`:             "made of itself",
		`A: {$ref: "#/c/Missing"}`:                  "nothing is there",
		`A: {$ref: "http://127.0.0.1:1/a.json#/A"}`: "it is remote",
		`A: {$ref: "missing.yaml"}`:                 "missing.yaml",
		`A: {$ref: "broken.yaml#/A"}`:               "neither a JSON nor a YAML object",
	} {
		if got := schemaA(t, components, "broken.yaml", "a: [").Fault; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", components, got, want)
		}
	}
}

func TestAliasesCannotMakeAValueEndless(t *testing.T) {
	components := "x0: &x0 [1, 1]"
	for _, step := range []string{"1 0", "2 1", "3 2", "4 3", "5 4", "6 5", "7 6", "8 7", "9 8"} {
		components += ", x" + step[:1] + ": &x" + step[:1] + " [" + strings.Repeat("*x"+step[2:]+", ", 20) + "]"
	}
	if a := schemaA(t, components+", A: {type: array, default: *x9}"); a.Default != nil {
		t.Error("the default was expanded")
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                     "empty",
		"{\"openapi\": ":       "neither a JSON nor a YAML object",
		"<html></html>":        "neither a JSON nor a YAML object",
		"asyncapi: 2.0.0":      "no openapi or swagger version",
		"swagger: \"1.2\"\n":   "no openapi or swagger version",
		"openapi: 3.0.0\n[a\n": "line",
	} {
		if _, err := read(t, "a", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}

	large := filepath.Join(t.TempDir(), "large")
	if os.WriteFile(large, nil, 0o600) != nil || os.Truncate(large, MaxSize+1) != nil {
		t.Fatal("cannot make the file")
	}
	if _, err := Fetch(t.Context(), large); err == nil || !strings.Contains(err.Error(), "larger than 64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAFailedDownloadShowsNoCredentials(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	_, err := Fetch(t.Context(), strings.Replace(server.URL, "//", "//me:hidden@", 1)+"/a.json?key=hidden")
	if err == nil || !strings.Contains(err.Error(), "/a.json: 404") || strings.Contains(err.Error(), "hidden") {
		t.Errorf("got %v", err)
	}
}
