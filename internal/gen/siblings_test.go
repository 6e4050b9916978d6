package gen

import (
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/spec"
)

func replaceIn(t *testing.T, code *codebase.Codebase, path, old, text string) {
	t.Helper()
	wantText(t, code.Plan, path, old)
	must(t, code.Plan.SetText(path, strings.Replace(code.Plan.File(path).Text, old, text, 1)))
}

func TestAddFollowsTheSiblingsClient(t *testing.T) {
	for name, tc := range map[string]struct{ dir, imported, asserted, wantImport, wantField string }{
		"in the package":     {"provider", "", "*Client", "", "*Client"},
		"an interface":       {"provider", "", "api", "", "api"},
		"imported":           {"provider", `"x.org/sdk/gitea"`, "*gitea.Client", "\t\"x.org/sdk/gitea\"", "*gitea.Client"},
		"standard":           {"provider", `"net/http"`, "*http.Client", "\t\"fmt\"\n\t\"net/http\"\n", "*http.Client"},
		"not named by path":  {"provider", `"x.org/go-pet/v2"`, "*pet.API", `pet "x.org/go-pet/v2"`, "*pet.API"},
		"a name that is had": {"provider", `"x.org/types"`, "*types.API", `apitypes "x.org/types"`, "*apitypes.API"},
		"in another package": {"dns", "", "*Meta", `"terraform-provider-blog/internal/dns"`, "*dns.Meta"},
		"out of reach":       {"dns", "", "*meta", "", "any // TODO"},
	} {
		t.Run(name, func(t *testing.T) {
			code := newProvider(t)
			replaceIn(t, code, "internal/provider/provider.go", "func clientFrom", "func unused")
			must(t, code.Plan.Create("internal/"+tc.dir+"/base.go", "package "+tc.dir+"\nimport ("+tc.imported+`)
func (b *base) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	b.api = req.ProviderData.(`+tc.asserted+`)
}`))
			must(t, Add(code, spec.Component{Kind: spec.DataSource, Name: "post"}))
			wantText(t, code.Plan, "internal/provider/post_data_source.go", tc.wantImport, "\tclient "+tc.wantField)
		})
	}
}

func TestAddFollowsTheLicenceHeader(t *testing.T) {
	const notice = "// Copyright Acme\n// SPDX-License-Identifier: MIT\n"
	for start, want := range map[string]string{
		notice + "\n":                               notice + "\n",
		notice + "//\n":                             notice + "\n",
		"//go:build !js\n\n" + notice + "\n":        notice + "\n",
		"/*\nLicensed to all.\n*/\n\n":              "/*\nLicensed to all.\n*/\n\n",
		"// A note on this file.\n\n":               "",
		"// Package provider sells\n// licences.\n": "",
	} {
		code := newProvider(t)
		replaceIn(t, code, "internal/provider/provider.go", "// Package", start+"// Package")
		must(t, Add(code, spec.Component{Kind: spec.Resource, Name: "post"}))
		for _, path := range []string{"internal/provider/post_resource.go", "internal/provider/post_resource_test.go"} {
			if got, _, _ := strings.Cut(code.Plan.File(path).Text, "package "); got != want {
				t.Errorf("after %q, %s starts with %q", start, path, got)
			}
		}
	}
}

func TestDataSourceFollowsAWrittenSchema(t *testing.T) {
	const resource = `package provider
const nameKey = "name"
func (pet) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_pet"
}
func (pet) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = petSchema(ctx)
}
func petSchema(ctx context.Context) schema.Schema {
	return schema.Schema{
		Attributes: map[string]schema.Attribute{
			nameKey: schema.StringAttribute{Required: true, Description: "Its name. Changing it hurts."},
			"chip": &schema.Int32Attribute{Optional: true, Sensitive: true},
			"password": schema.StringAttribute{Optional: true, WriteOnly: true},
			"extra": schema.DynamicAttribute{Optional: true},
			"timeouts": timeouts.Attributes(ctx),
		},
		Blocks: map[string]schema.Block{"toy": schema.SetNestedBlock{NestedObject: schema.NestedBlockObject{
			Attributes: map[string]schema.Attribute{"tags": schema.MapAttribute{ElementType: types.BoolType}},
		}}},
	}
}`
	code := newProvider(t)
	must(t, code.Plan.Create("internal/provider/pet.go", resource))
	addParsed(t, code, spec.DataSource, "pet", "")

	got := strings.Join(strings.Fields(code.Plan.File("internal/provider/pet_data_source.go").Text), " ")
	for _, want := range []string{
		`"name": schema.StringAttribute{ MarkdownDescription: "Its name.", Required: true, }`,
		`"chip": schema.Int64Attribute{ MarkdownDescription: "The chip.", Computed: true, Sensitive: true, }`,
		`"toy": schema.SetNestedAttribute{`, `ElementType: types.BoolType, Computed: true,`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the data source lacks %s:\n%s", want, got)
		}
	}
	if strings.Contains(got, "password") || !strings.HasSuffix(code.Plan.Warnings[0], "by hand: extra.") {
		t.Errorf("warned %q, and wrote:\n%s", code.Plan.Warnings, got)
	}
}
