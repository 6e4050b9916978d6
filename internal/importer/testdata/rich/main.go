// This takes the place of the files provider's main package. Its objects are DIR/ID.json, and it can only read them.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
)

func main() {
	mux, err := tf5muxserver.NewMuxServer(context.Background(), providerserver.NewProtocol5(files{}), sdk().GRPCProvider)
	if err == nil {
		err = tf5server.Serve("registry.terraform.io/acme/files", mux.ProviderServer)
	}
	if err != nil {
		log.Fatal(err)
	}
}

var dir string

func load(id string, object any) bool {
	data, err := os.ReadFile(filepath.Join(dir, id+".json"))
	return err == nil && json.Unmarshal(data, object) == nil
}

type files struct{}

func (files) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "files"
}

func (files) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"dir":  schema.StringAttribute{Required: true},
		"auth": schema.StringAttribute{Required: true, Sensitive: true},
	}
}

func (files) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var auth string
	req.Config.GetAttribute(ctx, path.Root("dir"), &dir)
	if req.Config.GetAttribute(ctx, path.Root("auth"), &auth); auth != "s3cret-auth" {
		resp.Diagnostics.AddError("Not signed in", "")
	}
}

func (files) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return network{} }}
}

func (files) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{func() list.ListResource { return network{} }}
}

func (files) DataSources(context.Context) []func() datasource.DataSource { return nil }
