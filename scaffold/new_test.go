package scaffold

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// files maps relative paths to contents.
type files map[string]string

func readFiles(t *testing.T, root string) files {
	t.Helper()
	found := files{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(root, path))
		found[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func (f files) write(t *testing.T, root string) string {
	t.Helper()
	for path, content := range f {
		path = filepath.Join(root, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func (f files) want(t *testing.T, path string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(f[path], part) {
			t.Errorf("%s lacks %q:\n%s", path, part, f[path])
		}
	}
}

func newProvider(t *testing.T, opts NewOptions) string {
	t.Helper()
	opts.Dir = filepath.Join(t.TempDir(), "mes données", "p")
	plan, err := New(opts)
	if err != nil {
		t.Fatal(err)
	}
	if err := plan.Apply(); err != nil {
		t.Fatal(err)
	}
	if got := slices.Sorted(maps.Keys(readFiles(t, opts.Dir))); !slices.Equal(got, plan.Paths()) {
		t.Fatalf("wrote %v, planned %v", got, plan.Paths())
	}
	return opts.Dir
}

func wantRefusal(t *testing.T, err error, part string) {
	t.Helper()
	refusal, ok := errors.AsType[*Error](err)
	if !ok || !strings.Contains(refusal.Error(), part) || refusal.Fix == "" {
		t.Errorf("got %v, want a refusal with a fix that says %q", err, part)
	}
}

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
}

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
