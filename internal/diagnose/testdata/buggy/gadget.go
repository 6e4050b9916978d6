package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// A gadget has a faulty schema, and the provider serves it only when $BUG asks for that.
type gadget struct{ thing }

func (*gadget) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_gadget"
}

func (*gadget) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"note": schema.StringAttribute{Optional: true, Default: stringdefault.StaticString("none")},
		"box": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
			"tags": schema.ListAttribute{Optional: true},
		}},
		"tags": schema.ListAttribute{Optional: true, ElementType: types.StringType},
	}
}
