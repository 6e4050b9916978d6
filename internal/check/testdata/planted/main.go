// This takes the place of the files provider's main package. It serves one thing and its child twice: as files_new and
// files_new_child on the framework, and as files_old and files_old_child on SDKv2. Both are sound, until
// the variable BUGS names some of their switches.
package main

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
)

func bug(name string) bool { return slices.Contains(strings.Fields(os.Getenv("BUGS")), name) }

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

func (files) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
		"dir": schema.StringAttribute{Required: true}, "endpoint": schema.StringAttribute{Optional: true},
	}}
}

func (files) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var config struct {
		Dir      types.String `tfsdk:"dir"`
		Endpoint types.String `tfsdk:"endpoint"`
	}
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	if config.Endpoint.IsUnknown() && bug("default-host") {
		resp.Diagnostics.AddError("Cannot sign in", signInAtDefaultHost().Error())
	}
	if config.Dir.IsUnknown() && !bug("unknown-provider") {
		return
	}
	if config.Dir.ValueString() == "" {
		resp.Diagnostics.AddError("The folder is missing", "Set dir.")
	}
	resp.ResourceData = server{config.Dir.ValueString() + "/new"}
}

// signInAtDefaultHost opens no connection, and says which one it would have.
func signInAtDefaultHost() error {
	dial := func(_ context.Context, _, address string) (net.Conn, error) {
		return nil, errors.New("dialled " + address)
	}
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: dial}}
	_, err := client.Get("https://default.invalid")
	return err
}

func (files) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &newer{} },
		func() resource.Resource { return &newerChild{} },
	}
}

func (files) DataSources(context.Context) []func() datasource.DataSource { return nil }
