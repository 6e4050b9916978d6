package scaffold

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// sides gives a text in which «old→new» marks what a rename changes, before and after it.
func sides(marked string) (before, after string) {
	return marker.ReplaceAllString(marked, "$1"), marker.ReplaceAllString(marked, "$2")
}

func TestRenameMovesTestDataWithItsPaths(t *testing.T) {
	before, after := sides(`package provider

func Test«Example→Post»Body(t *testing.T) {
	read("testdata/Test«Example→Post»Body/body.txt", "testdata/TestAcc«Example→Post».golden")
	read(filepath.Join("testdata", "Test«Example→Post»Body", "body.txt"))
}

func TestAcc«Example→Post»(t *testing.T) {
	use(` + "`" + `
resource "blog_«example→post»" "a" {
  a = file("${path.module}/testdata/TestAcc«Example→Post»/body.txt")
  b = file("testdata/blog_«example→post»/body.txt")
  c = "/api/blog_example/1"
}` + "`" + `)
}
`)
	const dir = "internal/provider/"
	data := []string{
		"Test«Example→Post»Body/body.txt", "TestAcc«Example→Post»/body.txt", "TestAcc«Example→Post».golden",
		"blog_«example→post»/body.txt",
	}
	root := files{dir + "example_resource_test.go": before}.write(t, newProvider(t, NewOptions{Name: "blog"}))
	for _, marked := range data {
		old, _ := sides(marked)
		files{dir + "testdata/" + old: "data"}.write(t, root)
	}
	applier(t)(RenameResource(t.Context(), root, "example", "post"))

	got := readFiles(t, root)
	got.want(t, dir+"post_resource_test.go", after)
	for _, marked := range data {
		_, moved := sides(marked)
		got.want(t, dir+"testdata/"+moved, "data")
	}
}

func TestRenameLeavesStepsThatRunAReleasedVersion(t *testing.T) {
	const path = "internal/provider/upgrade_test.go"
	const marked = `package provider

func TestUpgrade(t *testing.T) {
	local := "blog_example.local"
	run([]resource.TestStep{
		{
			ExternalProviders: map[string]resource.ExternalProvider{"blog": {Source: "acme/blog"}},
			Config:            "resource \"blog_example\" \"a\" {}",
			Check:             check(local),
		},
		{ExternalProviders: released(), Config: oldConfig()},
		{ExternalProviders: released(), Config: shared},
		{Config: shared},
		{ExternalProviders: others, Check: check("«blog_example→NEW».d")},
	})
}

func released() map[string]resource.ExternalProvider {
	return map[string]resource.ExternalProvider{"blog": {Source: "acme/blog", VersionConstraint: "1.0.0"}}
}

func oldConfig() string { return "resource \"blog_example\" \"b\" {}" }

const shared = "resource \"«blog_example→NEW»\" \"c\" {}"

var others = map[string]resource.ExternalProvider{"time": {Source: "hashicorp/time"}}
`
	for newType, rename := range map[string]func(root string) (*Plan, error){
		"blog_post":    func(root string) (*Plan, error) { return RenameResource(t.Context(), root, "example", "post") },
		"shop_example": func(root string) (*Plan, error) { return RenameProvider(t.Context(), root, "shop") },
	} {
		before, after := sides(strings.ReplaceAll(marked, "NEW", newType))
		root := files{path: before}.write(t, newProvider(t, NewOptions{Name: "blog", Namespace: "acme"}))
		plan := applier(t)(rename(root))
		readFiles(t, root).want(t, path, after)
		files{"doubts": fmt.Sprint(plan.Doubts())}.want(t, "doubts",
			path+" 4 ", path+" 8 ", path+" 22 ", path+" 12 runs a released version")
	}
}

func TestRenameFollowsRegistryLinksButNotToAReleasedVersion(t *testing.T) {
	before, after := sides(`https://registry.terraform.io/providers/acme/«blog→shop»/latest/docs/resources/«example→post»
https://search.opentofu.org/provider/acme/«blog→shop»/latest
https://registry.terraform.io/providers/acme/blog/1.2.0/docs/resources/example
https://github.com/acme/terraform-provider-blog/blob/v1.2.0/docs/resources/example.md
https://example.com/acme/blog
`)
	root := files{"README.md": before}.write(t, newProvider(t, NewOptions{Name: "blog", Namespace: "acme"}))
	applier(t)(RenameResource(t.Context(), root, "example", "post"))
	applier(t)(RenameProvider(t.Context(), root, "shop"))
	readFiles(t, root).want(t, "README.md", after)
}

func TestRenameAdviceFitsTheReleasedType(t *testing.T) {
	const withoutImport = "internal/provider/key_resource.go"
	framework := newProvider(t, NewOptions{Name: "blog"})
	for _, name := range []string{"key", "token"} {
		applier(t)(Add(framework, AddOptions{Kind: Resource, Name: name, Attributes: []string{"pem:string:once"}}))
	}
	key := strings.Replace(readFiles(t, framework)[withoutImport], ") ImportState(", ") unused(", 1)
	commitAndTag(t, files{withoutImport: key}.write(t, framework), "v1.0.0")
	sdkFiles, _ := fixture(t, "sdk")
	sdk := sdkFiles.write(t, t.TempDir())
	commitAndTag(t, sdk, "v1.0.0")

	for _, tc := range []struct{ root, name, want, notWanted string }{
		{framework, "token", "MoveState.*terraform import.*may include pem", "no import"},
		{framework, "key", "MoveState.*finds no import", "state rm|%!"},
		{sdk, "role", "keep pigeon_role in ResourcesMap", "MoveState"},
	} {
		plan, err := RenameResource(t.Context(), tc.root, tc.name, "renamed")
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(plan.Warnings())
		if !regexp.MustCompile(tc.want).MatchString(got) || regexp.MustCompile(tc.notWanted).MatchString(got) {
			t.Errorf("%s gave %s", tc.name, got)
		}
	}

	plan := applier(t)(RenameProvider(t.Context(), framework, "shop"))
	files{"warnings": fmt.Sprint(plan.Warnings())}.want(t, "warnings", "keeps their objects: blog_key.")
}
