package pulumi

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

// The hosts of these languages cannot be built in CI, so their programs are held to their text.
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
	reference := input{name: "parentUrl", source: first, output: "httpUrl"}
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
		files, err := p.files(language)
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
