package provider

import (
	"cmp"
	"context"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"example.com/terraform-provider-files/internal/api"
)

type files struct{ version string }

func New(version string) func() provider.Provider {
	return func() provider.Provider { return &files{version} }
}

func (p *files) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "files"
	resp.Version = p.version
}

func (p *files) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
		"dir":   schema.StringAttribute{Optional: true},
		"token": schema.StringAttribute{Optional: true, Sensitive: true},
	}}
}

func (p *files) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var config struct {
		Dir   types.String `tfsdk:"dir"`
		Token types.String `tfsdk:"token"`
	}
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	if token := cmp.Or(config.Token.ValueString(), os.Getenv("FILES_AUTH")); token != "" {
		resp.Diagnostics.AddWarning("Signed in", "The service accepted "+token+".")
	}
	resp.ResourceData = api.Client{Dir: cmp.Or(config.Dir.ValueString(), os.Getenv("FILES_DIR"), "api"), Build: stamp}
}

func (p *files) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return &item{} }}
}

func (p *files) DataSources(context.Context) []func() datasource.DataSource { return nil }
