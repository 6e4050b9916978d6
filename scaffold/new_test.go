package scaffold

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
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
		}
		got.wantFormatted(t)
	}
}

func TestNewRefusesBadOptions(t *testing.T) {
	for want, cases := range map[string][]NewOptions{
		"legal provider name": {
			{}, {Name: "Blog"}, {Name: "my_cloud"}, {Name: "3d"}, {Name: "a--b"}, {Name: "a-"}, {Name: "../x"},
			{Name: "café"}, {Name: "a\n"},
		},
		"at most 64":            {{Name: strings.Repeat("a", 65)}},
		"part after it: blog":   {{Name: "terraform-provider-blog"}},
		"reserves the provider": {{Name: "terraform"}, {Name: "terraform-x"}},
		"legal namespace":       {{Name: "a", Namespace: "a/b"}, {Name: "a", Namespace: `a"`}},
		"Go module path": {
			{Name: "a", Module: "a b"}, {Name: "a", Module: `a"`}, {Name: "a", Module: "time"},
			{Name: "a", Module: "x.com/a/v1"},
		},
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

func TestTheLicenceIsVerbatim(t *testing.T) {
	own, err := os.ReadFile("../LICENSE") // tfdev has the same one.
	if err != nil {
		t.Fatal(err)
	}
	got := readFiles(t, newProvider(t, NewOptions{Name: "blog"}))["LICENSE"]
	if got != strings.ReplaceAll(string(own), "\r\n", "\n") {
		t.Errorf("LICENSE is not the text of the MPL:\n%s", got)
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
	root := newProvider(t, NewOptions{Name: "blog"})
	run(t, root, "actionlint", ".github/workflows/test.yml", ".github/workflows/release.yml")
}

func TestNewProviderIsTidyAndPassesVet(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a provider")
	}
	dir := newProvider(t, NewOptions{Name: "my-cloud"})
	run(t, dir, "go", "vet", "./...")
	run(t, dir, "go", "mod", "tidy", "-diff")
}

func TestNewFrom(t *testing.T) {
	template := newProvider(t, NewOptions{Name: "starter", Namespace: "templates"})
	extra := files{"run.sh": "true\n", "logo.png": "\x00starter"}
	extra.write(t, template)
	if err := os.Chmod(filepath.Join(template, "run.sh"), 0o755); err != nil {
		t.Fatal(err)
	}
	commitAndTag(t, template, "v1.0.0")
	files{"testenv/terraform.tfstate": "{}", "testenv/secret.tfvars": "x = 1", "dist/a.zip": "x"}.write(t, template)

	for from, namespace := range map[string]string{template: "", "file://" + filepath.ToSlash(template): "acme"} {
		opts := NewOptions{Name: "my-cloud", Namespace: namespace, Dir: t.TempDir()}
		applier(t)(NewFrom(t.Context(), from, opts))
		wantFiles(t, readFiles(t, opts.Dir), readFiles(t, extra.write(t, newProvider(t, opts))))

		info, err := os.Stat(filepath.Join(opts.Dir, "run.sh"))
		isExecutable := err == nil && info.Mode()&0o100 != 0
		if !isExecutable && runtime.GOOS != "windows" {
			t.Errorf("run.sh is no longer executable: %v", err)
		}
	}
}

func TestNewFromAddsAWorkspaceOrRefuses(t *testing.T) {
	before, _ := fixture(t, "sdk")
	opts := NewOptions{Name: "dove", Dir: filepath.Join(t.TempDir(), "p")}
	for from, want := range map[string]string{
		filepath.Join(t.TempDir(), "none"):        "does not exist",
		t.TempDir():                               "no go.mod",
		"file://" + filepath.ToSlash(t.TempDir()): "cannot clone",
	} {
		_, err := NewFrom(t.Context(), from, opts)
		wantRefusal(t, err, want)
	}
	applier(t)(NewFrom(t.Context(), before.write(t, t.TempDir()), opts))
	got := readFiles(t, opts.Dir)
	got.want(t, "testenv/main.tf", `"terraform.local/local/dove"`)
	got.want(t, "main.go", `"terraform-provider-dove/dove"`)
}
