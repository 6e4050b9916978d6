package pulumi

import (
	"cmp"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

func TestPrograms(t *testing.T) {
	first := &resource{name: "if", token: "my-blog:index/post:Post", inputs: []input{
		{name: "from", kind: property{Type: "string"}, value: cty.StringVal("a \"b\"\n`c`")},
		{
			name:  "viewCounts",
			kind:  property{Items: &property{Type: "number"}},
			value: cty.ListVal([]cty.Value{cty.NumberIntVal(1)}),
		},
		{
			name:  "flags",
			kind:  property{AdditionalProperties: &property{Type: "boolean"}},
			value: cty.MapVal(map[string]cty.Value{"x": cty.True}),
		},
	}}
	reference := input{name: "parentUrl", from: &output{source: first, name: "httpUrl"}}
	second := &resource{name: "b", token: first.token, inputs: []input{reference}}
	p := &program{pkg: &packageSchema{Name: "my-blog"}, resources: []*resource{first, second}}
	p.pkg.Language.Go.ImportBasePath = "example.com/sdk"
	for language, want := range map[Language][]string{
		Python: {
			"__main__.py", "import pulumi_my_blog as provider", `from_="a \"b\"\n` + "`c`\",",
			"view_counts=[1],", `flags={"x": True},`, "parent_url=if_post.http_url,",
		},
		TypeScript: {
			"index.ts", `"@pulumi/my-blog"`, `const ifPost = new provider.Post("if", {`,
			`flags: {"x":true},`, "parentUrl: ifPost.httpUrl,",
		},
		Go: {
			"main.go", `provider "example.com/sdk"`, "pulumi.Float64Array{pulumi.Float64(1)}",
			`pulumi.BoolMap{"x": pulumi.Bool(true)}`, "ParentUrl: ifPost.HttpUrl,",
		},
	} {
		p.language = language
		files, err := p.files()
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range want[1:] {
			if !strings.Contains(string(files[want[0]]), text) {
				t.Errorf("%s lacks %s:\n%s", want[0], text, files[want[0]])
			}
		}
	}
}

func TestPythonNames(t *testing.T) {
	for name, want := range map[string]string{
		"useXForwardedFor": "use_x_forwarded_for",
		"aBCd":             "a_b_cd",
		"allowedIPs":       "allowed_ips",
		"ipv6Cidr":         "ipv6_cidr",
		"exec":             "exec_",
		"print":            "print_",
		"resourceName":     "resource_name_",
		"opts":             "opts_",
	} {
		if got := pythonArgument(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestTheOutputThatHoldsTheID(t *testing.T) {
	type attributes = map[string]*tfjson.SchemaAttribute
	computed, optional := &tfjson.SchemaAttribute{Computed: true}, &tfjson.SchemaAttribute{Optional: true}
	text, number := property{Type: "string"}, property{Type: "number"}
	for _, c := range []struct {
		about      string
		attributes attributes
		bridged    properties
		want       string
	}{
		{"text", attributes{"id": computed}, nil, "id"},
		{"SDKv2's, which is an input too", attributes{"id": computed}, properties{"dnsZoneId": text}, "id"},
		{"a number", attributes{"id": computed}, properties{"dnsZoneId": number}, "dnsZoneId"},
		{"optional text", attributes{"id": optional}, properties{"dnsZoneId": text}, "dnsZoneId"},
		{
			"the usual name is taken",
			attributes{"id": computed, "dns_zone_id": optional},
			properties{"dnsZoneId": number, "myNetDnsZoneId": number},
			"myNetDnsZoneId",
		},
		{"there is none", attributes{"dns_zone_id": computed}, properties{"dnsZoneId": text}, ""},
	} {
		pkg := packageSchema{Name: "my-net", Resources: map[string]bridgedResource{"": {Properties: c.bridged}}}
		r := &resource{address: "net_dns_zone.a", described: &tfjson.SchemaBlock{Attributes: c.attributes}}
		if got := cmp.Or(pkg.output(r, "id"), &output{}).name; got != c.want {
			t.Errorf("%s: got %q, want %q", c.about, got, c.want)
		}
	}
}

func TestBackendURL(t *testing.T) {
	for dir, want := range map[string]string{"/a b/c#": "file:///a%20b/c%23", "C:/a b": "file://C:/a%20b"} {
		if got := backendURL(dir); got != want {
			t.Errorf("%s: got %s, want %s", dir, got, want)
		}
	}
}
