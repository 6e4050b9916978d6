package tfconf

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAModulesSourceFollowsVariables(t *testing.T) {
	dir := files{
		"main.tf": `
			variable "which" {}
			variable "other" {}
			module "outer" {
			  source = "./outer"
			  name   = var.which
			}`,
		"outer/main.tf.json": `{"variable": {"name": {}}, "module": {"inner": {"source": "../${var.name}"}}}`,
		"a/main.tf":          "",
		"b/main.tf":          "",
	}.write(t)
	load := func(which, other string) *Config {
		config, err := Load(dir, Options{Vars: []Var{{Name: "which", Value: which}, {Name: "other", Value: other}}})
		if err != nil {
			t.Fatal(err)
		}
		return config
	}
	a := load("a", "1")
	if inner := a.Modules[len(a.Modules)-1]; inner.Dir != filepath.Join(dir, "a") || inner.Remote {
		t.Errorf("the inner module is %+v", inner)
	}
	if slices.Equal(a.InitInputs(), load("b", "1").InitInputs()) {
		t.Error("another source calls for no init")
	}
	if !slices.Equal(a.InitInputs(), load("a", "2").InitInputs()) {
		t.Error("a variable that no source uses calls for an init")
	}
}

func TestEarlyVars(t *testing.T) {
	for text, want := range map[string]bool{
		"module \"m\" {\n source = \"./m\"\n size = var.x\n}":                                     false,
		"module \"m\" {\n source = \"a/b/c\"\n version = local.y\n}\nlocals { y = var.x }":        true,
		"terraform {\n backend \"s3\" { bucket = var.x }\n}":                                      true,
		"terraform {\n encryption {\n key_provider \"pbkdf2\" \"k\" { passphrase = var.x }\n}\n}": true,
	} {
		config := files{"a.tf": text, "b.tf": `variable "x" {}`}.load(t, Options{Vars: []Var{{Name: "x", Value: "1"}}})
		if got := config.EarlyVars() != nil; got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

func TestDeepModules(t *testing.T) {
	chain := func(calls ...string) string {
		all := files{}
		for i := range 100 {
			for _, name := range calls {
				all[fmt.Sprintf("%d/%s.tf", i, name)] = fmt.Sprintf(`module %q { source = "../%d" }`, name, i+1)
			}
		}
		return filepath.Join(all.write(t), "0")
	}
	if config, err := Load(chain("a"), Options{}); err != nil || len(config.Modules) != 101 {
		t.Errorf("a chain gives %d modules, and %v", len(config.Modules), err)
	}
	if _, err := Load(chain("a", "b"), Options{}); !strings.Contains(fmt.Sprint(err), "more than 10000 modules") {
		t.Errorf("a chain that doubles gives %v", err)
	}

	dir := files{"main.tf": `module "m" { source = "./link" }`}.write(t)
	if err := os.Symlink(".", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(dir, Options{}); !strings.Contains(fmt.Sprint(err), "calls itself") {
		t.Errorf("a link to itself gives %v", err)
	}
}
