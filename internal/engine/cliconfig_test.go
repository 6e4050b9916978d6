package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/project"
)

func home(t *testing.T, files map[string]string) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOverridesKeepTheUsersConfiguration(t *testing.T) {
	home(t, map[string]string{
		".terraformrc": "\ufeffplugin_cache_dir = \"/cache\"\r\n" +
			"provider_installation {\r\n  dev_overrides {\r\n" +
			"    \"acme/other\" = \"/other\"\r\n    \"ACME/files\" = \"/stale\"\r\n" +
			"  }\r\n  direct {}\r\n}\r\n",
		".terraform.d/credentials.tfrc.json": `{"credentials": {"app.example.com": {"token": "a\u002fb"}}}`,
	})
	user, err := ReadCLIConfig(Terraform, nil)
	if err != nil {
		t.Fatal(err)
	}
	ours := tfaddr.MustParseProviderSource("acme/files")
	merged, err := user.withOverrides([]tfaddr.Provider{ours}, "/build dir")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"/cache"`, `"app.example.com"`, `"a/b"`} {
		if !strings.Contains(string(merged), want) {
			t.Errorf("%s is missing from:\n%s", want, merged)
		}
	}
	path := filepath.Join(t.TempDir(), "merged.tfrc")
	if err := os.WriteFile(path, merged, 0o600); err != nil {
		t.Fatal(err)
	}
	again, err := ReadCLIConfig(Terraform, project.Env{"TF_CLI_CONFIG_FILE": path})
	if err != nil {
		t.Fatal(err)
	}
	other := tfaddr.MustParseProviderSource("acme/other")
	if len(again.Overrides) != 2 || again.Override(ours) != "/build dir" || again.Override(other) != "/other" {
		t.Errorf("the overrides are %v", again.Overrides)
	}
}

func TestHides(t *testing.T) {
	mirror := func(arguments string) string {
		return "provider_installation { filesystem_mirror { " + arguments + " } }"
	}
	for config, want := range map[string]bool{
		``:                                    false,
		`provider_installation { direct {} }`: true,
		mirror(`path = "/plugins/"`):          false,
		mirror(`path = "/plugins" include = ["terraform.local/*/*"]`):     false,
		mirror(`path = "/plugins" include = ["acme/*"]`):                  true,
		mirror(`path = "/plugins" exclude = ["terraform.local/*/files"]`): true,
	} {
		home(t, map[string]string{".tofurc": config})
		user, err := ReadCLIConfig(Tofu, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := user.Hides("/plugins", project.LocalAddress("files")); got != want {
			t.Errorf("%s: hides is %v, want %v", config, got, want)
		}
	}
}
