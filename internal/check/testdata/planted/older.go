package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func sdk() *schema.Provider {
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"dir": {Type: schema.TypeString, Required: true}, "endpoint": {Type: schema.TypeString, Optional: true},
		},
		ResourcesMap: map[string]*schema.Resource{
			"files_old": older(), "files_old_child": olderChild(), "files_idea": idea(),
		},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			return server{d.Get("dir").(string) + "/old"}, nil
		},
	}
}

func older() *schema.Resource {
	optional := func() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }
	return &schema.Resource{
		CreateContext: createOld,
		ReadContext:   readOld,
		UpdateContext: updateOld,
		DeleteContext: deleteOld,
		CustomizeDiff: diffOld,
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		UseJSONNumber: true,
		Schema: map[string]*schema.Schema{
			"token":  {Type: schema.TypeString, Computed: true, Sensitive: !bug("not-sensitive")},
			"ref":    {Type: schema.TypeString, Computed: true},
			"name":   {Type: schema.TypeString, Required: true},
			"region": {Type: schema.TypeString, Required: true, ForceNew: !bug("immutable")},
			"note":   optional(), "comment": optional(), "motto": optional(), "description": optional(), "short": optional(),
			"labels":  {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"visible": {Type: schema.TypeBool, Optional: true, Default: true},
			"serial":  {Type: schema.TypeInt, Optional: true},
			"tuning": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{
				Schema: map[string]*schema.Schema{"level": {Type: schema.TypeInt, Required: true}},
			}},
		},
	}
}

func diffOld(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if d.Get("region") == "" && (d.NewValueKnown("region") || bug("unknown-validator")) {
		return errors.New("no region was given")
	}
	if bug("needless-replace") && len(d.GetChangedKeysPrefix("")) > 0 {
		return d.SetNewComputed("ref")
	}
	return nil
}

func objectFrom(get func(string) any) object {
	optional := func(name string) *string {
		if get(name) == "" {
			return nil
		}
		return ptr(get(name).(string))
	}
	o := object{
		Name: get("name").(string), Region: get("region").(string), Token: get("token").(string),
		Note: optional("note"), Comment: optional("comment"), Motto: optional("motto"), Slug: optional("short"),
		Description: optional("description"), Visible: ptr(get("visible").(bool)), Serial: ptr(int64(get("serial").(int))),
	}
	for _, label := range get("labels").([]any) {
		o.Labels = append(o.Labels, label.(string))
	}
	if len(get("tuning").([]any)) > 0 {
		o.Level = ptr(int64(get("tuning.0.level").(int)))
	}
	return o
}

func setOld(d *schema.ResourceData, o object) diag.Diagnostics {
	var tuning []any
	if o.Level != nil {
		tuning = append(tuning, map[string]any{"level": int(*o.Level)})
	}
	d.SetId(o.ID)
	for name, value := range map[string]any{
		"ref": o.ID, "token": o.Token, "name": o.Name, "region": o.Region, "note": text(o.Note), "comment": text(o.Comment),
		"motto": text(o.Motto), "description": text(o.Description), "short": text(o.Slug), "labels": o.Labels,
		"visible": *o.Visible, "serial": int(*o.Serial), "tuning": tuning,
	} {
		if err := d.Set(name, value); err != nil {
			return diag.FromErr(err)
		}
	}
	return nil
}

func createOld(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	o, err := meta.(server).createThing(objectFrom(d.Get))
	if err != nil {
		return diag.FromErr(err)
	}
	return setOld(d, o)
}

func readOld(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	o, err := meta.(server).readThing(d.Id(), objectFrom(d.Get))
	if err != nil {
		d.SetId("")
		return nil
	}
	if bug("kept-refused") {
		o.Name = cmp.Or(d.Get("name").(string), o.Name)
	}
	return setOld(d, o)
}

func updateOld(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	before := objectFrom(func(name string) any {
		old, _ := d.GetChange(name)
		return old
	})
	o, err := meta.(server).updateThing(d.Id(), objectFrom(d.Get), before)
	if err != nil {
		return diag.FromErr(err)
	}
	return setOld(d, o)
}

// deleteOld goes by the name. That is sound while Read puts a refused name right, as the engine refreshes first.
func deleteOld(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	if o, err := meta.(server).get(d.Id()); err == nil && o.Name != d.Get("name") {
		if bug("kept-refused") {
			return nil // It takes not-found for success.
		}
		return diag.FromErr(errNotFound)
	}
	return diag.FromErr(meta.(server).delete(d.Id()))
}

func olderChild() *schema.Resource {
	return &schema.Resource{
		CreateContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			o, err := meta.(server).create(object{Name: d.Get("name").(string), Parent: d.Get("parent_id").(string)})
			if err == nil {
				d.SetId(o.ID)
			}
			return diag.FromErr(err)
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			o, _ := meta.(server).get(d.Id())
			d.SetId(o.ID)
			return diag.FromErr(errors.Join(d.Set("name", o.Name), d.Set("parent_id", o.Parent)))
		},
		DeleteContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			return diag.FromErr(meta.(server).deleteChild(d.Id()))
		},
		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		Schema: map[string]*schema.Schema{
			"name":      {Type: schema.TypeString, Required: true, ForceNew: true},
			"parent_id": {Type: schema.TypeString, Required: true, ForceNew: true},
		},
	}
}

// An idea exists only in the state.
func idea() *schema.Resource {
	return &schema.Resource{
		CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			d.SetId(d.Get("name").(string))
			return nil
		},
		ReadContext:   schema.NoopContext,
		DeleteContext: schema.NoopContext,
		Importer: &schema.ResourceImporter{
			StateContext: func(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
				return []*schema.ResourceData{d}, d.Set("name", d.Id())
			},
		},
		Schema: map[string]*schema.Schema{
			"name": {Type: schema.TypeString, Required: true, ForceNew: true},
			"note": {Type: schema.TypeString, Optional: true, ForceNew: true},
		},
	}
}
