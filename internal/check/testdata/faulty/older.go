package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"example.com/terraform-provider-files/internal/api"
)

var oldAPI = service{api.Client{Dir: "old"}}

func sdk() *schema.Provider {
	plain := older()
	plain.Importer = nil
	resources := map[string]*schema.Resource{"files_old": older(), "files_plain": plain, "files_unused": older()}
	return &schema.Provider{ResourcesMap: resources}
}

func older() *schema.Resource {
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"name":   {Type: schema.TypeString, Required: true},
			"value":  {Type: schema.TypeString, Optional: true},
			"secret": {Type: schema.TypeString, Optional: true, Sensitive: true},
			"serial": {Type: schema.TypeString, Computed: true},
		},
		CreateContext: writeOld("create"), ReadContext: readOld, UpdateContext: writeOld("update"), DeleteContext: deleteOld,
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if d.Get("name") == "restless" {
				return d.SetNewComputed("serial")
			}
			return nil
		},
		Importer: &schema.ResourceImporter{StateContext: func(
			_ context.Context, d *schema.ResourceData, _ any,
		) ([]*schema.ResourceData, error) {
			id, err := oldAPI.importID(d.Id())
			d.SetId(id)
			return []*schema.ResourceData{d}, err
		}},
	}
}

func itemOf(d *schema.ResourceData) api.Item {
	return api.Item{
		Name:   d.Get("name").(string),
		Value:  ptr(d.Get("value").(string)),
		Secret: ptr(d.Get("secret").(string)),
	}
}

func writeOld(op string) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		if err := oldAPI.write(op, itemOf(d)); err != nil {
			return diag.FromErr(err)
		}
		// SDKv2 is excused every other difference from its plan.
		if d.Get("name") == "inconsistent" {
			return diag.FromErr(oldAPI.delete("inconsistent"))
		}
		d.SetId(d.Get("name").(string))
		return diag.FromErr(d.Set("serial", "1"))
	}
}

func readOld(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	item, err := oldAPI.read(d.Id(), itemOf(d))
	if err != nil {
		return diag.FromErr(err)
	}
	if item == nil {
		d.SetId("")
		return nil
	}
	d.Set("name", d.Id())
	d.Set("value", item.Value)
	d.Set("secret", item.Secret)
	return diag.FromErr(d.Set("serial", "1"))
}

func deleteOld(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	return diag.FromErr(oldAPI.delete(d.Id()))
}
