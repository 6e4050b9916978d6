package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"example.com/terraform-provider-files/internal/api"
)

// A counter has a numeric id, and the names that Pulumi's SDKs spell in a way of their own.
type counter struct{ client api.Client }

type counterModel struct {
	ID           types.Int64  `tfsdk:"id"`
	Name         types.String `tfsdk:"name"`
	Start        types.Int64  `tfsdk:"start"`
	Step         types.Int64  `tfsdk:"step"`
	ElementType  types.String `tfsdk:"element_type"`
	ResourceName types.String `tfsdk:"resource_name"`
	Print        types.String `tfsdk:"print"`
	Forwarded    types.Bool   `tfsdk:"use_x_forwarded_for"`
}

func (r *counter) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_counter"
}

func (r *counter) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
		"id":                  schema.Int64Attribute{Computed: true},
		"name":                schema.StringAttribute{Required: true},
		"start":               schema.Int64Attribute{Required: true},
		"step":                schema.Int64Attribute{Optional: true},
		"element_type":        schema.StringAttribute{Optional: true},
		"resource_name":       schema.StringAttribute{Optional: true},
		"print":               schema.StringAttribute{Optional: true},
		"use_x_forwarded_for": schema.BoolAttribute{Optional: true},
	}}
}

func (r *counter) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.client, _ = req.ProviderData.(api.Client)
}

func (r *counter) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m counterModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	m.ID = types.Int64Value(m.Start.ValueInt64() + 1)
	if err := r.client.Put("create", fmt.Sprint(m.ID), api.Item{Name: m.Name.ValueString()}); err != nil {
		resp.Diagnostics.AddError("Cannot create the counter", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (r *counter) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (r *counter) Update(_ context.Context, _ resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics.AddError("Cannot update a counter", "")
}

func (r *counter) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m counterModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if err := r.client.Delete(fmt.Sprint(m.ID), m.Name.ValueString()); err != nil {
		resp.Diagnostics.AddError("Cannot delete the counter", err.Error())
	}
}
