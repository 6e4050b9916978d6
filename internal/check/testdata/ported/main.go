// This takes the place of the files provider's main package. It serves the same types from SDKv2 or, once isPorted,
// from the framework. A type's name says which usual slip its port has.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"

	"example.com/terraform-provider-files/internal/api"
)

const isPorted = false

var slips = []string{
	"sound", "import", "replace", "id", "empty", "default", "lax", "strict", "suppress", "created", "read", "version",
}

var client = api.Client{Dir: "api"}

func main() {
	var serve func() tfprotov5.ProviderServer = sdk().GRPCProvider
	if isPorted {
		serve = providerserver.NewProtocol5(files{})
	}
	if err := tf5server.Serve("registry.terraform.io/acme/files", serve); err != nil {
		log.Fatal(err)
	}
}

type files struct{}

func (files) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "files"
}

func (files) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (files) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (files) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (files) Resources(context.Context) (all []func() resource.Resource) {
	for _, slip := range slips {
		all = append(all, func() resource.Resource {
			if slip == "import" {
				return port{slip}
			}
			return importable{port{slip}}
		})
	}
	return all
}
