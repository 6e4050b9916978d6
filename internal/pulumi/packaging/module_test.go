package packaging

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

func TestWherePulumiFetchesThePlugin(t *testing.T) {
	p := &project.Project{Name: "blog", Public: tfaddr.MustParseProviderSource("acme/blog")}
	for remote, want := range map[string]string{
		"git@github.com:Org/repo.git":              "github://api.github.com/Org/repo",
		"https://user:token@github.com/org/repo":   "github://api.github.com/org/repo",
		"ssh://git@ssh.github.com:443/org/repo":    "github://api.github.com/org/repo",
		"git@github.com-work:org/repo":             "github://api.github.com/org/repo",
		"work:org/repo":                            "github://api.github.com/org/repo",
		"https://git.example.com/org/repo.git":     "https://git.example.com/org/repo/releases/download/v${VERSION}",
		"/srv/clones/terraform-provider-blog/.git": "github://api.github.com/acme/terraform-provider-blog",
		"": "github://api.github.com/acme/terraform-provider-blog",
	} {
		if found, _ := findRepository(remote, p); found.DownloadURL() != want {
			t.Errorf("%s: got %s, want %s", remote, found.DownloadURL(), want)
		}
	}
}

func TestDevelopmentVersion(t *testing.T) {
	for tag, want := range map[string]string{
		"v0.0.0": "0.0.1-dev", "v2.3.9": "2.3.10-dev", "v3.0.0-rc.1": "3.0.0-dev", "v1.0.0+a-b.7": "1.0.1-dev",
	} {
		if got := developmentVersion(tag); got != want {
			t.Errorf("%s: got %s, want %s", tag, got, want)
		}
	}
}

func TestOnlyAnEditMakesAGeneratedFileTheAuthors(t *testing.T) {
	text := withHeader([]byte("package a\n\nvar b int\n"))
	fresh := []byte("package a\n\nvar b string\n")
	for _, c := range []struct {
		old, new string
		isEdit   bool
	}{
		{"", "", false},
		{"\n", "\r\n", false},
		{"int", "string", false},
		{"int", "bool", true},
		{"// Code", "// Mine.\n\n// Code", true},
		{"// Code", "// Once", true},
	} {
		if got := holdsEdit(bytes.ReplaceAll(text, []byte(c.old), []byte(c.new)), fresh); got != c.isEdit {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestGoModFollowsTheProvidersReplaceLines(t *testing.T) {
	root := t.TempDir()
	p := &project.Project{Source: project.Source{Root: root, Module: "example.com/p"}}
	m := module{project: p, reporter: report.Discard, dir: filepath.Join(root, "a b")}
	write := func(path, text string) {
		t.Helper()
		if err := writeFile(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	// update gives the provider these replace lines, and returns the module's go.mod.
	update := func(m module, lines string) string {
		t.Helper()
		write(filepath.Join(root, "go.mod"), "\ufeffmodule example.com/p\r\n"+lines)
		text, err := m.goMod()
		if err != nil {
			t.Fatal(err)
		}
		write(m.file("go.mod"), string(text))
		return string(text)
	}
	holds := func(text string, want ...string) {
		t.Helper()
		for _, line := range want {
			if !strings.Contains(text, line) {
				t.Errorf("go.mod lacks %s:\n%s", line, text)
			}
		}
	}

	const lines = "replace x.test/near => ./near\nreplace x.test/far v1.0.0 => y.test/far v1.1.0\n"
	first := update(m, lines+"replace "+sdkModule+" => ./sdk\n")
	holds(first, "x.test/near => ../near", "x.test/far v1.0.0 => y.test/far v1.1.0", "example.com/p => ..", sdkFork)
	if again := update(m, lines); again != first {
		t.Errorf("a second run changed\n%s\nto\n%s", first, again)
	}

	write(m.file("go.mod"), first+"replace x.test/mine => ./mine\n")
	later := update(m, "replace x.test/mine => ./theirs\n")
	holds(later, "x.test/mine => ./mine")
	if strings.Contains(later, "near") || strings.Contains(later, "theirs") {
		t.Errorf("go.mod has a line that it should not:\n%s", later)
	}

	copied := filepath.Join(root, "c", "d")
	if err := copyModule(m.dir, copied); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(filepath.Join(copied, "go.mod"))
	holds(string(text), `x.test/mine => "../../a b/mine"`, "example.com/p => ../..")
}

func TestCauseIn(t *testing.T) {
	const (
		statistics = "\nAdditional example conversion stats are available.\n\nGeneral metrics:\n\t0 total\n"
		usage      = "Error: 1 fault\nUsage:\n  generate\n\nAn error occurred: 1 fault\n"
	)
	for output, want := range map[string]string{
		"warning: no docs\nerror: bad id\n" + statistics + "error: 1 fault\n" + usage: "error: bad id\n\nerror: 1 fault",
		statistics + "error: 1 fault:\n\t* here\n" + usage:                            "error: 1 fault:\n\t* here",
		"panic: no\n\ngoroutine 1\n":                                                  "panic: no\n\ngoroutine 1",
		"Internal validation failed\n":                                                "Internal validation failed",
	} {
		if got := causeIn(output); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
