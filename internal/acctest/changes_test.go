package acctest

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestPlace(t *testing.T) {
	in := filepath.FromSlash
	c := &code{own: map[string]ownPackage{
		in("/p"):              {importPath: "p", embedded: []string{in("/p/provider/help.md")}},
		in("/p/provider"):     {importPath: "p/provider"},
		in("/p/third/client"): {importPath: "p/third/client"},
	}}
	for path, want := range map[string][]string{
		"/p/go.mod":                     {"all"},
		"/p/third":                      {"all"},
		"/p/README.md":                  {""},
		"/elsewhere/x.json":             {""},
		"/p/tools/go.mod":               {"p"},
		"/p/provider/help.md":           {"p", ""},
		"/p/provider/fixtures/key.pem":  {"p/provider"},
		"/p/provider/testdata/a/out.md": {"p/provider_test"},
		"/p/provider2/x.json":           {"p"},
	} {
		placed, whyAll := c.place([]string{in(path)}, []string{in("/p/go.mod")})
		var got []string
		for _, f := range placed {
			got = append(got, f.Package)
		}
		if whyAll != "" {
			got = append(got, "all")
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
