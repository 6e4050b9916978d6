//go:build deps

package main

// Stories that turn this module into an SDKv2 or muxed provider need these in go.sum.
import (
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-log/tflog"
	_ "github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	_ "github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)
