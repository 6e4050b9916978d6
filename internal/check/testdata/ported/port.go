package main

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"example.com/terraform-provider-files/internal/api"
)

type port struct{ slip string }

type model struct {
	ID    types.String `tfsdk:"id"`
	Name  types.String `tfsdk:"name"`
	Value types.String `tfsdk:"value"`
	Link  types.String `tfsdk:"link"`
}

func (p port) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "files_" + p.slip
}

func (p port) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	kept := []planmodifier.String{stringplanmodifier.UseStateForUnknown()}
	id := schema.StringAttribute{Computed: true, PlanModifiers: kept}
	name := schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}}
	value := schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("")}
	switch p.slip {
	case "replace":
		name.PlanModifiers = nil
	case "id":
		id.PlanModifiers = nil
	case "empty":
		value = schema.StringAttribute{Optional: true}
	case "version":
		resp.Schema.Version = 1
	}
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id": id, "name": name, "value": value, "link": schema.StringAttribute{Computed: true, PlanModifiers: kept},
	}
}

func (p port) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var m model
	req.Config.Get(ctx, &m)
	if p.slip == "strict" && strings.Contains(m.Value.ValueString(), "/") {
		resp.Diagnostics.AddAttributeError(path.Root("value"), "No slashes", "")
	}
}

func (p port) link(name string) types.String {
	if p.slip == "read" {
		return types.StringValue(name)
	}
	return types.StringValue("/" + name)
}

func (m model) put() error {
	value := m.Value.ValueString()
	return client.Put("write", m.ID.ValueString(), api.Item{Name: m.Name.ValueString(), Value: &value})
}

func (p port) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m model
	req.Plan.Get(ctx, &m)
	m.ID, m.Link = types.StringValue(rand.Text()), types.StringValue("/"+m.Name.ValueString())
	if p.slip == "created" {
		m.Link = types.StringNull()
	}
	if err := m.put(); err != nil {
		resp.Diagnostics.AddError("Cannot create", err.Error())
	}
	resp.State.Set(ctx, m)
}

func (p port) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m model
	req.State.Get(ctx, &m)
	item, err := client.Get(m.ID.ValueString())
	if err != nil {
		resp.State.RemoveResource(ctx)
		return
	}
	resp.State.Set(ctx, model{m.ID, types.StringValue(item.Name), types.StringPointerValue(item.Value), p.link(item.Name)})
}

func (p port) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m model
	req.Plan.Get(ctx, &m)
	req.State.GetAttribute(ctx, path.Root("id"), &m.ID)
	if err := m.put(); err != nil {
		resp.Diagnostics.AddError("Cannot update", err.Error())
	}
	resp.State.Set(ctx, m)
}

func (p port) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m model
	req.State.Get(ctx, &m)
	if err := remove(m.ID.ValueString(), p.slip); err != nil {
		resp.Diagnostics.AddError("Cannot delete", err.Error())
	}
}

type importable struct{ port }

func (importable) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}
