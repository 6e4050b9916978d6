package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func addEveryKind(t *testing.T, root string) {
	t.Helper()
	for _, added := range []struct {
		kind       Kind
		name       string
		attributes []string
	}{
		{Resource, "server", []string{
			"name:string:required", "size:int", "ratio:number", "on:bool", "tags:map", "ports:list(int)",
			"ip:string:computed", "key:string:sensitive", "zone:string:force-new:default=a", "token:string:once",
			"pin:int:computed:sensitive", "disk:object", "disk.size:int:optional:computed",
		}},
		{Resource, "type", []string{"id:string:computed"}},
		{DataSource, "server", []string{"name:string:computed", "tags:map:computed"}},
		{DataSource, "zones", []string{"region:string:required", "names:set:computed"}},
		{Function, "slug", []string{"func:list(bool)", "n:int:optional"}},
		{EphemeralResource, "token", nil},
		{ListResource, "server", []string{"prefix:string"}},
		{Action, "reboot", nil},
	} {
		applier(t)(Add(root, AddOptions{Kind: added.kind, Name: added.name, Attributes: added.attributes}))
	}
}

// foreignProvider has neither the file client nor test helpers that Add knows.
func foreignProvider(t *testing.T) string {
	t.Helper()
	root := newProvider(t, NewOptions{Name: "my-cloud"})
	for path, content := range readFiles(t, root) {
		files{path: strings.ReplaceAll(content, "clientFrom", "apiFrom")}.write(t, root)
		if strings.HasSuffix(path, "_test.go") {
			if err := os.Remove(filepath.Join(root, path)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return root
}

func TestAddRegistersEveryKind(t *testing.T) {
	root := newProvider(t, NewOptions{Name: "blog"})
	addEveryKind(t, root)
	got := readFiles(t, root)
	got.want(t, "internal/provider/provider.go",
		"NewServerResource,\n", "NewZonesDataSource,\n", "NewSlugFunction,\n", "NewTokenEphemeralResource,\n",
		"NewServerListResource,\n", "NewRebootAction,\n", "resp.ActionData = c\n")
	got.want(t, "internal/provider/server_resource.go",
		"types.List    `tfsdk:\"ports\"`", `"ports": schema.ListAttribute{`, "Sensitive: ")
	got.want(t, "testenv/main.tf", `resource "blog_server" "first" {`)
	got.want(t, "examples/resources/blog_type/resource.tf", `resource "blog_type" "example" {}`)
	got.want(t, "examples/list-resources/blog_server/list-resource.tfquery.hcl", "provider = blog")
	got.wantFormatted(t)
}

func TestAddElsewhereMarksTheAPICalls(t *testing.T) {
	root := foreignProvider(t)
	workspace := readFiles(t, root)["testenv/main.tf"]
	addEveryKind(t, root)

	got := readFiles(t, root)
	for _, name := range []string{
		"server_resource", "zones_data_source", "token_ephemeral_resource", "server_list_resource", "reboot_action",
	} {
		got.want(t, "internal/provider/"+name+".go", "// TODO", `AddError("Not implemented"`,
			"client *client.Client\n", "req.ProviderData.(*client.Client)")
	}
	if got["testenv/main.tf"] != workspace {
		t.Error("a resource that cannot be applied yet was put in testenv")
	}
	if !testing.Short() {
		run(t, root, "go", "vet", "./...")
		run(t, root, "go", "test", "./internal/provider")
	}
}

func TestAddRegistersInListsOfAnyShape(t *testing.T) {
	const list = "return []func() resource.Resource{\n\t\tNewExampleResource,\n\t}"
	for shape, want := range map[string]string{
		"return nil":                          "{\n\t\tNewPostResource,\n\t}",
		"return []func() resource.Resource{}": "{\n\t\tNewPostResource,\n\t}",
		"return []func() resource.Resource{NewExampleResource}":           "{NewExampleResource, NewPostResource}",
		"return []func() resource.Resource{\nNewExampleResource, // a\n}": "// a\n\t\tNewPostResource,\n",
		"return registry.All()":                  "append(registry.All(), NewPostResource)",
		"return append(all, NewExampleResource)": "append(all, NewExampleResource, NewPostResource)",
		"return append(all, more...)":            "append(append(all, more...), NewPostResource)",
	} {
		const path = "internal/provider/provider.go"
		root := newProvider(t, NewOptions{Name: "blog"})
		source := strings.Replace(readFiles(t, root)[path], list, shape, 1)
		files{path: strings.ReplaceAll(source, "\n", "\r\n")}.write(t, root)
		applier(t)(Add(root, AddOptions{Kind: Resource, Name: "blog_post"}))
		readFiles(t, root).want(t, path, strings.ReplaceAll(want, "\n", "\r\n"))
	}
}

func TestAddFollowsTheCodeWhereItsTypesHaveAnotherPrefix(t *testing.T) {
	root := files{"tfdev.yaml": "name: blog-beta\n"}.write(t, newProvider(t, NewOptions{Name: "blog"}))
	applier(t)(Add(root, AddOptions{Kind: Resource, Name: "post"}))
	readFiles(t, root).want(t, "examples/resources/blog_post/resource.tf", `resource "blog_post"`)
}

func TestAddWritesToTheWorkspace(t *testing.T) {
	const block = `resource "blog_post" "first"`
	for name, tc := range map[string]struct{ settings, option, config, want string }{
		"of the settings": {"workspace: dev/one\n", "", "dev/one/main.tf", "dev/one/main.tf"},
		"of the option":   {"workspace: testenv\n", "dev", "dev/main.tf", "dev/main.tf"},
		"with no main.tf": {"workspace: dev\n", "", "dev/versions.tf", "dev/blog_post.tf"},
		"outside":         {"workspace: ../dev\n", "", "../dev/main.tf", ""},
	} {
		t.Run(name, func(t *testing.T) {
			root := newProvider(t, NewOptions{Name: "blog"})
			before := readFiles(t, root)["testenv/main.tf"]
			files{"tfdev.yaml": tc.settings, tc.config: before}.write(t, root)
			plan := applier(t)(Add(root, AddOptions{Kind: Resource, Name: "post", Workspace: tc.option}))

			got := readFiles(t, root)
			if got["testenv/main.tf"] != before {
				t.Error("testenv, which is not the workspace, was changed")
			}
			if tc.want == "" {
				files{"warnings": strings.Join(plan.Warnings(), "")}.want(t, "warnings", "outside the provider's folder")
				return
			}
			got.want(t, tc.want, block)
		})
	}
}

func TestAddRefusals(t *testing.T) {
	fresh := files{
		"internal/provider/mine.go":          "package provider\n\ntype postObject int\n",
		"internal/provider/page_resource.go": "package provider\n",
	}.write(t, newProvider(t, NewOptions{Name: "blog"}))
	old, _ := fixture(t, "time")
	sdk, _ := fixture(t, "sdk")
	oldRoot := old.write(t, t.TempDir())
	protocol5 := newProvider(t, NewOptions{Name: "blog"})
	main := strings.Replace(readFiles(t, protocol5)["main.go"], "Debug: ", "ProtocolVersion: 5, Debug: ", 1)
	files{"main.go": main}.write(t, protocol5)
	resourceWith := func(attributes string) AddOptions {
		return AddOptions{Kind: Resource, Name: "x", Attributes: strings.Fields(attributes)}
	}

	for _, tc := range []struct {
		root string
		opts AddOptions
		want string
	}{
		{fresh, AddOptions{Kind: "thing", Name: "x"}, "not a kind"},
		{fresh, AddOptions{Kind: Resource, Name: "My-Thing"}, "legal resource name"},
		{fresh, AddOptions{Kind: Resource, Name: "blog_example"}, "already has the resource blog_example"},
		{fresh, AddOptions{Kind: Resource, Name: "post"}, "mine.go already declares postObject"},
		{fresh, AddOptions{Kind: Resource, Name: "page"}, "page_resource.go already exists"},
		{fresh, AddOptions{Kind: ListResource, Name: "x"}, "add the resource x first"},
		{fresh, resourceWith("a:text"), "unknown type"},
		{fresh, resourceWith("id:int"), "computed string called id"},
		{fresh, resourceWith("a:object a.b:int:force-new"), "a.b: force-new"},
		{fresh, resourceWith("a:object a.b:string:once"), "a.b: Read could not keep"},
		{fresh, resourceWith("a:set(object) a.b:int:default=1"), "a.b: the framework cannot tell"},
		{fresh, resourceWith("a:object:optional:computed a.b:int"), "a: an object that is"},
		{protocol5, resourceWith("a:object a.b:int"), "serves protocol 5"},
		{oldRoot, AddOptions{Kind: DataSource, Name: "x"}, "does not return its list in one place"},
		{oldRoot, AddOptions{Kind: Action, Name: "x"}, "needs terraform-plugin-framework v1.16.0"},
		{sdk.write(t, t.TempDir()), AddOptions{Kind: Resource, Name: "x"}, "SDKv2"},
	} {
		_, err := Add(tc.root, tc.opts)
		wantRefusal(t, err, tc.want)
	}
}
