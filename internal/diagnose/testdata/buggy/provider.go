package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

type files struct{}

type client struct{ region string }

func (files) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "files"
}

func (files) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"token": schema.StringAttribute{Optional: true, Sensitive: true}}
}

func (files) Configure(_ context.Context, _ provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	resp.ResourceData = &client{}
}

func (files) Resources(context.Context) []func() resource.Resource {
	if bug == "schema" {
		return []func() resource.Resource{func() resource.Resource { return &gadget{} }}
	}
	return []func() resource.Resource{func() resource.Resource { return &thing{} }}
}

func (files) DataSources(context.Context) []func() datasource.DataSource { return nil }
