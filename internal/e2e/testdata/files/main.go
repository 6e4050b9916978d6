// The files provider keeps one JSON file per object, so that tests can count them.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"example.com/terraform-provider-files/internal/provider"
)

var version = "dev"

func main() {
	opts := providerserver.ServeOpts{Address: "registry.terraform.io/acme/files"}
	if err := providerserver.Serve(context.Background(), provider.New(version), opts); err != nil {
		log.Fatal(err)
	}
}
