package source

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/spec"
)

// open writes a module called example.com/p, from relative paths and contents.
func open(t *testing.T, files map[string]string) *Module {
	t.Helper()
	root := t.TempDir()
	files["go.mod"] = "module example.com/p\n"
	for path, content := range files {
		name := filepath.Join(root, path)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return Open(root)
}

func where(l Location) string {
	if l.Node == nil {
		return "nowhere"
	}
	return fmt.Sprintf("%s:%d", l.File.Path, l.Line())
}

// frameworkResource imports the framework under an alias, and has its Create on line 4.
func frameworkResource(metadataBody string) string {
	return `package p
import (fw "github.com/hashicorp/terraform-plugin-framework/resource"; "example.com/p/names")
const suffix = "_thing"
func (r *thing) Create() {}
func (r *thing) Metadata(_ C, req fw.MetadataRequest, resp *fw.MetadataResponse) { ` + metadataBody + ` }
`
}

func TestWaysToNameAType(t *testing.T) {
	for body, wantLiteral := range map[string]string{
		`resp.TypeName = "acme_thing"`:                                        "acme_thing",
		`resp.TypeName = req.ProviderTypeName + "_thing"`:                     "_thing",
		`resp.TypeName = req.ProviderTypeName + "_" + "thing"`:                "thing",
		`resp.TypeName = req.ProviderTypeName + suffix`:                       "_thing",
		`resp.TypeName = req.ProviderTypeName; resp.TypeName += suffix`:       "_thing",
		`resp.TypeName = names.Thing`:                                         "acme_thing",
		`name := req.ProviderTypeName + "_thing"; resp.TypeName = name`:       "_thing",
		`resp.TypeName = fmt.Sprintf("%s_thing", req.ProviderTypeName)`:       "%s_thing",
		`resp.TypeName = fmt.Sprintf("%s_%s", req.ProviderTypeName, "thing")`: "thing",
	} {
		files := map[string]string{
			"p/thing.go":     frameworkResource(body),
			"names/names.go": "package names\nconst Thing = \"acme_thing\"",
		}
		surveyed := open(t, files).Provider("acme").WithTypeName("acme_thing")
		if len(surveyed) != 1 || StringValue(surveyed[0].Literal) != wantLiteral {
			t.Errorf("%s: the survey gave %+v, want the literal %q", body, surveyed, wantLiteral)
		}
		found, ok := open(t, files).Find(spec.Resource, "acme_thing")
		if !ok || where(found.Method("Create")) != "p/thing.go:4" {
			t.Errorf("%s: Find gave %+v", body, found)
		}
	}
}

func TestNamesThatAreWorkedOutAtRunTime(t *testing.T) {
	for body, wantFound := range map[string]bool{
		`resp.TypeName = helper(req, suffix)`:                        true,
		`name := "acme"; name += r.end; resp.TypeName = name`:        false,
		`resp.TypeName = r.name`:                                     false,
		`resp.TypeName = fmt.Sprintf("%s_%d", "acme", 1)`:            false,
		`resp.TypeName = fmt.Sprintf("%s_%s", "acme")`:               false,
		`resp.TypeName = loop }; const loop = loop + "x"; func f(){`: false,
	} {
		m := open(t, map[string]string{"p/thing.go": frameworkResource(body)})
		if p := m.Provider("acme"); len(p.Components) > 0 || !p.HasUnnamed {
			t.Errorf("%s: the survey gave %+v", body, p)
		}
		if _, found := m.Find(spec.Resource, "acme_thing"); found != wantFound {
			t.Errorf("%s: found is %v", body, found)
		}
	}
}

func TestKinds(t *testing.T) {
	metadata := func(goType, pkg, assignment string) string {
		const format = "func (%s) Metadata(_ C, req %[2]s.MetadataRequest, resp *%[2]s.MetadataResponse) { resp.%s }\n"
		return fmt.Sprintf(format, goType, pkg, assignment)
	}
	const named = `TypeName = req.ProviderTypeName + "_x"`
	code := "package p\nimport other \"example.com/other/resource\"\n" +
		metadata("p", "provider", `TypeName = "acme"`) +
		metadata("a", "datasource", "TypeName = req.ProviderTypeName") +
		metadata("b", "function", `Name = "slug"`) +
		metadata("c", "ephemeral", named) +
		metadata("d", "action", named) +
		metadata("e", "resource", named) + "func (e) ListResourceConfigSchema() {}\n" +
		metadata("f", "resource", named) + "func (f) ListResourceConfigSchema() {}\nfunc (f) Create() {}\n" +
		metadata("g", "other", named)

	var got []string
	for _, c := range open(t, map[string]string{"p.go": code}).Provider("").Components {
		got = append(got, fmt.Sprint(c.GoType, " ", c.Kind, " ", c.Name))
	}
	want := []string{
		"a data-source acme", "b function slug", "c ephemeral-resource acme_x", "d action acme_x",
		"e list-resource acme_x", "f resource acme_x", "f list-resource acme_x",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

const sdkProvider = `package p
import svc "example.com/p/service"
var dataSources = map[string]*schema.Resource{"acme_role": dataRole()}
func Provider() *schema.Provider {
	p := &schema.Provider{
		DataSourcesMap: map[string]*schema.Resource{"acme_roles": dataRole()},
		ResourcesMap: map[string]*schema.Resource{"acme_role": svc.Role(), "acme_inline": {Create: create}},
	}
	p.ResourcesMap["acme_late"] = svc.Role()
}
func dataRole() *schema.Resource { return &schema.Resource{ReadContext: read} }
func read() {}
func create() {}
`

const sdkService = `package service
func Role() *schema.Resource {
	return &schema.Resource{
		Timeouts: &schema.ResourceTimeout{Create: minutes(1)},
		CreateWithoutTimeout: create,
		Importer: &schema.ResourceImporter{},
	}
}
func create() {}
`

func TestSDKMethods(t *testing.T) {
	m := open(t, map[string]string{"p/p.go": sdkProvider, "service/role.go": sdkService})
	for _, tc := range []struct {
		kind                   spec.Kind
		typeName, method, want string
	}{
		{spec.Resource, "acme_role", "Create", "service/role.go:9"},
		{spec.Resource, "acme_role", "ImportState", "service/role.go:6"},
		{spec.Resource, "acme_role", "Update", "nowhere"},
		{spec.Resource, "acme_late", "Create", "service/role.go:9"},
		{spec.Resource, "acme_inline", "Create", "p/p.go:13"},
		{spec.DataSource, "acme_roles", "Read", "p/p.go:12"},
	} {
		c, ok := m.Find(tc.kind, tc.typeName)
		if !ok {
			t.Errorf("%s is not found", tc.typeName)
		} else if got := where(c.Method(tc.method)); got != tc.want {
			t.Errorf("%s's %s is at %s, want %s", tc.typeName, tc.method, got, tc.want)
		}
	}
}

func TestPrefix(t *testing.T) {
	const framework = `package p
func (p) Metadata(_ C, _ provider.MetadataRequest, resp *provider.MetadataResponse) { resp.TypeName = "acme" }`
	const twoPrefixes = `package p
var resources = map[string]*schema.Resource{"legacy_a": a(), "acme_b": b()}`
	for _, tc := range []struct{ code, name, want string }{
		{framework, "acme-beta", "acme"},
		{sdkProvider, "acme-beta", "acme"},
		{sdkProvider, "", "acme"},
		{twoPrefixes, "acme", "acme"},
		{"package p", "acme", "acme"},
		{"package p", "", ""},
	} {
		if got := open(t, map[string]string{"p.go": tc.code}).Provider(tc.name).Prefix; got != tc.want {
			t.Errorf("the prefix of %q is %q, want %q, in\n%s", tc.name, got, tc.want, tc.code)
		}
	}
}

func TestServedAddress(t *testing.T) {
	const header = `package main
import sdk "github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
const host = "example.com"
var late string
func init() { late = "acme/late" }
`
	for body, want := range map[string]string{
		`providerserver.Serve(ctx, New, providerserver.ServeOpts{Address: "acme/a"})`: "acme/a",
		`sdk.Serve(&sdk.ServeOpts{ProviderAddr: late})`:                               "acme/late",
		`opts.ProviderAddr = "acme/b"`:                                                "acme/b",
		`opts.Address = "acme/c"`:                                                     "acme/c",
		`name := host + "/acme/d"; tf6server.Serve(name, server)`:                     "example.com/acme/d",
		`sdk.Debug(ctx, "acme/e", opts)`:                                              "acme/e",
		`log.Debug("acme/no"); api(Options{Address: "acme/no"}); Serve("no", x)`:      "",
	} {
		m := open(t, map[string]string{"main.go": header + "func main() {" + body + "}"})
		var got string
		for _, address := range MainPackage(m.root, nil).Served() {
			got += address.Provider.ForDisplay()
		}
		if got != want {
			t.Errorf("%s serves %q, want %q", body, got, want)
		}
	}
}

func TestFieldsSeeThroughAliases(t *testing.T) {
	const models = `package p
import t "github.com/hashicorp/terraform-plugin-framework/types"
type model struct { Name t.String "tfsdk:\"name\""; Rules []*rule "tfsdk:\"rules\""; untagged int }
type rule struct { Tags map[string]t.String "tfsdk:\"tags\""; Next *rule }
type unused struct { Other t.Bool "tfsdk:\"other\"" }
func (r *thing) Read() { var state model }
`
	m := open(t, map[string]string{"p/thing.go": frameworkResource(`resp.TypeName = "a_b"`), "p/models.go": models})
	c, _ := m.Find(spec.Resource, "a_b")
	var got []string
	for _, f := range c.Fields() {
		got = append(got, strings.Join([]string{f.Struct, f.Name, f.Type, f.Attribute, where(f.Location)}, " "))
	}
	want := []string{
		"model Name types.String name p/models.go:3",
		"model Rules []*rule rules p/models.go:3",
		"rule Tags map[string]types.String tags p/models.go:4",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSyntaxErrorsHideNothingBeforeThem(t *testing.T) {
	code := frameworkResource(`resp.TypeName = "acme_thing"`) + strings.Repeat("var = )\n", 20) + "func (r *thing) Read("
	m := open(t, map[string]string{"p/thing.go": code, "p/empty.go": "", "p/typing.go": "pack"})
	c, ok := m.Find(spec.Resource, "acme_thing")
	if !ok || where(c.Method("Create")) != "p/thing.go:4" {
		t.Errorf("found %+v", c)
	}
}

func TestQuestionsParseOnlyThePackagesThatTheyNeed(t *testing.T) {
	files := map[string]string{
		"p/thing.go":      frameworkResource(`resp.TypeName = "acme_thing"`),
		"sdk/provider.go": sdkProvider,
		"service/role.go": sdkService,
	}
	for want, ask := range map[string]func(*Module){
		"":  func(m *Module) { m.TypeName(); m.Find(spec.Resource, "random_pet") },
		"p": func(m *Module) { m.Find(spec.Resource, "acme_thing") },
	} {
		m := open(t, files)
		ask(m)
		if parsed := strings.Join(slices.Sorted(maps.Keys(m.packages)), " "); parsed != want {
			t.Errorf("parsed %q, want %q", parsed, want)
		}
	}
}
