package against

import (
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/schema"
)

// trimFolder trims for a build that lacks the type p_new, the function fresh, and p_old's extra and disk.
// It returns what is left of main.tf with no white space, or "untouched".
func trimFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	config := load(t, files)
	type attributes = map[string]*tfjson.SchemaAttribute
	old, now := &schema.Schema{}, &schema.Schema{}
	old.ResourceSchemas = map[string]*tfjson.Schema{
		"p_old": {Block: &tfjson.SchemaBlock{Attributes: attributes{"name": {}}}},
	}
	now.ResourceSchemas = map[string]*tfjson.Schema{
		"p_old": {Block: &tfjson.SchemaBlock{Attributes: attributes{"name": {}, "extra": {}}}},
		"p_new": {Block: &tfjson.SchemaBlock{}},
	}
	now.Functions = map[string]*tfjson.FunctionSignature{"fresh": {}}
	changed := cut{provider: "p", old: old, now: now}.from(config)
	if changed == nil {
		return "untouched"
	}
	return strings.Join(strings.Fields(string(changed[filepath.Join(config.Dir, "main.tf")])), "")
}

func TestTrimBlocks(t *testing.T) {
	const chain = "output \"o\" { value = local.l }\nlocals {\nl = p_new.a.id\nm = 1\n}\nresource \"p_new\" \"a\" {}"
	for _, c := range []struct{ config, want string }{
		{`resource "p_old" "a" { name = "x" }`, "untouched"},
		{"\ufeff" + `resource "p_new" "a" {}`, ""},
		{"resource \"p_old\" \"a\" {\ncount = 1\nextra = 1\ndisk {}\n}", `resource"p_old""a"{count=1}`},
		{"resource \"p_old\" \"a\" {\ndynamic \"disk\" {}\nlifecycle {}\n}", `resource"p_old""a"{lifecycle{}}`},
		{chain, "locals{m=1}"},
	} {
		if got := trimFolder(t, map[string]string{"main.tf": c.config + "\n"}); got != c.want {
			t.Errorf("%s\ngot %s, want %s", c.config, got, c.want)
		}
	}
}

func TestTrimFollowsReferences(t *testing.T) {
	const blocks = "resource \"p_new\" \"n\" {}\nresource \"p_old\" \"a\" {}\nmodule \"m\" { source = \"./m\" }\n"
	const module = "resource \"p_new\" \"n\" {}\noutput \"lost\" { value = p_new.n.id }\noutput \"kept\" { value = 1 }\n"
	for expression, wantCut := range map[string]bool{
		`p_new.n.id`:                     true,
		`"id ${p_new.n["k"].id}"`:        true,
		"<<-END\n${p_new.n.id}\nEND":     true,
		`p_old.a[0].extra`:               true,
		`p_old.a[var.i].extra`:           true,
		`p_old.a[*].extra`:               true,
		`p_old.a.*.extra`:                true,
		`var.list[p_new.n.id]`:           true,
		`provider::p::fresh(1)`:          true,
		`module.m.lost`:                  true,
		`module.m.kept`:                  false,
		`p_old.a[*].name`:                false,
		`p_new.next.id`:                  false,
		`"see p_new.n.id"`:               false,
		"<<-END\np_new.n\nEND":           false,
		"merge({\na = 1\n})":             false,
		`[for p_new in var.l : p_new.n]`: false,
	} {
		output := "output \"o\" {\nvalue = " + expression + "\n}\n"
		left := trimFolder(t, map[string]string{"main.tf": blocks + output, "m/main.tf": module})
		if cut := !strings.Contains(left, "output"); cut != wantCut || !strings.Contains(left, "p_old") {
			t.Errorf("%s: left %s", expression, left)
		}
	}
}
