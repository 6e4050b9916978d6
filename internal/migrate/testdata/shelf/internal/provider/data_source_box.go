package provider

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"example.com/terraform-provider-shelf/internal/api"
)

func dataSourceBox() *schema.Resource {
	return &schema.Resource{
		Read: withClient(func(client *api.Client, d *schema.ResourceData) error {
			box, err := client.Get(d.Get("name").(string))
			if err != nil {
				return err
			}
			d.SetId(d.Get("prefix").(string) + box.Name + d.Get("format.0.suffix").(string))
			return setCommon(d, box)
		}),
		Schema: map[string]*schema.Schema{
			"name":   {Type: schema.TypeString, Required: true},
			"prefix": {Type: schema.TypeString, Optional: true, Default: "box/"},
			"note":   {Type: schema.TypeString, Computed: true},
			"format": {
				Type:     schema.TypeList,
				Optional: true,
				Elem: &schema.Resource{Schema: map[string]*schema.Schema{
					"suffix": {Type: schema.TypeString, Optional: true, Default: "!"},
				}},
			},
			"slot": {
				Type:     schema.TypeSet,
				Computed: true,
				Elem: &schema.Resource{Schema: map[string]*schema.Schema{
					"name":   {Type: schema.TypeString, Computed: true},
					"depth":  {Type: schema.TypeInt, Computed: true},
					"serial": {Type: schema.TypeString, Computed: true},
				}},
			},
		},
	}
}

func withClient(read func(*api.Client, *schema.ResourceData) error) schema.ReadFunc {
	return func(d *schema.ResourceData, meta any) error { return read(meta.(*api.Client), d) }
}
