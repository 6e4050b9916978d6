package scaffold

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRenameProviderChangesOnlyWhatMeansIt(t *testing.T) {
	for name, newName := range map[string]string{"time": "my-clock", "sdk": "dove"} {
		t.Run(name, func(t *testing.T) {
			before, after := fixture(t, name)
			root := before.write(t, t.TempDir())
			applier(t)(RenameProvider(t.Context(), root, newName))
			wantFiles(t, readFiles(t, root), after)
		})
	}
}

func TestRenameKeepsLineEndingsAndByteOrderMarks(t *testing.T) {
	before, after := fixture(t, "time")
	for _, side := range []files{before, after} {
		for path, content := range side {
			side[path] = "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")
		}
	}
	root := before.write(t, filepath.Join(t.TempDir(), "mes données"))
	applier(t)(RenameProvider(t.Context(), root, "my-clock"))
	wantFiles(t, readFiles(t, root), after)
}

func TestRenameListsDoubtsAndWritesNothingBeforeApply(t *testing.T) {
	before, _ := fixture(t, "time")
	root := before.write(t, t.TempDir())
	plan, err := RenameProvider(t.Context(), root, "my-clock")
	if err != nil {
		t.Fatal(err)
	}
	got := files{"diff": plan.Diff(), "doubts": fmt.Sprint(plan.Doubts()), "warnings": fmt.Sprint(plan.Warnings())}
	got.want(t, "diff",
		"+\tresp.TypeName = \"my-clock\"\n", "rename to examples/resources/my-clock_offset/import.sh\n")
	got.want(t, "doubts", "{internal/provider/provider.go 19 ", `Getenv("TIME_NOW")`, "{testenv/.env 1 ")
	got.want(t, "warnings", "git remote keep their names")
	if strings.Contains(got["doubts"], "secret") {
		t.Errorf("a value from .env is shown: %s", got["doubts"])
	}
	wantFiles(t, readFiles(t, root), before)
}

func TestRenamedProviderEqualsANewOne(t *testing.T) {
	names := strings.Fields("blog my-cloud local time http example provider client null data test new a resource blog")
	for _, namespace := range []string{"", "acme"} {
		root := newProvider(t, NewOptions{Name: names[0], Namespace: namespace})
		for _, name := range names[1:] {
			applier(t)(RenameProvider(t.Context(), root, name))
			wantFiles(t, readFiles(t, root), readFiles(t, newProvider(t, NewOptions{Name: name, Namespace: namespace})))
			if t.Failed() {
				t.Fatalf("after the rename to %s", name)
			}
		}
	}
}

// randomName ends in q, as no everyday or reserved word does. On the way back from one of those, identifiers would be
// listed as doubts instead of renamed.
func randomName(random *rand.Rand, separator string) string {
	var parts []string
	for i := range 1 + random.IntN(3) {
		alphabet := "abcdefghijklmnopqrstuvwxyz0123456789"
		word := []byte{alphabet[random.IntN(26+10*min(i, 1))]}
		for range 2 + random.IntN(6) {
			word = append(word, alphabet[random.IntN(len(alphabet))])
		}
		parts = append(parts, string(word))
	}
	return strings.Join(parts, separator) + "q"
}

func TestRenameThereAndBackGivesTheSameTree(t *testing.T) {
	grown := newProvider(t, NewOptions{Name: "blog", Namespace: "acme"})
	addEveryKind(t, grown)
	sdk, _ := fixture(t, "sdk")
	apply := applier(t)

	seed := rand.Uint64()
	random := rand.New(rand.NewPCG(seed, 0))
	for _, tc := range []struct{ root, provider, resource string }{
		{grown, "blog", "server"},
		{sdk.write(t, t.TempDir()), "pigeon", "role"},
	} {
		original := readFiles(t, tc.root)
		for range 10 {
			provider, resource := randomName(random, "-"), randomName(random, "_")
			apply(RenameProvider(t.Context(), tc.root, provider))
			apply(RenameResource(t.Context(), tc.root, tc.resource, resource))
			if maps.Equal(readFiles(t, tc.root), original) {
				t.Fatal("the renames changed nothing")
			}
			apply(RenameResource(t.Context(), tc.root, provider+"_"+resource, provider+"_"+tc.resource))
			apply(RenameProvider(t.Context(), tc.root, tc.provider))
			wantFiles(t, readFiles(t, tc.root), original)
			if t.Failed() {
				t.Fatalf("seed %d: by way of %s_%s", seed, provider, resource)
			}
		}
	}
}

func TestRenameProviderMovesFilesNamedAfterIt(t *testing.T) {
	const note = "package provider\n\n// Part of the Terraform provider %s.\n"
	root := newProvider(t, NewOptions{Name: "blog"})
	files{"internal/provider/retry_blog.go": fmt.Sprintf(note, "blog")}.write(t, root)
	applier(t)(RenameProvider(t.Context(), root, "my-shop"))
	readFiles(t, root).want(t, "internal/provider/retry_my_shop.go", fmt.Sprintf(note, "my-shop"))
}

func TestRenameProviderLeavesATypeOfItsOwnName(t *testing.T) {
	root := newProvider(t, NewOptions{Name: "blog"})
	applier(t)(Add(root, AddOptions{Kind: Resource, Name: "post"}))
	original := readFiles(t, root)
	applier(t)(RenameProvider(t.Context(), root, "post"))
	applier(t)(RenameProvider(t.Context(), root, "blog"))
	wantFiles(t, readFiles(t, root), original)
}

func TestRenameResourceLeavesSimilarNames(t *testing.T) {
	before, _ := fixture(t, "sdk")
	root := before.write(t, t.TempDir())
	applier(t)(RenameResource(t.Context(), root, "role", "pigeon_user"))

	got := readFiles(t, root)
	got.want(t, "pigeon/provider.go",
		`"pigeon_user":       resourcePigeonUser()`,
		`"pigeon_grant_role": resourcePigeonGrantRole()`,
		`"pigeon_roles": dataSourcePigeonRoles()`)
	got.want(t, "pigeon/resource_pigeon_user.go", "func checkGrantRole(")
	got.want(t, "pigeon/resource_pigeon_user_test.go", "testAccCheckPigeonUser", `== "pigeon_user"`)
	got.want(t, "examples/main.tf", `resource "pigeon_user" "a"`, "role = pigeon_user.a.id", `"pigeon_grant_role"`)
	got.want(t, "website/docs/r/user.html.markdown", `# pigeon\_user`)
	got.want(t, "website/docs/r/pigeon_grant_role.html.markdown", `# pigeon\_grant\_role`, "(../r/user.html)")
}

func TestRenameResourceKeepsFilesInEveryBuild(t *testing.T) {
	for name, function := range map[string]string{"linux": "PigeonLinux()", "smoke_test": "PigeonSmokeTest()"} {
		before, _ := fixture(t, "sdk")
		root := before.write(t, t.TempDir())
		applier(t)(RenameResource(t.Context(), root, "role", name))
		readFiles(t, root).want(t, "pigeon/resource_pigeon_role.go", function)
	}
}

func TestRenameResourceWarnsOfAReleasedType(t *testing.T) {
	root := newProvider(t, NewOptions{Name: "blog"})
	commitAndTag(t, root, "v1.2.0")
	applier(t)(Add(root, AddOptions{Kind: Resource, Name: "draft"}))

	released := applier(t)(RenameResource(t.Context(), root, "example", "post"))
	files{"warnings": fmt.Sprint(released.Warnings())}.want(t, "warnings",
		"released in v1.2.0", "from = blog_example.NAME, to = blog_post.NAME", "data source blog_example")

	unreleased := applier(t)(RenameResource(t.Context(), root, "draft", "note"))
	if len(unreleased.Warnings()) > 0 {
		t.Errorf("an unreleased type gave %q", unreleased.Warnings())
	}
}

func TestRenameLeavesStateWhereItIs(t *testing.T) {
	const dir = "examples/resources/blog_example"
	root := files{dir + "/terraform.tfstate": `"blog_example"`}.write(t, newProvider(t, NewOptions{Name: "blog"}))
	plan := applier(t)(RenameProvider(t.Context(), root, "shop"))

	got := readFiles(t, root)
	got.want(t, dir+"/terraform.tfstate", `"blog_example"`)
	got.want(t, dir+"/resource.tf", `"shop_example"`)
	if !slices.ContainsFunc(plan.Doubts(), func(d Doubt) bool { return d.Path == dir }) {
		t.Errorf("the folder is not among %v", plan.Doubts())
	}
}

func TestRenameRefusals(t *testing.T) {
	root := newProvider(t, NewOptions{Name: "blog"})
	applier(t)(Add(root, AddOptions{Kind: Resource, Name: "post"}))
	files{"docs/resources/page.md": "mine"}.write(t, root)
	ctx := t.Context()
	refused := func(_ *Plan, err error) error { return err }

	wantRefusal(t, refused(RenameProvider(ctx, root, "blog")), "already called")
	wantRefusal(t, refused(RenameProvider(ctx, root, "Blog_2")), "legal provider name")
	wantRefusal(t, refused(RenameProvider(ctx, t.TempDir(), "shop")), "no go.mod")
	wantRefusal(t, refused(RenameResource(ctx, root, "exampel", "x")), "its types are blog_example, blog_post")
	wantRefusal(t, refused(RenameResource(ctx, root, "example", "post")), "already has a type blog_post")
	wantRefusal(t, refused(RenameResource(ctx, root, "example", "a-b")), "legal resource name")
	wantRefusal(t, refused(RenameResource(ctx, root, "example", "page")), "docs/resources/page.md already exists")

	plan, err := RenameProvider(ctx, root, "shop")
	if err != nil {
		t.Fatal(err)
	}
	files{"main.go": "package main\n\nfunc main( {"}.write(t, root)
	before := readFiles(t, root)
	wantRefusal(t, plan.Apply(), "main.go changed")
	wantRefusal(t, refused(RenameProvider(ctx, root, "shop")), "main.go:3")
	wantFiles(t, readFiles(t, root), before)
}

func TestRenameLeavesWhatOnlyLooksLikeTheProviders(t *testing.T) {
	const (
		api     = "package client\n\nconst path = \"/api/resources/example\"\n"
		compose = "image: acme/blog:1.2\n"
		links   = "[ours](../resources/%s) and " +
			"[theirs](https://example.com/providers/acme/shop/latest/docs/resources/example)\n"
	)
	root := files{
		"internal/client/path.go": api, "compose.yaml": compose, "docs/guides/links.md": fmt.Sprintf(links, "example"),
		"testenv/other.tf": "resource \"random_pet\" \"a\" {}\n",
	}.write(t, newProvider(t, NewOptions{Name: "blog", Namespace: "acme"}))
	if _, err := RenameProvider(t.Context(), root, "random"); err == nil {
		t.Error("the provider took the name of another that the workspace uses")
	}
	applier(t)(RenameResource(t.Context(), root, "example", "post"))
	applier(t)(RenameProvider(t.Context(), root, "diary"))
	after := readFiles(t, root)
	after.want(t, "internal/client/path.go", api)
	after.want(t, "compose.yaml", compose)
	after.want(t, "docs/guides/links.md", fmt.Sprintf(links, "post"))
}

func TestRenameLeavesProtectInEverySettingsFile(t *testing.T) {
	const settings = "name: %s\nprotect:\n  - blog_example\ncheck:\n  resources:\n    - match: %s\n"
	for _, path := range []string{"tfdev.yaml", "tfdev.yml", "testenv/tfdev.yaml", "scenarios/one/TFDEV.yml"} {
		t.Run(path, func(t *testing.T) {
			root := newProvider(t, NewOptions{Name: "blog"})
			files{path: fmt.Sprintf(settings, "blog", "blog_example")}.write(t, root)

			applier(t)(RenameProvider(t.Context(), root, "shop"))
			readFiles(t, root).want(t, path, fmt.Sprintf(settings, "shop", "shop_example"))

			applier(t)(RenameProvider(t.Context(), root, "blog"))
			applier(t)(RenameResource(t.Context(), root, "example", "pool"))
			readFiles(t, root).want(t, path, fmt.Sprintf(settings, "blog", "blog_pool"))
		})
	}
}

func TestRenameLeavesProtectWhereverItIsWritten(t *testing.T) {
	const (
		anchored = "check:\n  resources:\n    - match: &db blog_example\nprotect: [*db]\n"
		merged   = "<<: {Protect: [blog_example]}\n"
		linked   = "protect: [blog_example]\n"
	)
	unchanged := files{"tfdev.yaml": anchored, "merged/tfdev.yaml": merged}
	root := newProvider(t, NewOptions{Name: "blog"})
	// Windows may not let this user make links.
	if os.Symlink("../shared.yaml", filepath.Join(root, "testenv", "tfdev.yaml")) == nil {
		unchanged["shared.yaml"] = linked
	}
	unchanged.write(t, root)

	applier(t)(RenameResource(t.Context(), root, "example", "pool"))
	got := readFiles(t, root)
	for path, content := range unchanged {
		got.want(t, path, content)
	}
}

func TestRenameReadsRequiredProvidersInEitherSyntax(t *testing.T) {
	theirs := files{
		"other/versions.tf.json": `{"terraform": {"required_providers": {"blog": {"source": "someone/blog"}}}}`,
		"other/main.tf":          "resource \"blog_example\" \"a\" {}\n",
	}
	root := theirs.write(t, newProvider(t, NewOptions{Name: "blog"}))
	applier(t)(RenameProvider(t.Context(), root, "shop"))
	got := readFiles(t, root)
	for path, content := range theirs {
		got.want(t, path, content)
	}
}

func TestRenameFollowsNamesThatAreBuiltFromParts(t *testing.T) {
	const main, resource = "main.go", "internal/provider/example_resource.go"
	root := newProvider(t, NewOptions{Name: "blog", Namespace: "acme"})
	before := readFiles(t, root)
	files{
		main: strings.Replace(before[main], `.io/acme/blog"`, `.io/acme" + "/blog"`, 1),
		resource: strings.Replace(before[resource],
			`req.ProviderTypeName + "_example"`, `fmt.Sprintf("%s_example", req.ProviderTypeName)`, 1),
	}.write(t, root)

	applier(t)(RenameProvider(t.Context(), root, "shop"))
	applier(t)(RenameResource(t.Context(), root, "example", "post"))
	got := readFiles(t, root)
	got.want(t, main, `.io/acme" + "/shop"`)
	got.want(t, "internal/provider/post_resource.go", `fmt.Sprintf("%s_post", req.ProviderTypeName)`)
}
