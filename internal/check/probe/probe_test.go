package probe

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

type attributes = map[string]*tfjson.SchemaAttribute

func optional(t cty.Type) *tfjson.SchemaAttribute {
	return &tfjson.SchemaAttribute{AttributeType: t, Optional: true}
}

func required(t cty.Type) *tfjson.SchemaAttribute {
	return &tfjson.SchemaAttribute{AttributeType: t, Required: true}
}

// seedOf reads acme_thing.a, whose block has this body. Its state has an id, and nothing more.
func seedOf(t *testing.T, block *tfjson.SchemaBlock, body string, around Surroundings) *Seed {
	t.Helper()
	dir := t.TempDir()
	text := "variable \"password\" { default = \"hunter2-hunter2\" }\nresource \"acme_thing\" \"a\" {\n" + body + "\n}\n"
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	config, err := tfconf.Load(dir, tfconf.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	o := &tfstate.Object{Address: "acme_thing.a", Type: "acme_thing", Attributes: map[string]any{"id": "17"}}
	return NewSeed(o, ResourceFields(block), config.Written(tfconf.ParseAddress(o.Address)), around)
}

// argumentOf returns an optional argument of a type that has no other but its name. written may be empty.
func argumentOf(t *testing.T, name string, typ cty.Type, written string) *Argument {
	t.Helper()
	block, body := &tfjson.SchemaBlock{Attributes: attributes{"name": required(cty.String)}}, `name = "web"`
	if name != "name" {
		block.Attributes[name] = optional(typ)
	} else {
		body = ""
	}
	if written != "" {
		body += "\n" + name + " = " + written
	}
	return named(t, seedOf(t, block, body, Surroundings{Types: []string{"acme_zone"}}).Arguments(Advice{}), name)
}

func named(t *testing.T, arguments []*Argument, name string) *Argument {
	t.Helper()
	i := slices.IndexFunc(arguments, func(a *Argument) bool { return a.Name == name })
	if i < 0 {
		t.Fatalf("there is no argument %s", name)
	}
	return arguments[i]
}

// everyValue lists all that a run may give an argument, if the API takes each.
func everyValue(a *Argument) (values []cty.Value) {
	for _, changed := range append(a.Changes(), Unset) {
		for _, step := range slices.Concat(stepsOf(Change, changed), WithParts(a.Updates(changed)), a.Creates(changed)) {
			if !slices.ContainsFunc(values, step.Value.RawEquals) {
				values = append(values, step.Value)
			}
		}
	}
	return values
}

func show(values []cty.Value) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, tfstate.Display(ToJSON(v, "u")))
	}
	return strings.Join(texts, " ")
}

func TestEveryValueThatIsTried(t *testing.T) {
	texts := cty.List(cty.String)
	for _, c := range []struct {
		name          string
		typ           cty.Type
		written, want string
	}{
		{"name", cty.String, `"web"`, `"webub" "webuCc" "webu d" "webué" "webu&e" "webu:f" "webu/g"`},
		{"name", cty.String, `"example.com."`, `"ub.example.com." "uCc.example.com."`},
		{"enabled", cty.Bool, `true`, `false true null`},
		{"serial", cty.Number, `7`, `8 9007199254740993 null 0 6 7`},
		{"ratio", cty.Number, `0.5`, `1.5 0.1 null 0 0.5`},

		// An amount moves by one, and a limit stays in place.
		{"replicas", cty.Number, `3`, `4 null 0 2 3`},
		{"max_nodes", cty.Number, `3`, `4 2`},
		{"multi_az", cty.Bool, ``, `false null`},
		{"instance_type", cty.String, `"small"`, `null`},
		{"disk_size", cty.String, `"10GB"`, `"11GB" null`},

		// Nothing leads elsewhere.
		{"website", cty.String, `"https://example.com"`, `null`},
		{"website", cty.String, ``, ``},
		{"contact", cty.String, `"me@example.com"`, `null`},
		{"upstream", cty.String, `"10.0.0.1"`, `null`},
		{"port", cty.Number, ``, ``},
		{"project_id", cty.Number, `12`, `null`},
		{"zone", cty.String, `"first"`, `null`},
		{"members", texts, ``, `[]`},

		// Access is only narrowed, and nothing is kept from being deleted.
		{"public", cty.Bool, ``, `false null`},
		{"public", cty.Bool, `false`, ``},
		{"private", cty.Bool, `true`, ``},
		{"private", cty.Bool, `false`, `true null`},
		{"skip_verify", cty.Bool, `false`, ``},
		{"visibility", cty.String, `"limited"`, `"private"`},
		{"visibility", cty.String, `"private"`, ``},
		{"scopes", texts, `["read", "write"]`, `["read"] ["write","read"]`},
		{"source_ranges", texts, `["127.0.0.1/32"]`, ``},
		{"ip_filter", texts, `["127.0.0.1"]`, ``},
		{"ip_filter", texts, ``, ``},
		{"from", cty.String, `"10.0.0.0/8"`, ``},
		{"deletion_protection", cty.Bool, ``, `false null`},
		{"force_destroy", cty.Bool, `true`, ``},
		{"retention_days", cty.Number, `7`, `6`},
		{"retention_days", cty.Number, ``, ``},

		{"password", cty.String, `var.password`, `"Kq7-u-Zx9b"`},
	} {
		if got := show(everyValue(argumentOf(t, c.name, c.typ, c.written))); got != c.want {
			t.Errorf("%s = %s:\n got %s\nwant %s", c.name, c.written, got, c.want)
		}
	}
}

func TestEdges(t *testing.T) {
	const awkward = "all of those at once (mixed case, spaces, a slash, a separator, symbols, non-ASCII text"
	for _, c := range []struct {
		typ           cty.Type
		written, want string
	}{
		{cty.String, `"one"`, awkward + ", a long text)"},
		{cty.String, `"2030-01-02T03:04:05Z"`, "another time zone"},
		{cty.String, `"{\"a\":1}"`, "spaces"},
		{cty.List(cty.String), `["x"]`, "the reverse order, one element less, " + awkward + ", an element twice)"},
		{cty.Set(cty.String), `["x"]`, "one element less, " + awkward + ")"},
		{cty.Map(cty.String), `{a = "b"}`, awkward + ", mixed case, a slash, an empty value), one element less"},
	} {
		a := argumentOf(t, "note", c.typ, c.written)
		if got := kindsOf(a.edges(a.Changes()[0])); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.written, got, c.want)
		}
	}
}

func TestAValueIsThereBeforeEachStepThatClearsIt(t *testing.T) {
	for _, c := range []struct {
		typ     cty.Type
		written string
		want    []Kind
	}{
		{cty.String, `"one"`, []Kind{Remove, Awkward, Empty}},
		// With no value from the author, the awkward step is the only update from one value to another.
		{cty.String, ``, []Kind{Awkward, Remove, Change, Empty}},
		{cty.Number, `7`, []Kind{Remove, Change, Empty}},
	} {
		a := argumentOf(t, "note", c.typ, c.written)
		var got []Kind
		for _, step := range a.Updates(a.Changes()[0]) {
			got = append(got, step.Kind)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s %s: got %q, want %q", c.typ.FriendlyName(), c.written, got, c.want)
		}
	}
}

func kindsOf(steps []Step) string {
	var kinds []string
	for _, step := range steps {
		kinds = append(kinds, strings.TrimSuffix(string(step.Kind)+" ("+kindsOf(step.Parts)+")", " ()"))
	}
	return strings.Join(kinds, ", ")
}

func TestNoImportKnows(t *testing.T) {
	fields := ResourceFields(&tfjson.SchemaBlock{Attributes: attributes{
		"key_wo":         {AttributeType: cty.String, Optional: true, WriteOnly: true},
		"hurry":          {AttributeType: cty.Bool, Optional: true, Description: "It is not sent to the API."},
		"key_wo_version": optional(cty.Number), "force_destroy": optional(cty.Bool),
		"engine": optional(cty.String), "engine_version": optional(cty.String),
	}})
	for _, name := range fields.ArgumentNames() {
		if got := fields.NoImportKnows(name); got == strings.HasPrefix(name, "engine") {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestOffersOutrankInventedValuesAndMustBeSafe(t *testing.T) {
	for _, c := range []struct {
		name          string
		typ           cty.Type
		written       string
		refusal, want string
	}{
		{"colour_scheme", cty.String, `"dark"`, `value must be one of: ["dark" "light"], got: "bu"`, `"light"`},
		{"permission", cty.String, `"write"`, `expected one of read, write, admin`, `"read"`},
		{"permission", cty.String, `"read"`, `expected one of read, write, admin`, ``},
		{"mirror", cty.String, `"none"`, `must be one of "none", "https://example.com"`, ``},
		{"workers", cty.Number, ``, `must be between 5 and 5000`, `5 6`},
		{"workers", cty.Number, `2`, `must be one of 1, 2, 64`, `1`},
		{"plan", cty.String, `"free"`, `must be one of free, enterprise`, ``},
	} {
		if got := show(argumentOf(t, c.name, c.typ, c.written).Offered(c.refusal)); got != c.want {
			t.Errorf("%s = %s after %q: got %s, want %s", c.name, c.written, c.refusal, got, c.want)
		}
	}
}

func TestOffers(t *testing.T) {
	for text, want := range map[string]string{
		`value must be one of: ["a" "b"], got: "c"`:                "a b",
		`expected kind to be one of ["a" "b"], got c`:              "a b",
		`expected kind to be one of [a b], got c`:                  "a b",
		"The kind. Valid values are `a`, `b`. Defaults to `z`.":    "a b",
		`{"message":"kind must be one of \"a\", \"b\""}`:           "a b",
		`Can be either a or b.`:                                    "a b",
		`The name must be unique, and can be changed at any time.`: "",
		`It is the kind.`: "",
	} {
		if got := strings.Join(Offers(text), " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestSettingsFixAnArgumentOrGiveItsValues(t *testing.T) {
	block := &tfjson.SchemaBlock{Attributes: attributes{
		"name": required(cty.String), "website": optional(cty.String), "note": optional(cty.String),
		"ports": optional(cty.List(cty.Number)),
	}}
	seed := seedOf(t, block, "name = \"web\"\nnote = \"one\"", Surroundings{})
	values, err := ParseValues(seed.Fields, map[string][]string{
		"website": {"https://{unique}.test", "https://b.test"}, "ports": {"80", "443"},
	})
	if err != nil {
		t.Fatal(err)
	}
	arguments := seed.Arguments(Advice{Fixed: []string{"note"}, Values: values})
	for name, want := range map[string]string{
		"note": ``, "website": `"https://u.test" "https://b.test" null`, "ports": `[80,443] [80] null`,
	} {
		if got := show(everyValue(named(t, arguments, name))); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	for name, want := range map[string]string{"nope": "not one of its arguments", "ports": "does not fit ports"} {
		_, err := ParseValues(seed.Fields, map[string][]string{name: {"x"}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestUniqueNameKeepsTheForm(t *testing.T) {
	for name, want := range map[string]string{
		"web": "webu", "my-web": "my-web-u", "my_web": "my_web_u", "API_KEY": "API_KEY_U", "": "u",
		"example.com.": "u.example.com.", "out/a.txt": "out/u.a.txt", "../x/.env": "../x/u.env",
	} {
		if got := fill(uniqueName(name), "u"); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestArgumentsInABlockThatTheAuthorLeftOutAreReached(t *testing.T) {
	rule := &tfjson.SchemaBlock{Attributes: attributes{"label": required(cty.String), "note": optional(cty.String)}}
	block := &tfjson.SchemaBlock{
		Attributes: attributes{"name": required(cty.String)},
		NestedBlocks: map[string]*tfjson.SchemaBlockType{
			"step":    {NestingMode: tfjson.SchemaNestingModeList, Block: rule},
			"ingress": {NestingMode: tfjson.SchemaNestingModeList, Block: rule},
		},
	}
	var names []string
	for _, a := range seedOf(t, block, `name = "web"`, Surroundings{}).Arguments(Advice{}) {
		names = append(names, a.Name)
	}
	// A rule about access is never invented.
	if got, want := strings.Join(names, " "), "name ingress step step.label step.note"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestARefusalAboutOtherArgumentsIsFollowed(t *testing.T) {
	block := &tfjson.SchemaBlock{Attributes: attributes{
		"text": optional(cty.String), "private": optional(cty.Bool),
		"html": optional(cty.String), "style": optional(cty.String),
	}}
	html := named(t, seedOf(t, block, "text = \"a\"\nprivate = true", Surroundings{}).Arguments(Advice{}), "html")
	const inPlaceOfText = `{"html":"x","private":true}`
	const withStyle = `{"html":"x","private":true,"style":"bu","text":"a"}`
	for refusal, want := range map[string]string{
		`"html": conflicts with text`: inPlaceOfText,
		`2 attributes specified when one (and only one) of [text,html,style] is required`: inPlaceOfText,
		`Attribute "text" cannot be specified when "html" is specified`:                   inPlaceOfText,
		"\"html\": all of `html,style` must be specified":                                 withStyle,
		`Attribute "style" must be specified when "html" is specified`:                    withStyle,
		`"html": conflicts with private`:                                                  "",
		`html must be longer than text`:                                                   "",
	} {
		got := ""
		if moved := html.InOtherCompany(refusal, cty.StringVal("x")); moved != nil {
			got = show([]cty.Value{moved.Base})
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", refusal, got, want)
		}
	}
}

func TestEndsAtOnce(t *testing.T) {
	for name, want := range map[string]bool{"validity_period_hours": true, "expires_in": true, "replicas": false} {
		a := argumentOf(t, name, cty.Number, "5")
		if a.EndsAtOnce(cty.Zero) != want || a.EndsAtOnce(cty.NumberIntVal(1)) || a.EndsAtOnce(Unset) {
			t.Errorf("%s: only zero should end it, and that is %t", name, want)
		}
	}
}

func TestAnOrganisationsUsernameIsItsOwnUnlessItHasAName(t *testing.T) {
	for want, block := range map[string]attributes{
		"username": {"username": required(cty.String), "name": {AttributeType: cty.String, Computed: true}},
		"":         {"username": required(cty.String), "name": optional(cty.String)},
	} {
		seed := seedOf(t, &tfjson.SchemaBlock{Attributes: block}, `username = "acme"`, Surroundings{})
		seed.Object.Type = "acme_organization"
		if got := strings.Join(seed.findNames(), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASecretInBase64IsInventedAsSuch(t *testing.T) {
	first := argumentOf(t, "base64_secret", cty.String, "").Changes()[0]
	if key, err := base64.StdEncoding.DecodeString(fill(first.AsString(), "tfd0001abc")); err != nil || len(key) != 32 {
		t.Errorf("got %d bytes, %v", len(key), err)
	}
}
