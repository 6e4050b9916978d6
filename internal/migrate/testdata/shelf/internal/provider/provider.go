package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"example.com/terraform-provider-shelf/internal/api"
)

func New(version string) func() *schema.Provider {
	return func() *schema.Provider {
		return &schema.Provider{
			Schema: map[string]*schema.Schema{
				// This is served as optional or as required, depending on the environment.
				"dir":   {Type: schema.TypeString, Required: true, DefaultFunc: schema.EnvDefaultFunc("SHELF_DIR", nil)},
				"hosts": {Type: schema.TypeList, Optional: true, Deprecated: "Unused.", Elem: &schema.Schema{Type: schema.TypeString}},
				"retry": {
					Type: schema.TypeList, Optional: true, MaxItems: 1, Description: "How to try again.",
					Elem: &schema.Resource{Schema: map[string]*schema.Schema{
						"times": {Type: schema.TypeInt, Optional: true, Default: 3},
					}},
				},
			},
			ResourcesMap: map[string]*schema.Resource{
				"shelf_box": resourceBox(),
				"shelf_odd": resourceOdd(),
			},
			DataSourcesMap: map[string]*schema.Resource{
				"shelf_box": dataSourceBox(),
			},
			ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
				return &api.Client{Dir: d.Get("dir").(string)}, nil
			},
		}
	}
}
