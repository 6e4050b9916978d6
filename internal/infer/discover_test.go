package infer

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/openapi"
)

// describe gives a description with some schemas, and a call on each line: METHOD PATH [REQUEST [RESPONSE [STATUS]]].
// A body is the name of a schema, or - for none. A path may end in ?NAME for a query parameter.
func describe(t *testing.T, calls, schemas string) *openapi.Description {
	t.Helper()
	var paths []string
	operations := map[string]string{}
	for line := range strings.Lines(strings.TrimSpace(calls)) {
		words := append(strings.Fields(line), "-", "-", "-")
		path, query, _ := strings.Cut(words[1], "?")
		body := func(name string) string {
			if name == "-" {
				return "{}"
			}
			return fmt.Sprintf(`{content: {application/json: {schema: {$ref: "#/s/%s"}}}}`, name)
		}
		op := fmt.Sprintf("parameters: [{in: query, name: %q}], responses: {%s: %s}", query,
			strings.Replace(words[4], "-", "200", 1), body(words[3]))
		if words[2] != "-" {
			op += ", requestBody: " + body(words[2])
		}
		if operations[path] == "" {
			paths = append(paths, path)
		}
		operations[path] += strings.ToLower(words[0]) + ": {" + op + "}, "
	}
	text := "openapi: 3.1.0\npaths:\n"
	for _, path := range paths {
		text += fmt.Sprintf("  %q: {%s}\n", path, operations[path])
	}
	text += "s: {" + strings.NewReplacer("@", `$ref: "#/s/`, "!", `"`, "\t", " ").Replace(schemas) + "}"
	d, err := openapi.Read(openapi.Source{Path: "test.yaml", Text: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// things are the schemas that most cases use. @A! is a reference to A.
const things = `
	Text: {type: string}, New: {properties: {name: {@Text!}}},
	Thing: {properties: {id: {type: integer}, name: {@Text!}}}, All: {type: array, items: {@Thing!}},`

func TestDiscover(t *testing.T) {
	for _, c := range []struct{ name, calls, schemas, want string }{
		{
			"plain, with a parent and final slashes",
			"POST /api/v1/sites/{id}/boxes/ New Thing\nGET /api/v1/sites/{id}/boxes/?page - All\n" +
				"GET /api/v1/sites/{id}/boxes/{boxId}/ - Thing\nDELETE /api/v1/sites/{id}/boxes/{boxId}/", "",
			"box:|create: POST /api/v1/sites/{site_id}/boxes/|read: GET /api/v1/sites/{site_id}/boxes/{id}/|" +
				"paging: {page: page}",
		},
		{
			"created elsewhere, under a parent with another name",
			"POST /me/things New Thing\nPOST /groups/{group}/things New Thing\n" +
				"GET /things/{owner}/{thing} - Thing\nDELETE /things/{owner}/{thing}", "",
			"create: POST /groups/{group}/things|read: GET /things/{group}/{name}",
		},
		{
			"a collection that deletes many", "POST /things New\nDELETE /things\nGET /things - Page\n" +
				"GET /things/{id} - Thing\nDELETE /things/{id}", "Page: {properties: {results: {@All!}}}", "read: GET /things/{id}",
		},
		{
			"read in the singular", "POST /policies New Thing\nGET /policy/{id} - Thing\nDELETE /policy/{id}", "",
			"policy:|create: POST /policies",
		},
		{
			"written at its own path, and found in a list",
			"PUT /things/{thingName} New\nDELETE /things/{thingName}\nGET /things - All", "",
			"create: PUT /things/{name}|update: PUT /things/{name}|list: GET /things",
		},
		{
			"one for each parent", "GET /sites/{site}/settings - New\nPATCH /sites/{site}/settings New", "",
			"site_settings:|create: PATCH /sites/{site}/settings",
		},
		{
			"the same noun twice",
			"POST /a/keys New\nGET /a/keys/{id} - Thing\nDELETE /a/keys/{id}\n" +
				"POST /b/keys New\nGET /b/keys/{id} - Thing\nDELETE /b/keys/{id}", "", "a_key:|b_key:",
		},
		{
			"the update that is most like the create",
			"POST /things New\nGET /things/{id} - Thing\nPUT /things/{id} Other\nPATCH /things/{id} New\nDELETE /things/{id}",
			"Other: {properties: {x: {}}}", "update: PATCH",
		},
		{
			"wrappers and a cursor",
			"POST /things One One\nGET /things?cursor - Page\nGET /things/{id} - One\nDELETE /things/{id}",
			`One: {properties: {thing: {@Thing!}}},
			Page: {properties: {things: {@All!}, meta: {properties: {nextCursor: {@Text!}}}}}`,
			"wrapper: {request: thing, reply: thing}|paging: {items: things, cursor: cursor, next: meta.nextCursor}",
		},
		{
			"a task", "POST /things New Started 202\nGET /things/{name} - Thing\nDELETE /things/{name}\nGET /jobs/{j} - Job",
			"Started: {properties: {jobId: {}}}, Job: {properties: {state: {enum: [running, DONE, failed]}}}",
			"wait: {get: '/jobs/{jobId}', field: state, done: [DONE], failed: [failed]}",
		},
		{
			"a list by POST, with paging in its body",
			"POST /things New\nGET /things/{id} - Thing\nDELETE /things/{id}\nPOST /things/filter Filter All",
			"Filter: {properties: {offset: {}}}", "list: POST /things/filter|paging: {offset: offset}",
		},
		{"no create", "GET /things/{id} - Thing\nDELETE /things/{id}", "", "/things/{id}: nothing creates it"},
		{"only an update", "GET /things/{id} - Thing\nPUT /things/{id} New", "", "nothing creates it"},
		{"no read", "POST /things New\nDELETE /things/{id}", "", "nothing reads or lists it"},
		{"no object", "POST /things All\nGET /things/{id} - Thing\nDELETE /things/{id}", "", "not take a JSON object"},
		{
			"a fault in one of two",
			"POST /bad Bad\nGET /bad/{id} - Thing\nDELETE /bad/{id}\nPOST /good New\nGET /good/{id} - Thing\nDELETE /good/{id}",
			"Bad: {properties: {a: {type: array, items: {@Missing!}}}}", "good:|/bad/{id}: a: cannot follow the reference",
		},
	} {
		d := describe(t, c.calls, things+c.schemas)
		candidates, skipped := Discover(d)
		file := Propose(d, "test.yaml", candidates)
		got, _ := apifile.Format(file, "")
		for _, s := range skipped {
			got += s.Path + ": " + s.Reason + "\n"
		}
		for want := range strings.SplitSeq(c.want, "|") {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %q in\n%s", c.name, want, got[strings.Index(got, "openapi:"):])
			}
		}

		// What api.yaml is given must resolve to the same again.
		p, warnings, err := Resolve(d, &file)
		if err != nil || len(warnings) > 0 {
			t.Fatalf("%s: %v %v", c.name, err, warnings)
		}
		for i, r := range p.Resources {
			if got, want := r.entry(), candidates[i].Entry; got.Create != want.Create || got.Read != want.Read {
				t.Errorf("%s: %+v became %+v", c.name, want, got)
			}
		}
	}
}

func TestWords(t *testing.T) {
	for given, want := range map[string]string{
		"TSIGKeys": "tsig_key", "userIDs": "user_id", "x-rate.limits": "x_rate_limit", "policies": "policy",
		"statuses": "status", "ip-addresses": "ip_address", "indexes": "index", "dns": "dns", "2fa": "value_2fa",
		"IPv6": "ipv6", "größe": "gr_e", "": "value",
	} {
		if got := legal(singular(snake(given))); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}

func TestAuthOf(t *testing.T) {
	header := func(name, text string) openapi.Scheme {
		return openapi.Scheme{Kind: openapi.HeaderKey, Header: name, Description: text}
	}
	for want, schemes := range map[string][]openapi.Scheme{
		"bearer  ":                    nil,
		"basic  ":                     {header("Sudo", ""), {Kind: openapi.Basic}},
		"header X-Key ":               {{Kind: openapi.Basic}, header("X-Key", `a "token"`)},
		"header Authorization Token ": {header("Authorization", `with the prefix "Token"`)},
		"oauth2  ":                    {{Kind: openapi.OtherScheme}, {Kind: openapi.ClientCredentials}},
	} {
		if auth := authOf(schemes); fmt.Sprint(auth.Type, " ", auth.Header, " ", auth.Prefix) != want {
			t.Errorf("got %+v, want %s", auth, want)
		}
	}
}

// BenchmarkDiscover reads and lists a large description: TFDEV_OPENAPI=FILE go test ./internal/infer -bench .
func BenchmarkDiscover(b *testing.B) {
	if os.Getenv("TFDEV_OPENAPI") == "" {
		b.Skip("TFDEV_OPENAPI names no description")
	}
	for b.Loop() {
		source, err := openapi.Fetch(b.Context(), os.Getenv("TFDEV_OPENAPI"))
		if err != nil {
			b.Fatal(err)
		}
		d, err := openapi.Read(source)
		if err != nil {
			b.Fatal(err)
		}
		candidates, _ := Discover(d)
		b.ReportMetric(float64(len(candidates)), "resources")
	}
}
