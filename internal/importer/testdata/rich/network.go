package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
)

type network struct{}

type networkModel struct {
	ID     string  `tfsdk:"id"`
	Name   *string `tfsdk:"name"`
	Peer   *string `tfsdk:"peer"`
	Note   *string `tfsdk:"note"`
	Secret *string `tfsdk:"secret"`
	Etag   *string `tfsdk:"etag"`
	Zone   *string `tfsdk:"zone"`
	MTU    int64   `tfsdk:"mtu"`
}

func (network) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "files_network"
}

func (network) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":     schema.StringAttribute{Computed: true},
		"name":   schema.StringAttribute{Required: true},
		"peer":   schema.StringAttribute{Optional: true},
		"note":   schema.StringAttribute{Optional: true},
		"secret": schema.StringAttribute{Optional: true, Sensitive: true},
		"etag":   schema.StringAttribute{Computed: true},
		"zone":   schema.StringAttribute{Optional: true, Computed: true},
		"mtu":    schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(1500)},
	}
}

func (network) IdentitySchema(
	_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse,
) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{
		"id": identityschema.StringAttribute{RequiredForImport: true},
	}
}

func (network) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	m := networkModel{MTU: 1500}
	req.State.GetAttribute(ctx, path.Root("id"), &m.ID)
	resp.Identity.SetAttribute(ctx, path.Root("id"), m.ID)
	if load(m.ID, &m) {
		resp.State.Set(ctx, m)
	} else {
		resp.State.RemoveResource(ctx)
	}
}

func (network) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if strings.Contains(req.ID, "/") {
		resp.Diagnostics.AddError("Malformed id", "An id has no slash.")
	}
	// A network can be imported by its name too, through a file that holds its id.
	if load("names/"+req.ID, &req.ID) {
		resp.State.SetAttribute(ctx, path.Root("id"), req.ID)
		return
	}
	resource.ImportStatePassthroughWithIdentity(ctx, path.Root("id"), path.Root("id"), req, resp)
}

func (network) ListResourceConfigSchema(
	context.Context, list.ListResourceSchemaRequest, *list.ListResourceSchemaResponse,
) {
}

func (network) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	paths, _ := filepath.Glob(filepath.Join(dir, "net-*.json"))
	stream.Results = func(push func(list.ListResult) bool) {
		for _, file := range paths {
			result := req.NewListResult(ctx)
			result.DisplayName = strings.TrimSuffix(filepath.Base(file), ".json")
			if result.Identity.SetAttribute(ctx, path.Root("id"), result.DisplayName); !push(result) {
				return
			}
		}
	}
}

func (network) Create(context.Context, resource.CreateRequest, *resource.CreateResponse) {
	panic("a write")
}
func (network) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {
	panic("a write")
}
func (network) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {
	panic("a write")
}
