package scaffold

import (
	"errors"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/source"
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
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// want fails the test unless a file holds each part.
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

// applier returns a function that takes an operation's results and applies the plan.
func applier(t *testing.T) func(*Plan, error) *Plan {
	return func(plan *Plan, err error) *Plan {
		t.Helper()
		if err == nil {
			err = plan.Apply()
		}
		if err != nil {
			t.Fatal(err)
		}
		return plan
	}
}

func wantFiles(t *testing.T, got, want files) {
	t.Helper()
	for path := range got {
		if _, ok := want[path]; !ok {
			t.Errorf("unexpected file %s", path)
		}
	}
	for path, content := range want {
		if actual, ok := got[path]; !ok {
			t.Errorf("missing file %s", path)
		} else if actual != content {
			t.Errorf("%s", udiff.Unified("want/"+path, "got/"+path, content, actual))
		}
	}
}

// fixture reads an archive under testdata in which «old→new» marks what a rename changes.
func fixture(t *testing.T, name string) (before, after files) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	archive := strings.ReplaceAll(string(text), "\r\n", "\n")
	side := func(group string) files {
		found := files{}
		for _, f := range txtar.Parse([]byte(marker.ReplaceAllString(archive, group))).Files {
			found[f.Name] = formatted(t, f.Name, string(f.Data))
		}
		return found
	}
	return side("$1"), side("$2")
}

// formatted is a file as gofmt or terraform fmt would leave it. It fails the test on one that they would refuse.
func formatted(t *testing.T, path, content string) string {
	t.Helper()
	switch {
	case source.IsGoFile(path):
		tidy, err := format.Source([]byte(content))
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
		return string(tidy)
	case codebase.IsHCL(path):
		if codebase.ParseHCL(content) == nil {
			t.Errorf("%s is not HCL:\n%s", path, content)
		}
		return string(hclwrite.Format([]byte(content)))
	}
	return content
}

func (f files) wantFormatted(t *testing.T) {
	t.Helper()
	for path, content := range f {
		if formatted(t, path, content) != content {
			t.Errorf("%s is not formatted:\n%s", path, content)
		}
	}
}

var marker = regexp.MustCompile(`«(.*?)→(.*?)»`)

func commitAndTag(t *testing.T, dir, tag string) {
	t.Helper()
	run(t, dir, "git", "init", "--quiet")
	run(t, dir, "git", "add", ".")
	run(t, dir, "git", "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false",
		"commit", "--quiet", "-m", tag)
	run(t, dir, "git", "-c", "tag.gpgsign=false", "tag", tag)
}
