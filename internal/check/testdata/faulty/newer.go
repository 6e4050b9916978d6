package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"example.com/terraform-provider-files/internal/api"
)

var newAPI = service{api.Client{Dir: "new"}}

type newer struct{}

type model struct {
	ID     types.String `tfsdk:"id"`
	Name   types.String `tfsdk:"name"`
	Value  types.String `tfsdk:"value"`
	Secret types.String `tfsdk:"secret"`
}

func (m model) item() api.Item {
	return api.Item{Name: m.Name.ValueString(), Value: m.Value.ValueStringPointer(), Secret: m.Secret.ValueStringPointer()}
}

func (newer) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_new"
}

func (newer) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Version: 0, Attributes: map[string]schema.Attribute{
		"id":     schema.StringAttribute{Computed: true},
		"name":   schema.StringAttribute{Required: true},
		"value":  schema.StringAttribute{Optional: true},
		"secret": schema.StringAttribute{Optional: true, Sensitive: true},
	}}
}

func (newer) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var m model
	if !req.Plan.Raw.IsNull() && !req.Plan.Get(ctx, &m).HasError() && m.Name.ValueString() == "restless" {
		resp.Plan.SetAttribute(ctx, path.Root("id"), types.StringUnknown())
	}
	if m.Name.ValueString() == "unplannable" {
		resp.Plan.SetAttribute(ctx, path.Root("value"), "other")
	}
}

func (newer) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m model
	req.Plan.Get(ctx, &m)
	if err := newAPI.write("create", m.item()); err != nil {
		resp.Diagnostics.AddError("Cannot create", err.Error())
		return
	}
	if m.ID = m.Name; m.Name.ValueString() == "inconsistent" {
		m.Value = types.StringNull()
	}
	resp.State.Set(ctx, m)
}

func (newer) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m model
	req.State.Get(ctx, &m)
	switch item, err := newAPI.read(m.ID.ValueString(), m.item()); {
	case err != nil:
		resp.Diagnostics.AddError("Cannot read", err.Error())
	case item == nil:
		resp.State.RemoveResource(ctx)
	default:
		resp.State.Set(ctx, model{m.ID, m.ID, types.StringPointerValue(item.Value), types.StringPointerValue(item.Secret)})
	}
}

func (newer) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m model
	req.Plan.Get(ctx, &m)
	if err := newAPI.write("update", m.item()); err != nil {
		resp.Diagnostics.AddError("Cannot update", err.Error())
	}
	m.ID = m.Name
	resp.State.Set(ctx, m)
}

func (newer) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m model
	req.State.Get(ctx, &m)
	if err := newAPI.delete(m.ID.ValueString()); err != nil {
		resp.Diagnostics.AddError("Cannot delete", err.Error())
	}
}

func (newer) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id, err := newAPI.importID(req.ID)
	if err != nil {
		resp.Diagnostics.AddError("Bad id", err.Error())
	}
	resp.State.SetAttribute(ctx, path.Root("id"), id)
}
