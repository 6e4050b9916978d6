package apigen

import (
	"encoding/json"
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/openapi"
)

const awkward = "a\"b`c\\d\n# e ${f} %{g} */ <h> [[i]] {{j}}\r\n-- k --\n\u2028\ufeff"

func awkwardFiles(t *testing.T) Files {
	t.Helper()
	text, _ := json.Marshal(awkward)
	body := `{"content": {"application/json": {"schema": {"required": [TEXT, "e"], "properties": {"id": {"type": "string"},
		TEXT: {"type": "string", "description": TEXT, "example": TEXT}, "e": {"enum": [TEXT]},
		"d": {"type": "string", "default": TEXT}, "l": {"items": {"type": "string"}, "default": [TEXT]}}}}}}`
	description := strings.NewReplacer("BODY", body).Replace(`{"openapi": "3.0.0", "info": {"title": TEXT},
		"components": {"securitySchemes": {"a": {"flows": {"clientCredentials": {"tokenUrl": TEXT}}}}},
		"paths": {"/a\"b/things": {"post": {"requestBody": BODY}}, "/a\"b/things/{id}": {"delete": {},
			"get": {"responses": {"200": BODY}}, "put": {"requestBody": BODY}}}}`)
	d, err := openapi.Read(openapi.Source{Text: []byte(strings.ReplaceAll(description, "TEXT", string(text)))})
	if err != nil {
		t.Fatal(err)
	}
	candidates, _ := infer.Discover(d)
	file := infer.Propose(d, "a", candidates)
	p, _, err := infer.Resolve(d, &file)
	if err != nil {
		t.Fatal(err)
	}
	// Go that does not parse is an error here.
	files, err := Generated(p, Target{Name: "a", Module: "m", Dir: "p", Package: "p", Source: "a/a", Tests: StarterTests})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestTextStaysText(t *testing.T) {
	files := awkwardFiles(t)
	config := files["examples/resources/a_thing/resource.tf"]
	example, diags := hclsyntax.ParseConfig([]byte(config), "resource.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	arguments := example.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes
	for name, argument := range arguments {
		if value, diags := argument.Expr.Value(nil); diags.HasErrors() || value.AsString() != awkward {
			t.Errorf("%s is %#v: %v", name, value, diags)
		}
	}
	if len(arguments) != 2 {
		t.Errorf("the example has %d arguments", len(arguments))
	}
	for name, text := range files {
		if strings.Contains(text, "\n-- k") || (path.Ext(name) == ".md" && strings.Contains(text, "\n# e")) {
			t.Errorf("the text starts a line of %s", name)
		}
	}
}

func TestOutputIsTheSameEveryTime(t *testing.T) {
	for first, run := awkwardFiles(t), 0; run < 5; run++ {
		if !maps.Equal(first, awkwardFiles(t)) {
			t.Fatal("two runs differ")
		}
	}
}

func TestProse(t *testing.T) {
	for given, want := range map[string]string{
		"":                    "",
		"two\n\n  lines":      "two lines.",
		"<b> and `<b>`!":      "&lt;b> and `<b>`!",
		"one ` and <b>":       "one \\` and &lt;b>.",
		"![a](b), but [a](b)": `!\[a](b), but [a](b).`,
	} {
		if got := prose(given); got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
	}
}
