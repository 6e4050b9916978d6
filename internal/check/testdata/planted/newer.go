package main

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type newer struct{ api server }

type model struct {
	ID          types.String `tfsdk:"id"`
	Token       types.String `tfsdk:"token"`
	Name        *string      `tfsdk:"name"`
	Region      *string      `tfsdk:"region"`
	Note        *string      `tfsdk:"note"`
	Comment     *string      `tfsdk:"comment"`
	Motto       *string      `tfsdk:"motto"`
	Description *string      `tfsdk:"description"`
	Slug        *string      `tfsdk:"short"`
	Labels      []string     `tfsdk:"labels"`
	Visible     *bool        `tfsdk:"visible"`
	Serial      *int64       `tfsdk:"serial"`
	Tuning      []tuning     `tfsdk:"tuning"`
}

type tuning struct {
	Level *int64 `tfsdk:"level"`
}

func (m model) object() object {
	o := object{
		Name: text(m.Name), Region: text(m.Region), Note: m.Note, Comment: m.Comment, Motto: m.Motto, Slug: m.Slug,
		Description: m.Description, Labels: m.Labels, Visible: m.Visible, Serial: m.Serial, Token: m.Token.ValueString(),
	}
	if len(m.Tuning) > 0 {
		o.Level = m.Tuning[0].Level
	}
	return o
}

func modelOf(o object) model {
	m := model{
		ID: types.StringValue(o.ID), Token: types.StringValue(o.Token), Name: &o.Name, Region: &o.Region,
		Note: o.Note, Comment: o.Comment, Motto: o.Motto, Description: o.Description, Slug: o.Slug,
		Labels: o.Labels, Visible: o.Visible, Serial: o.Serial, Tuning: []tuning{},
	}
	if o.Level != nil {
		m.Tuning = []tuning{{o.Level}}
	}
	return m
}

func failed(diagnostics *diag.Diagnostics, err error) bool {
	if err != nil {
		diagnostics.AddError("The server says no", err.Error())
	}
	return diagnostics.HasError()
}

func when(on bool, modifier planmodifier.String) []planmodifier.String {
	if !on {
		return nil
	}
	return []planmodifier.String{modifier}
}

func (*newer) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_new"
}

func (r *newer) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.api, _ = req.ProviderData.(server)
}

func (*newer) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	stable, optional := stringplanmodifier.UseStateForUnknown(), schema.StringAttribute{Optional: true}
	idIsStable := !bug("needless-replace") && !bug("unknown-id") && !bug("rename-copies")
	resp.Schema = schema.Schema{
		Attributes: map[string]schema.Attribute{
			"id":     schema.StringAttribute{Computed: true, PlanModifiers: when(idIsStable, stable)},
			"token":  schema.StringAttribute{Computed: true, Sensitive: !bug("not-sensitive"), PlanModifiers: when(true, stable)},
			"name":   schema.StringAttribute{Required: true},
			"region": schema.StringAttribute{Required: true, PlanModifiers: when(!bug("immutable"), stringplanmodifier.RequiresReplace())},
			"note":   optional, "comment": optional, "motto": optional, "description": optional, "short": optional,
			"labels":  schema.ListAttribute{Optional: true, ElementType: types.StringType},
			"visible": schema.BoolAttribute{Optional: true, Computed: true, Default: booldefault.StaticBool(true)},
			"serial":  schema.Int64Attribute{Optional: true},
		},
		Blocks: map[string]schema.Block{"tuning": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{
			Attributes: map[string]schema.Attribute{"level": schema.Int64Attribute{Required: true}},
		}}},
	}
}

func (*newer) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var region types.String
	var blocks types.List
	req.Config.GetAttribute(ctx, path.Root("region"), &region)
	req.Config.GetAttribute(ctx, path.Root("tuning"), &blocks)
	if region.ValueString() == "" && (!region.IsUnknown() || bug("unknown-validator")) {
		resp.Diagnostics.AddError("The region is empty", "Give one.")
	}
	if len(blocks.Elements()) > 1 {
		resp.Diagnostics.AddError("There is too much tuning", "Give one block at most.")
	}
}

func (r *newer) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if o, err := r.api.createThing(plan.object()); !failed(&resp.Diagnostics, err) {
		resp.State.Set(ctx, modelOf(o))
	}
}

func (r *newer) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state model
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	if o, err := r.api.readThing(state.ID.ValueString(), state.object()); errors.Is(err, errNotFound) {
		resp.State.RemoveResource(ctx)
	} else if !failed(&resp.Diagnostics, err) {
		resp.State.Set(ctx, modelOf(o))
	}
}

func (r *newer) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, state model
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	id := state.ID
	if bug("unknown-id") {
		id = plan.ID
	}
	if o, err := r.api.updateThing(id.ValueString(), plan.object(), state.object()); !failed(&resp.Diagnostics, err) {
		resp.State.Set(ctx, modelOf(o))
	}
}

func (r *newer) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var id string
	req.State.GetAttribute(ctx, path.Root("id"), &id)
	failed(&resp.Diagnostics, r.api.delete(id))
}

func (*newer) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}

type newerChild struct{ api server }

type childModel struct {
	ID     types.String `tfsdk:"id"`
	Name   types.String `tfsdk:"name"`
	Parent types.String `tfsdk:"parent_id"`
}

func childModelOf(o object) childModel {
	return childModel{types.StringValue(o.ID), types.StringValue(o.Name), types.StringValue(o.Parent)}
}

func (*newerChild) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_new_child"
}

func (r *newerChild) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.api, _ = req.ProviderData.(server)
}

func (*newerChild) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	fixed := schema.StringAttribute{Required: true, PlanModifiers: when(true, stringplanmodifier.RequiresReplace())}
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
		"id": schema.StringAttribute{Computed: true}, "name": fixed, "parent_id": fixed,
	}}
}

func (r *newerChild) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan childModel
	req.Plan.Get(ctx, &plan)
	o, err := r.api.create(object{Name: plan.Name.ValueString(), Parent: plan.Parent.ValueString()})
	if !failed(&resp.Diagnostics, err) {
		resp.State.Set(ctx, childModelOf(o))
	}
}

func (r *newerChild) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state childModel
	req.State.Get(ctx, &state)
	if o, err := r.api.get(state.ID.ValueString()); err != nil {
		resp.State.RemoveResource(ctx)
	} else {
		resp.State.Set(ctx, childModelOf(o))
	}
}

func (*newerChild) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}

func (r *newerChild) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state childModel
	req.State.Get(ctx, &state)
	failed(&resp.Diagnostics, r.api.deleteChild(state.ID.ValueString()))
}

func (*newerChild) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}
