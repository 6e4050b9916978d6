package upgrader

import (
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/mod/modfile"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/source"
)

const resourceCode = `package p

func (r *thing) Metadata(c C, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "acme_thing"
}

func (r *thing) Schema(c C, req Q, resp *R) {
	SCHEMA
}
`

func TestEditsOfTheResource(t *testing.T) {
	upgraders := func(result string) string {
		return "func (r *thing) UpgradeState(C) map[int64]U {\n\treturn " + result + "\n}\n"
	}
	const literal = "resp.Schema = schema.Schema{Version: 1}"
	for _, c := range []struct {
		schema, more string
		current      uint64
		want         string
	}{
		{literal, "", 1, "schema.Schema{Version: 2}"},
		{"resp.Schema = schema.Schema{\nAttributes: all,\n}", "", 1, "Version: 2, Attributes"},
		{"resp.Schema = shared()", "", 1, "resp.Schema.Version = 2"},
		{"resp.Schema = shared()\nresp.Schema.Version = one", "", 1, "shared() resp.Schema.Version = 2 }"},
		{"fill(resp)", "", 1, "cannot tell where thing sets its schema"},
		{"resp.Schema = schema.Schema{Version: 5}", "", 5, "Version: 5"},
		{literal, upgraders("map[int64]U{0: upgradeThingFromV0()}"), 1,
			"0: upgradeThingThroughV1(upgradeThingFromV0()), 1: upgradeThingFromV1(),"},
		{literal, upgraders("map[int64]U{\n0: byHand,\n}"), 1, "has to give version 2 now"},
		{literal, upgraders("map[int64]U{1: byHand}"), 2, "has an upgrader already from version 1"},
		{literal, upgraders("all()"), 1, "upgraders[1] = upgradeThingFromV1() return upgraders"},
	} {
		text := strings.Replace(resourceCode, "SCHEMA", c.schema, 1) + c.more
		plan := edit.NewPlan(t.TempDir())
		if err := plan.Create("thing.go", text); err != nil {
			t.Fatal(err)
		}
		provider := source.NewModule(&modfile.File{}, []*source.File{source.Parse("thing.go", text)}, nil).Provider("acme")
		u := upgrade{
			provider: provider, resource: provider.Components[0],
			prior:   &tfjson.Schema{Version: 1, Block: &tfjson.SchemaBlock{}},
			current: &tfjson.Schema{Version: c.current, Block: &tfjson.SchemaBlock{}},
		}
		var got string
		if err := u.addTo(plan); err != nil {
			got = err.Error()
		} else {
			got = strings.Join(strings.Fields(plan.File("thing.go").Text), " ")
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("want %q in:\n%s", c.want, got)
		}
	}
}
