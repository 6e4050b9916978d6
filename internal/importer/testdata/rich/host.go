package main

import "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

func sdk() *schema.Provider {
	write := func(*schema.ResourceData, any) error { panic("a write") }
	text := &schema.Schema{Type: schema.TypeString}
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"dir":  {Type: schema.TypeString, Required: true},
			"auth": {Type: schema.TypeString, Required: true, Sensitive: true},
		},
		ResourcesMap: map[string]*schema.Resource{"files_host": {
			Schema: map[string]*schema.Schema{
				"password": {Type: schema.TypeString, Required: true, Sensitive: true},
				"backups":  {Type: schema.TypeList, Optional: true, Elem: text},
				"routes":   {Type: schema.TypeMap, Optional: true, Elem: text},
				"for":      {Type: schema.TypeString, Optional: true, Sensitive: true},
				"url":      {Type: schema.TypeString, Optional: true},
				"spare":    {Type: schema.TypeBool, Optional: true},
				"public":   {Type: schema.TypeBool, Optional: true, Default: true},
				"size_gb":  {Type: schema.TypeInt, Optional: true, ConflictsWith: []string{"size_mb"}},
				"size_mb":  {Type: schema.TypeInt, Optional: true, ConflictsWith: []string{"size_gb"}},
				"image":    {Type: schema.TypeString, Optional: true, Computed: true, ExactlyOneOf: []string{"image", "snapshot"}},
				"snapshot": {Type: schema.TypeString, Optional: true, Computed: true, ExactlyOneOf: []string{"image", "snapshot"}},
				"nic": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
					"network": {Type: schema.TypeString, Required: true},
					"key":     {Type: schema.TypeString, Optional: true, Sensitive: true},
				}}},
			},
			Create: write, Update: write, Delete: write, Read: readHost,
			Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		}},
	}
}

func readHost(d *schema.ResourceData, _ any) error {
	var fields map[string]any
	if !load(d.Id(), &fields) {
		d.SetId("")
	}
	for name, value := range fields {
		d.Set(name, value)
	}
	return nil
}
