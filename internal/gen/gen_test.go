package gen

import (
	"go/ast"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/e2e"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newProvider writes a provider called blog, and opens it.
func newProvider(t *testing.T) *codebase.Codebase {
	t.Helper()
	names, err := NamesFor("blog", "", "")
	must(t, err)
	plan := edit.NewPlan(t.TempDir())
	must(t, Provider(plan, names))
	must(t, plan.Apply())
	code, err := codebase.Open(plan.Root())
	must(t, err)
	return code
}

func wantText(t *testing.T, plan *edit.Plan, path string, parts ...string) {
	t.Helper()
	f := plan.File(path)
	if f == nil {
		t.Fatalf("there is no %s", path)
	}
	for _, part := range parts {
		if !strings.Contains(f.Text, part) {
			t.Errorf("%s lacks %q:\n%s", path, part, f.Text)
		}
	}
}

// wantString fails the test unless a string literal in a Go file holds text.
func wantString(t *testing.T, plan *edit.Plan, path, text string) {
	t.Helper()
	f := source.Parse(path, plan.File(path).Text)
	must(t, f.Err)
	for lit := range source.Nodes[*ast.BasicLit](f.Syntax) {
		if strings.Contains(source.StringValue(lit), text) {
			return
		}
	}
	t.Errorf("no string in %s holds %q:\n%s", path, text, f.Text)
}

func primitive(name string, valueType spec.Type, mode spec.Mode) spec.Attribute {
	return spec.Attribute{Name: name, Type: valueType, Mode: mode}
}

func object(name string, collection spec.Collection, mode spec.Mode, nested ...spec.Attribute) spec.Attribute {
	return spec.Attribute{Name: name, Type: spec.Object, Collection: collection, Mode: mode, Attributes: nested}
}

func TestAdditionsShareOnePlan(t *testing.T) {
	const providerFile = "internal/provider/provider.go"
	code := newProvider(t)
	// With the file gone, any second reading of the disk would show.
	must(t, os.Remove(filepath.Join(code.Plan.Root(), providerFile)))

	for _, c := range []spec.Component{
		{Kind: spec.Resource, Name: "post"},
		{Kind: spec.Resource, Name: "page"},
		{Kind: spec.DataSource, Name: "post"},
		{Kind: spec.ListResource, Name: "post"},
		{Kind: spec.ListResource, Name: "page"},
	} {
		must(t, Add(code, c))
	}
	wantText(t, code.Plan, providerFile,
		"NewPostResource,\n\t\tNewPageResource,\n", "NewPostListResource,\n\t\tNewPageListResource,\n")
	wantText(t, code.Plan, "internal/provider/post_data_source.go", "d.client.Read(ctx, postKind")
	wantText(t, code.Plan, "testenv/main.tf", `"blog_post" "first"`, `"blog_page" "first"`)

	err := Add(code, spec.Component{Kind: spec.Resource, Name: "page"})
	if err == nil || !strings.Contains(err.Error(), "already has the resource blog_page") {
		t.Errorf("a second page gave %v", err)
	}
}

func TestDescriptionsStayText(t *testing.T) {
	const text = "a \"quote\", a `tick`, a \\, ${x}, [[.Name]], */ and\r\na second line \ufeff\x00"
	code := newProvider(t)
	for kind := range kinds {
		name := "thing"
		if kind == spec.ListResource {
			name = "example"
		}
		attribute := primitive("a", spec.String, spec.Required)
		attribute.Description = "attribute: " + text
		must(t, Add(code, spec.Component{
			Kind: kind, Name: name, Description: "component: " + text, Attributes: []spec.Attribute{attribute},
		}))

		path := "internal/provider/" + name + "_" + strings.ReplaceAll(string(kind), "-", "_") + ".go"
		wantString(t, code.Plan, path, "component: "+text)
		wantString(t, code.Plan, path, "attribute: "+text)
	}
}

func TestAnAuthorsExampleStaysTextInATest(t *testing.T) {
	const argument = "configurable_attribute = \"`id = \\\"x\\\"` {\\n}\""
	code := newProvider(t)
	must(t, code.Plan.Create("examples/resources/blog_post/resource.tf", `resource "blog_post" "a" { `+argument+" }\n"))
	must(t, Add(code, spec.Component{Kind: spec.Resource, Name: "post"}))
	must(t, Add(code, spec.Component{Kind: spec.DataSource, Name: "post"}))

	const test = "internal/provider/post_data_source_test.go"
	wantString(t, code.Plan, test, argument)
	wantString(t, code.Plan, test, "id = blog_post.test.id")
}

func TestFactoriesAreFoundUnderAnAlias(t *testing.T) {
	const helpers = `package provider
import proto "github.com/hashicorp/terraform-plugin-go/tfprotov5"
func mine() map[string]func() (proto.ProviderServer, error) { return nil }
`
	code := newProvider(t)
	must(t, code.Plan.SetText("internal/provider/provider_test.go", helpers))
	must(t, Add(code, spec.Component{Kind: spec.Resource, Name: "post"}))
	wantText(t, code.Plan, "internal/provider/post_resource_test.go", "ProtoV5ProviderFactories: mine(),")
}

// addNested adds components that have every shape of nested attribute.
func addNested(t *testing.T, code *codebase.Codebase) {
	t.Helper()
	port := primitive("port", spec.Int64, spec.Required)
	state := primitive("state", spec.String, spec.Computed)
	tags := spec.Attribute{Name: "tags", Type: spec.String, Collection: spec.Map, Mode: spec.Optional}
	inputs := []spec.Attribute{
		object("rules", spec.List, spec.Required, port, object("source", spec.Single, spec.Optional, tags)),
		object("peers", spec.Set, spec.Optional, primitive("for", spec.Bool, spec.Required)),
	}
	all := append([]spec.Attribute{
		object("zones", spec.Map, spec.Optional, port, state),
		object("limits", spec.Single, spec.Optional, port, state),
		object("status", spec.Single, spec.Computed, state),
		object("events", spec.List, spec.Computed, state),
	}, inputs...)

	for _, c := range []spec.Component{
		{Kind: spec.Resource, Name: "firewall", Attributes: all},
		{Kind: spec.DataSource, Name: "firewall", Attributes: []spec.Attribute{
			object("rules", spec.List, spec.Computed, primitive("port", spec.Int64, spec.Computed)),
		}},
		{Kind: spec.DataSource, Name: "nested", Attributes: all},
		{Kind: spec.EphemeralResource, Name: "nested", Attributes: all},
		{Kind: spec.Action, Name: "nested", Attributes: inputs},
	} {
		must(t, Add(code, c))
	}
}

func TestNestedAttributes(t *testing.T) {
	code := newProvider(t)
	addNested(t, code)
	wantText(t, code.Plan, "internal/provider/firewall_resource.go",
		`"rules": schema.ListNestedAttribute{`, `"source": schema.SingleNestedAttribute{`,
		"Source *firewallResourceRulesSourceObject `json:\"source\" tfsdk:\"source\"`")
	wantText(t, code.Plan, "internal/provider/firewall_resource_test.go", `"rules.0.source.tags.key", "two"`)
	for _, f := range code.Plan.Files() {
		if codebase.IsHCL(f.Path) && codebase.ParseHCL(f.Text) == nil {
			t.Errorf("%s is not HCL:\n%s", f.Path, f.Text)
		}
	}
}

func addParsed(t *testing.T, code *codebase.Codebase, kind spec.Kind, name, attributes string) {
	t.Helper()
	c, err := spec.Parse(kind, name, strings.Fields(attributes))
	must(t, err)
	must(t, Add(code, c))
}

// addVault adds a resource that has every word of --attr, and what is derived from it.
func addVault(t *testing.T, code *codebase.Codebase) {
	t.Helper()
	addParsed(t, code, spec.Resource, "vault", `name:string zone:string:force-new:default=eu:1 on:bool:default=true
		size:int:optional:computed ratio:number:default=0.1 tags:map:default= url:string:computed
		class:string:optional:computed:force-new codes:list:computed:sensitive
		key:string:computed:sensitive token:string:once
		rules:list(object) rules.port:int:required rules.protocol:string:default=tcp rules.state:string:computed
		disk:object disk.size:int:optional:computed`)
	addParsed(t, code, spec.DataSource, "vault", "")
	addParsed(t, code, spec.ListResource, "vault", "")
	addParsed(t, code, spec.DataSource, "vault_zone", "name:string:optional:computed")
}

func TestPlanModifiersAndNotes(t *testing.T) {
	code := newProvider(t)
	addVault(t, code)
	const path = "internal/provider/vault_resource.go"
	for part, want := range map[string]int{
		".UseStateForUnknown()":          7, // id, size, url, class, codes, key and token
		".UseNonNullStateForUnknown()":   1, // disk.size, but not rules.state
		".RequiresReplace()":             1,
		".RequiresReplaceIfConfigured()": 1,
	} {
		if got := strings.Count(code.Plan.File(path).Text, part); got != want {
			t.Errorf("%s comes %d times, want %d", part, got, want)
		}
	}
	wantString(t, code.Plan, path, "The zone. Defaults to `\"eu:1\"`. Changing it replaces the object.")

	dataSource := code.Plan.File("internal/provider/vault_data_source.go").Text
	if !strings.Contains(dataSource, `"The zone.",`) || strings.Contains(dataSource, "token") {
		t.Errorf("the data source does not follow the resource:\n%s", dataSource)
	}
}

func TestAddedCodeWorksInTerraform(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a provider")
	}
	terraform := e2e.Engine(t, "terraform")
	code := newProvider(t)
	addNested(t, code)
	addVault(t, code)

	// The API fills in the url. Outside the generated tests, whose name is "one", it also gives two secrets once.
	const vault, created = "internal/provider/vault_resource.go", "	plan.ID = types.StringValue(id)\n"
	replaceIn(t, code, vault, "	id, err := r.client.Create", "object.URL = \"minted\"\nid, err := r.client.Create")
	replaceIn(t, code, vault, created, created+"if plan.Name.ValueString() != \"one\" {\n"+
		"object.Key, object.Token = object.URL, &object.URL\n}\n")
	awkward, err := os.ReadFile("testdata/awkward_test.go.txt")
	must(t, err)
	must(t, code.Plan.Create("internal/provider/awkward_test.go", string(awkward)))
	must(t, code.Plan.Apply())

	command := exec.CommandContext(t.Context(), "go", "test", "-v", "-run", "Firewall|Nested|Vault", "./internal/provider")
	command.Dir = code.Plan.Root()
	command.Env = append(e2e.Env(t, t.TempDir(), "terraform"),
		"CGO_ENABLED=0", "GOWORK=off", "TF_ACC=1", "TF_ACC_TERRAFORM_PATH="+terraform)
	out, err := command.CombinedOutput()
	for _, test := range []string{"FirewallResource", "VaultDataSource", "VaultWithAwkwardValues"} {
		if err != nil || !strings.Contains(string(out), "--- PASS: TestAcc"+test) {
			t.Fatalf("%s: %v\n%s", test, err, out)
		}
	}
}
