package provider

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"example.com/terraform-provider-files/internal/api"
)

type item struct{ client api.Client }

type model struct {
	ID     types.String `tfsdk:"id"`
	Name   types.String `tfsdk:"name"`
	Value  types.String `tfsdk:"value"`
	Parent types.String `tfsdk:"parent"`
	Secret types.String `tfsdk:"secret"`
}

func (m model) item() api.Item {
	return api.Item{Name: m.Name.ValueString(), Value: m.Value.ValueStringPointer(), Parent: m.Parent.ValueStringPointer(), Secret: m.Secret.ValueStringPointer()}
}

func (r *item) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + typeSuffix
}

func (r *item) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Version: schemaVersion, Attributes: map[string]schema.Attribute{
		"id":     schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name":   schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"value":  schema.StringAttribute{Optional: true},
		"parent": schema.StringAttribute{Optional: true},
		"secret": schema.StringAttribute{Optional: true, Sensitive: true},
	}}
}

func (r *item) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.client, _ = req.ProviderData.(api.Client)
}

func (r *item) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	m.ID = types.StringValue(m.Name.ValueString() + "-" + rand.Text()[:8])
	if err := r.client.Put("create", m.ID.ValueString(), m.item()); err != nil {
		resp.Diagnostics.AddError("Cannot create the item", err.Error()+" "+m.Secret.ValueString())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (r *item) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m model
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	got, err := r.client.Get(m.ID.ValueString())
	if errors.Is(err, fs.ErrNotExist) {
		resp.State.RemoveResource(ctx)
		return
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot read the item", err.Error())
		return
	}
	m.Name = types.StringValue(got.Name)
	m.Value, m.Parent, m.Secret = types.StringPointerValue(got.Value), types.StringPointerValue(got.Parent), types.StringPointerValue(got.Secret)
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (r *item) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	if err := r.client.Put("update", m.ID.ValueString(), m.item()); err != nil {
		resp.Diagnostics.AddError("Cannot update the item", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (r *item) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m model
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if brokenDelete {
		resp.Diagnostics.AddError("Cannot delete the item", "This build's Delete is broken.")
		return
	}
	err := r.client.Delete(m.ID.ValueString(), m.Name.ValueString())
	if err != nil && (strictDelete || !errors.Is(err, fs.ErrNotExist)) {
		resp.Diagnostics.AddError("Cannot delete the item", err.Error())
	}
}

func (r *item) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}
