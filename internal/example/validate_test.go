package example

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/e2e"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

const panics = `package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

func (r *item) ValidateConfig(
	ctx context.Context, req resource.ValidateConfigRequest, _ *resource.ValidateConfigResponse,
) {
	var m model
	req.Config.Get(ctx, &m)
	if m.Name.ValueString() == "panic" {
		panic("in a validator")
	}
}
`

// verdict is a result in a few words.
func verdict(r Result) string {
	for _, p := range r.Problems {
		if p.Kind == report.ProviderCrashed {
			return "crash"
		}
	}
	if len(r.Problems) > 0 {
		first := r.Problems[0]
		return fmt.Sprintf("%s:%d: %s", filepath.Base(first.File), first.Line, first.What)
	}
	return r.PassedOver
}

// runs counts the engine's commands.
type runs int

func (*runs) Hide(...string) {}

func (n *runs) Report(event report.Event) {
	if trace, ok := event.(report.Trace); ok && strings.Contains(trace.Text, " validate -json") {
		*n++
	}
}

func TestValidate(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a provider and runs the engines")
	}
	source := provider(t, map[string]string{"../internal/provider/panics.go": panics}).Root
	if err := e2e.Fixture(source); err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(source, "provider")
	build := exec.Command("go", "build", "-C", source, "-buildvcs=false", "-o", binary)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	type row struct{ config, want string }
	mixed := map[string]row{
		"plain": {item(`name = "a"`), ""},
		"empty": {"provider \"files\" {}\nprovider \"files\" { alias = \"b\" }\n", ""},
		"snippet": {item("provider = files.other", "name = var.a", `value = "${data.files_b.c.d}-${module.e.f}"`,
			"depends_on = [files_item.g]", "lifecycle {\nreplace_triggered_by = [files_item.h]\n}"), ""},
		"whole": {"terraform {\nbackend \"s3\" {}\nrequired_providers {\nfiles = { source = \"acme/files\" }\n}\n}\n" +
			"provider \"files\" { dir = \"x\" }\nvariable \"a\" { type = string }\n" + item("name = var.a"), ""},
		"gone": {item("name = templatefile(\n\"main.tf\", {\n})", "value = var.a", "colour = 1"),
			"main.tf:6: Unsupported argument"},
		"lacking":   {item(), "main.tf:1: Missing required argument"},
		"no-type":   {`resource "files_gone" "a" {}`, "main.tf:1: Invalid resource type"},
		"attribute": {item(`name = "a"`) + `output "b" { value = files_item.a.gone }`, "main.tf:4: Unsupported attribute"},
		"provider":  {`provider "files" { gone = 1 }`, "main.tf:1: Unsupported argument"},
		"twice":     {item(`name = "a"`) + item(`name = "a"`), `main.tf:4: Duplicate resource "files_item" configuration`},
		"syntax":    {item("name ="), "main.tf:2: Invalid expression"},
		"other":     {`resource "random_id" "a" {}`, "needs another provider: random"},
		"import":    {"import {\nto = files_item.a\nid = \"a\"\n}\n" + item(), "has no block to validate"},
	}
	for i := range 200 {
		mixed[fmt.Sprint("many/", i)] = mixed["plain"]
	}
	crashing := map[string]row{"a": mixed["plain"], "b": {item(`name = "panic"`), "crash"}, "c": mixed["lacking"]}

	for _, name := range []string{"terraform", "tofu"} {
		t.Run(name, func(t *testing.T) {
			e, err := engine.Find(t.Context(), project.Settings{Engine: e2e.Engine(t, name)}, "", report.Discard)
			if err != nil {
				t.Fatal(err)
			}
			validate := func(rows map[string]row) (count runs) {
				files := map[string]string{}
				for dir, r := range rows {
					files[dir+"/main.tf"] = r.config
				}
				p, env := provider(t, files), project.Env{"HOME": t.TempDir()}
				v := Validator{Project: p, Engine: e, Binary: binary, Env: env, Reporter: &count}
				results, err := v.Validate(t.Context(), Find(p, e.Kind))
				if err != nil || len(results) != len(rows) {
					t.Fatalf("%d results: %v", len(results), err)
				}
				for _, r := range results {
					if got, want := verdict(r), rows[strings.TrimPrefix(r.Example.Name, "examples/")].want; got != want {
						t.Errorf("%s: got %q, want %q", r.Example.Name, got, want)
					}
				}
				return count
			}
			// One each for the errors in loading, in validating and in provider blocks, and two that pass.
			if count := validate(mixed); count != 5 {
				t.Errorf("the engine ran %d times", count)
			}
			validate(crashing)
		})
	}
}
