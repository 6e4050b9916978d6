// The shelf provider is written with SDKv2, and has each thing that a port by hand tends to get wrong.
package main

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"example.com/terraform-provider-shelf/internal/provider"
)

func main() {
	plugin.Serve(&plugin.ServeOpts{
		ProviderAddr: "registry.terraform.io/example/shelf",
		ProviderFunc: provider.New("dev"),
	})
}
