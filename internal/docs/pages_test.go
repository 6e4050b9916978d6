package docs

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

func TestPagesKeepTheirFormOfTheName(t *testing.T) {
	titled := func(names ...string) pages {
		all := pages{}
		for i, name := range names {
			all["docs/resources/"+string(rune('a'+i))+".md"] = "---\r\npage_title: \"x Resource - " + name + "\"\r\n---\r\n"
		}
		return all
	}
	const long = "terraform-provider-my-cloud"
	for _, c := range []struct {
		old  pages
		want string
	}{
		{nil, "my-cloud"},
		{titled("my-cloud"), "my-cloud"},
		{titled("my-cloud", long, long), long},
		{titled("My Cloud"), "my-cloud --rendered-provider-name My Cloud"},
		{titled("terraform-provider-earlier"), "my-cloud"},
	} {
		if got := strings.Join(nameFlags("my-cloud", c.old.title("my-cloud"))[1:], " "); got != c.want {
			t.Errorf("%q: got %q, want %q", c.old, got, c.want)
		}
	}
}

func TestLackOfExamples(t *testing.T) {
	s := &schema.Schema{}
	s.ResourceSchemas = map[string]*tfjson.Schema{"p_a": nil, "p_b": nil}
	s.DataSourceSchemas = map[string]*tfjson.Schema{"p_a": nil}
	s.Functions = map[string]*tfjson.FunctionSignature{"slug": nil}
	got := pages{
		"docs/resources/a.md":    `resource  "p_a" "x" {}`,
		"docs/functions/slug.md": `provider::p::slug("")`,
		"docs/CONTRIBUTING.md":   `resource "p_b" "x" {}`,
	}.lackOfExamples(s)
	want := []string{"p_b: examples/resources/p_b/resource.tf", "p_a: examples/data-sources/p_a/data-source.tf"}
	if len(got) != 1 || !got[0].Warning || !slices.Equal(got[0].Objects, want) {
		t.Errorf("got %+v", got)
	}
}

func TestCompareCountsLinesThatLookLikeADiffsOwn(t *testing.T) {
	got := compare("docs/index.md", "---\r\n-- a\r\nsame\r\n", "same\n++ b\n")
	if got.Removed != 2 || got.Added != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestTheToolMayTakeANewerGo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for an old go is a shell script")
	}
	dir := t.TempDir()
	oldGo := "#!/bin/sh\n[ \"$GOTOOLCHAIN\" = auto ]\n"
	if err := os.WriteFile(filepath.Join(dir, "go"), []byte(oldGo), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv("GOTOOLCHAIN", "local")
	if err := goInstall(t.Context(), report.Discard, dir); err != nil {
		t.Error(err)
	}
}
