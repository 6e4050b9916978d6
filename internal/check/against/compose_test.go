package against

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

func load(t *testing.T, texts map[string]string) *tfconf.Config {
	t.Helper()
	dir := t.TempDir()
	for name, content := range texts {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	config, err := tfconf.Load(dir, tfconf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// expect looks for texts in some files, which must load, with no white space on either side.
func expect(t *testing.T, all files, present, absent []string) *tfconf.Config {
	t.Helper()
	texts, whole := map[string]string{}, ""
	for _, name := range slices.Sorted(maps.Keys(all)) {
		texts[name] = string(all[name])
		whole += strings.Join(strings.Fields(texts[name]), "")
	}
	for _, text := range slices.Concat(present, absent) {
		if strings.Contains(whole, text) != slices.Contains(present, text) {
			t.Errorf("wrong about %s in %s", text, whole)
		}
	}
	return load(t, texts)
}

func TestMergedReachesTheAPIAsTodayDoes(t *testing.T) {
	earlier := load(t, map[string]string{
		"main.tf": "\ufeff" + strings.ReplaceAll(`
terraform {
  required_providers { other = { source = "acme/other" } }
  cloud {}
}
provider "p" { url = "production" }
provider "p" { alias = "second" }
variable "url" { default = "production" }
variable "size" {}
locals {
  url  = "production"
  name = "earlier"
}
resource "p_a" "a" { name = local.name }
module "m" { source = "./m" }
output "o" { value = 1 }
`, "\n", "\r\n"),
		"terraform.tfvars": "url = \"production\"\nsize = \"small\"\n",
		"m/main.tf":        "resource \"p_b\" \"b\" {\nprovisioner \"local-exec\" {}\n}\n",
	})
	today := load(t, map[string]string{
		"main.tf": `
provider "p" { url = local.url }
variable "url" {}
variable "size" {}
locals {
  url  = var.url
  name = "today"
}
resource "p_a" "renamed" {}
resource "p_c" "c" { name = local.name }
`,
		"z.auto.tfvars": "url = \"test\"\nsize = 1\n",
	})
	config := expect(t, merged(earlier, today),
		[]string{`url=local.url`, `"p_a""a"`, `"p_b""b"`, `"p_c""c"`, `name="earlier"`, `acme/other`},
		[]string{"production", "second", "cloud", "provisioner", "renamed", `"today"`, "output"})
	url, size := config.Variable("url").Value, config.Variable("size").Value
	if url.AsString()+size.AsString() != "testsmall" {
		t.Errorf("url is %#v, and size %#v", url, size)
	}
}

func TestJSONLosesWhatReachesOutToo(t *testing.T) {
	config := load(t, map[string]string{"main.tf.json": `{
		"terraform": [{"backend": {"local": {"path": "real"}}}],
		"import": [{"to": "p_a.a", "id": "real"}],
		"resource": {"p_a": {"a": {"provisioner": [{"local-exec": {}}]}, "b": {"size": 9007199254740993}}}
	}`})
	config = expect(t, copyOf(config), []string{`"a":{}`, "9007199254740993"}, []string{"real", "provisioner", "backend"})
	left := string(without(config, []string{"p_a.b"})[filepath.Join(config.Dir, "main.tf.json")])
	if strings.Contains(left, "size") || !strings.Contains(left, `"a"`) {
		t.Error(left)
	}
}

func TestStandIns(t *testing.T) {
	state, err := tfstate.Parse([]byte(`{"version": 4, "resources": [
		{"mode": "managed", "type": "p_a", "name": "one", "instances": [
			{"attributes": {"id": "${x}", "key": "k"}, "sensitive_attributes": [[{"value": "key"}]]}]},
		{"mode": "managed", "type": "p_a", "name": "list", "instances": [{"index_key": 1, "attributes": {"id": "l"}}]},
		{"mode": "managed", "type": "p_a", "name": "map", "instances": [{"index_key": "for", "attributes": {"id": "m"}}]}
	]}`))
	if err != nil {
		t.Fatal(err)
	}
	const text = "resource \"p_a\" \"one\" {}\nresource \"p_b\" \"b\" {\nin { a = \"${p_a.one.id}/${p_a.ones.id}\" }\n}\n"
	expect(t, withStandIns(files{"main.tf": []byte(text)}, state.Objects), []string{
		`${local.tfdev_p_a__one.id}/${p_a.ones.id}`, `"id"="$${x}""key"=sensitive("k")`,
		`[null,{"id"="l"}]`, `{"for"={"id"="m"}}`,
	}, []string{`resource"p_a"`})
}
