package main

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"example.com/terraform-provider-files/internal/api"
)

func sdk() *schema.Provider {
	resources := map[string]*schema.Resource{}
	for _, slip := range slips {
		resources["files_"+slip] = original(slip)
	}
	return &schema.Provider{ResourcesMap: resources}
}

func original(slip string) *schema.Resource {
	value := &schema.Schema{Type: schema.TypeString, Optional: true}
	r := &schema.Resource{
		Schema: map[string]*schema.Schema{
			"name":  {Type: schema.TypeString, Required: true, ForceNew: true},
			"value": value,
			"link":  {Type: schema.TypeString, Computed: true},
		},
		CreateContext: write, ReadContext: read, UpdateContext: write,
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return diag.FromErr(remove(d.Id(), slip))
		},
		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
	}
	switch slip {
	case "default":
		value.Default = "plain"
	case "lax":
		value.ValidateFunc = func(v any, _ string) ([]string, []error) {
			if strings.Contains(v.(string), " ") {
				return nil, []error{errors.New("it must be one word")}
			}
			return nil, nil
		}
	case "suppress":
		value.DiffSuppressFunc = func(_, a, b string, _ *schema.ResourceData) bool { return strings.EqualFold(a, b) }
	case "version":
		r.SchemaVersion = 1
	}
	return r
}

func write(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	if d.Id() == "" {
		d.SetId(rand.Text())
	}
	value := d.Get("value").(string)
	if err := client.Put("write", d.Id(), api.Item{Name: d.Get("name").(string), Value: &value}); err != nil {
		return diag.FromErr(err)
	}
	return read(ctx, d, nil)
}

func read(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	item, err := client.Get(d.Id())
	if err != nil {
		d.SetId("")
		return nil
	}
	return diag.FromErr(errors.Join(d.Set("name", item.Name), d.Set("value", item.Value), d.Set("link", "/"+item.Name)))
}

// remove has one bug, which is the same before and after the port.
func remove(id, slip string) error {
	if err := client.Delete(id, id); !errors.Is(err, fs.ErrNotExist) || slip == "lax" {
		return err
	}
	return nil
}
