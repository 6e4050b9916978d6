package example

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
)

// provider returns a project called files, with these files under examples/.
func provider(t *testing.T, files map[string]string) *project.Project {
	t.Helper()
	p := &project.Project{Name: "files"}
	p.Root = t.TempDir()
	for name, content := range files {
		path := filepath.Join(p.Root, "examples", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func item(arguments ...string) string {
	return "resource \"files_item\" \"a\" {\n" + strings.Join(arguments, "\n") + "\n}\n"
}

func TestAFolderIsOneExampleUnlessItsFilesAreAlternatives(t *testing.T) {
	p := provider(t, map[string]string{
		"whole/main.tf":               item("name = var.name"),
		"whole/main_override.tf":      item(),
		"whole/variables.tf":          `variable "name" {}`,
		"whole/import-by-identity.tf": item(),
		"variants/one.tf":             item(),
		"variants/two.tf":             item(),
		"tofu/main.tofu":              item(),
	})
	var names []string
	for _, e := range Find(p, engine.Terraform) {
		names = append(names, strings.TrimPrefix(e.Name, "examples/"))
	}
	want := []string{"variants/one.tf", "variants/two.tf", "whole", "whole/import-by-identity.tf"}
	if !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestWhyNotApply(t *testing.T) {
	tofu := &engine.Engine{Kind: engine.Tofu, Version: version.Must(version.NewVersion("1.11.5"))}
	required := func(entry string) string { return "terraform {\nrequired_providers {\n" + entry + "\n}\n}\n" }
	for _, c := range []struct{ config, want string }{
		{item(`name = "a"`), ""},
		{"\ufeff" + strings.ReplaceAll(item(`name = file("${path.module}/there.txt")`), "\n", "\r\n"), ""},
		{required(`f = { source = "acme/files" }`) + item("provider = f"), ""},
		{item("dynamic \"a_b\" {\ncontent {\nx = a_b.value\n}\n}", "lifecycle {\nignore_changes = [c_d.e]\n}"), ""},
		{item(`name = [for a_b in [] : a_b.c]`) + `resource "terraform_data" "b" {}`, ""},
		{`resource "random_id" "a" {}`, "needs another provider: random"},
		{`output "a" { value = provider::time::parse("") }`, "needs another provider: time"},
		{"check \"a\" {\ndata \"http\" \"b\" {}\n}", "needs another provider: http"},
		{required(`tls = { source = "hashicorp/tls" }`), "needs another provider: tls"},
		{item(`name = templatefile("${path.module}/a.tpl", {})`), "reads a file that does not come with it: a.tpl"},
		{item(`name = file("~/.ssh/id.pub")`), "reads a file that does not come with it: ~/.ssh/id.pub"},
		{`terraform { required_version = ">= 2" }`, "needs an engine of version >= 2, or 1.12 or later"},
		{`action "files_sync" "a" {}`, "uses files_sync, which tofu 1.11.5 cannot"},
		{"terraform {\nbackend \"s3\" {}\n}", "has a backend"},
		{"terraform {\ncloud {}\n}", "has a backend"},
		{`data "terraform_remote_state" "a" {}`, "has a backend"},
		{"import {\nto = files_item.a\n}\n" + item(), "has an import block"},
		{item(`provisioner "local-exec" {}`), "has a provisioner"},
		{`module "a" { source = "acme/a/files" }`, "calls a module: acme/a/files"},
		{item("name = var.b", "parent = files_item.c[0].id"), "refers to what it does not declare: var.b, files_item.c"},
	} {
		p := provider(t, map[string]string{"x/main.tf": c.config, "x/there.txt": ""})
		e := Find(p, engine.Tofu)[0]
		if got := e.WhyNotApply(tofu); got != c.want || e.unreadable != nil {
			t.Errorf("%s\ngot %q, want %q; %v", c.config, got, c.want, e.unreadable)
		}
	}
}

func TestNewerOpenTofuHeedsRequiredVersionOnlyInItsOwnFiles(t *testing.T) {
	tofu := &engine.Engine{Kind: engine.Tofu, Version: version.Must(version.NewVersion("1.12.0"))}
	for file, want := range map[string]string{"x/main.tf": "", "x/main.tofu": "needs an engine of version >= 2"} {
		p := provider(t, map[string]string{file: `terraform { required_version = ">= 2" }`})
		if got := Find(p, engine.Tofu)[0].WhyNotValidate(tofu); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
