// This takes the place of the files provider's main package. $BUG chooses what goes wrong.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
)

var bug = os.Getenv("BUG")

func main() {
	switch bug {
	case "banner":
		fmt.Println("starting the files provider")
	case "fatal-start":
		log.Fatal("FILES_REGION is not set")
	case "panic-start":
		var regions []string
		log.Print(regions[len(bug)])
	case "http-sdk":
		serveLegacy()
		return
	}
	framework := providerserver.NewProtocol5(files{})
	mux, err := tf5muxserver.NewMuxServer(context.Background(), framework, legacy().GRPCProvider)
	if err == nil {
		err = tf5server.Serve("registry.terraform.io/acme/files", mux.ProviderServer)
	}
	if err != nil {
		log.Fatal(err)
	}
}
