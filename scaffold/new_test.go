package scaffold

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

func TestNewAddresses(t *testing.T) {
	for _, tc := range []struct{ namespace, module, wantModule, wantAddress string }{
		{"", "", "terraform-provider-blog", "terraform.local/local/blog"},
		{"Acme", "", "github.com/Acme/terraform-provider-blog", "registry.terraform.io/acme/blog"},
		{"", "github.com/acme/p/v2", "github.com/acme/p/v2", "registry.terraform.io/acme/blog"},
		{"", "example.com/acme/p", "example.com/acme/p", "terraform.local/local/blog"},
		{"acme", "github.com/other/p", "github.com/other/p", "registry.terraform.io/acme/blog"},
	} {
		got := readFiles(t, newProvider(t, NewOptions{Name: "blog", Namespace: tc.namespace, Module: tc.module}))
		got.want(t, "go.mod", "module "+tc.wantModule+"\n")
		got.want(t, "main.go", `"`+tc.wantAddress+`"`, `"`+tc.wantModule+`/internal/provider"`)
		got.want(t, "testenv/main.tf", `"terraform.local/local/blog"`)
	}
}

func TestNewWritesCleanFilesForAwkwardNames(t *testing.T) {
	for _, name := range []string{"my-cloud-2", "a", "func", "for", "time", "client", "provider", "example", "null"} {
		got := readFiles(t, newProvider(t, NewOptions{Name: name}))
		got.want(t, "internal/provider/provider.go", `resp.TypeName = "`+name+`"`)
		got.want(t, "examples/resources/"+name+"_example/resource.tf", `"`+name+`_example"`)
		for path, content := range got {
			if strings.Contains(content, "[[") || strings.Contains(path+content, "NAME") {
				t.Errorf("%s: a placeholder is left in %s", name, path)
			}
			if filepath.Ext(path) != ".tf" {
				continue
			}
			if _, diags := hclsyntax.ParseConfig([]byte(content), path, hcl.InitialPos); diags.HasErrors() {
				t.Errorf("%s: %v", name, diags)
			}
			if string(hclwrite.Format([]byte(content))) != content {
				t.Errorf("%s: %s is not formatted", name, path)
			}
		}
	}
}

func TestNewRefusesBadOptions(t *testing.T) {
	for want, cases := range map[string][]NewOptions{
		"legal provider name":   {{}, {Name: "Blog"}, {Name: "my_cloud"}, {Name: "3d"}, {Name: "a--b"}, {Name: "a-"}, {Name: "../x"}, {Name: "café"}, {Name: "a\n"}},
		"at most 64":            {{Name: strings.Repeat("a", 65)}},
		"part after it: blog":   {{Name: "terraform-provider-blog"}},
		"reserves the provider": {{Name: "terraform"}, {Name: "terraform-x"}},
		"legal namespace":       {{Name: "a", Namespace: "a/b"}, {Name: "a", Namespace: `a"`}},
		"Go module path":        {{Name: "a", Module: "a b"}, {Name: "a", Module: `a"`}, {Name: "a", Module: "time"}, {Name: "a", Module: "x.com/a/v1"}},
	} {
		for _, opts := range cases {
			_, err := New(opts)
			wantRefusal(t, err, want)
		}
	}
}

func TestNewNeedsAnEmptyFolder(t *testing.T) {
	dir := files{".git/HEAD": "x"}.write(t, t.TempDir())
	plan, err := New(NewOptions{Name: "blog", Dir: dir})
	if err != nil {
		t.Fatal(err)
	}

	files{"main.go": "mine"}.write(t, dir)
	wantRefusal(t, plan.Apply(), "main.go already exists")
	_, err = New(NewOptions{Name: "blog", Dir: dir})
	wantRefusal(t, err, "not empty")
	_, err = New(NewOptions{Name: "blog", Dir: filepath.Join(dir, "main.go")})
	wantRefusal(t, err, "is a file")
	if got := readFiles(t, dir); len(got) != 2 || got["main.go"] != "mine" {
		t.Errorf("the folder changed: %v", got)
	}
}

func TestApplyUndoesAPartialWrite(t *testing.T) {
	before := files{"edited": "old", "dir/moved": "old", "file": "in the way"}
	plan := &Plan{root: before.write(t, t.TempDir()), changes: []change{
		{from: "edited", to: "edited", before: []byte("old"), after: []byte("new"), mode: 0o644},
		{from: "dir/moved", to: "other/moved", before: []byte("old"), after: []byte("new"), mode: 0o644},
	}}
	plan.create("deep/er/new", nil)
	plan.create("file/below", nil)

	if err := plan.Apply(); err == nil {
		t.Fatal("wrote below a file")
	}
	entries, _ := os.ReadDir(plan.root)
	if got := readFiles(t, plan.root); !maps.Equal(got, before) || len(entries) != 3 {
		t.Errorf("left %v in %v", got, entries)
	}
}

func TestReleaseWorkflow(t *testing.T) {
	root := t.TempDir()
	plan, err := ReleaseWorkflow(root)
	if err != nil {
		t.Fatal(err)
	}
	if err := plan.Apply(); err != nil {
		t.Fatal(err)
	}
	readFiles(t, root).want(t, ".github/workflows/release.yml", "args: release", "${{ secrets.GPG_PRIVATE_KEY }}")
	_, err = ReleaseWorkflow(root)
	wantRefusal(t, err, "already exists")
}

func TestWorkflowsPassActionlint(t *testing.T) {
	run(t, newProvider(t, NewOptions{Name: "blog"}), "actionlint", ".github/workflows/test.yml", ".github/workflows/release.yml")
}

func TestNewProviderIsTidyAndPassesVet(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a provider")
	}
	dir := newProvider(t, NewOptions{Name: "my-cloud"})
	run(t, dir, "go", "vet", "./...")
	run(t, dir, "go", "mod", "tidy", "-diff")
}
