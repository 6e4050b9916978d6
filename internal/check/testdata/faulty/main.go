// This takes the place of the files provider's main package. It serves files_new on the
// framework and files_old on SDKv2. In both, an object's name is the switch for its bug.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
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

type files struct{}

func (files) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "files"
}

func (files) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (files) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (files) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return newer{} }}
}

func (files) DataSources(context.Context) []func() datasource.DataSource { return nil }
