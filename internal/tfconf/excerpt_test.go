package tfconf

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func loadThings(t *testing.T) *Config {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"terraform.tfvars": "size = 2\npassword = \"hunter2\"\n",
		"main.tf": `
terraform {
  backend "http" {}
  required_providers {
    acme = { source = "example/acme" }
  }
}
variable "size" {}
variable "password" {}
locals {
  used   = acme_zone.root.id
  unused = 1
}
resource "acme_zone" "root" {}
resource "acme_zone" "inner" { parent = local.used }
resource "acme_thing" "a" {
  for_each = { x = 1 }
  name     = each.key
  size     = var.size + 1
  zone     = acme_zone.inner.id
  rule { port = 80 }
}
`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	config, err := Load(dir, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestExcerptHasWhatABlockNeedsAndNoMore(t *testing.T) {
	config := loadThings(t)
	text := string(config.Excerpt([]byte(`resource "acme_thing" "b" { zone = acme_zone.inner.id }`), t.TempDir()))
	text += string(config.OpenValues())
	for part, want := range map[string]bool{
		"example/acme": true, `"inner"`: true, "acme_zone.root.id": true, `"root"`: true, "size = 2": true,
		"backend": false, "unused": false, "acme_thing": false, "hunter2": false,
	} {
		if strings.Contains(text, part) != want {
			t.Errorf("having %s should be %t:\n%s", part, want, text)
		}
	}
}

func TestWritten(t *testing.T) {
	written := loadThings(t).Written(ParseAddress(`acme_thing.a["x"]`))
	for name, c := range map[string]struct{ got, want *Written }{
		"of the instance": {written.Field("name"), &Written{Value: cty.StringVal("x")}},
		"of a variable":   {written.Field("size"), &Written{Value: cty.NumberIntVal(3), Text: "var.size + 1"}},
		"of an object":    {written.Field("zone"), &Written{Value: cty.DynamicVal, Text: "acme_zone.inner.id", Refers: true}},
		"in a block":      {written.Field("rule").Items[0].Field("port"), &Written{Value: cty.NumberIntVal(80), Text: "80"}},
	} {
		if !c.got.Value.RawEquals(c.want.Value) || c.got.Text != c.want.Text || c.got.Refers != c.want.Refers {
			t.Errorf("%s: got %#v", name, c.got)
		}
	}
}
