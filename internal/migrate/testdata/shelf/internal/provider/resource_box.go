// Copyright the authors of tfdev.

package provider

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"example.com/terraform-provider-shelf/internal/api"
)

const sizeKey = "size"

// resourceBox describes a box on the shelf.
func resourceBox() *schema.Resource {
	return &schema.Resource{
		Description:   `A "box".`,
		CreateContext: boxCreate,
		ReadContext:   boxRead,
		UpdateContext: boxUpdate,
		DeleteContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			return diag.FromErr(meta.(*api.Client).Delete(d.Id()))
		},
		Importer:       &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		Timeouts:       &schema.ResourceTimeout{Default: schema.DefaultTimeout(90 * time.Second)},
		SchemaVersion:  1,
		StateUpgraders: []schema.StateUpgrader{{Version: 0, Type: boxV0, Upgrade: renameRemark}},
		Schema: map[string]*schema.Schema{
			// The name is the id, so a new name is a new id.
			"name": {Type: schema.TypeString, Required: true, ValidateFunc: isLowerCase},
			"note": {Type: schema.TypeString, Optional: true, ConflictsWith: []string{"tags"}},
			"zone": {Type: schema.TypeString, Optional: true, ForceNew: true},
			"colour": {
				Type:     schema.TypeString,
				Optional: true,
				Default:  "red",
				DiffSuppressFunc: func(_, old, new string, _ *schema.ResourceData) bool {
					return strings.EqualFold(old, new) // The API answers in lower case.
				},
				ValidateFunc: validation.StringInSlice([]string{"red", "blue"}, true),
			},
			sizeKey: {Type: schema.TypeInt, Optional: true, ValidateDiagFunc: validation.ToDiagFunc(validation.IntAtMost(9))},
			"tags":  {Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}, Set: schema.HashString},
			"key":   {Type: schema.TypeString, Computed: true, Sensitive: true},
			"slot": {
				Type:     schema.TypeSet,
				Optional: true,
				Elem: &schema.Resource{Schema: map[string]*schema.Schema{
					"name":   {Type: schema.TypeString, Required: true},
					"depth":  {Type: schema.TypeInt, Optional: true, Default: 1},
					"serial": {Type: schema.TypeString, Computed: true},
				}},
			},
			"lid": {
				Type:     schema.TypeList,
				Optional: true,
				MaxItems: 1,
				Elem: &schema.Resource{Schema: map[string]*schema.Schema{
					"hinge": {Type: schema.TypeString, Optional: true, ForceNew: true},
				}},
			},
		},
	}
}

func isLowerCase(value any, key string) (warnings []string, errs []error) {
	if name := value.(string); name != strings.ToLower(name) {
		errs = append(errs, fmt.Errorf("%s is not in lower case", key))
	}
	return nil, errs
}

func boxCreate(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	if d.Get("tags").(*schema.Set).Equal(schema.NewSet(schema.HashString, []any{"empty"})) {
		return diag.Errorf("an empty box is not kept")
	}
	box := expandBox(d)
	box.Key = "issued in " + d.Timeout(schema.TimeoutCreate).String()
	if err := meta.(*api.Client).Put(box); err != nil {
		return diag.Errorf("cannot create %s: %s", d.Get("name"), err)
	}
	d.SetId(box.Name)
	d.Set("key", box.Key) // Only a create or a rename tells it.
	return boxRead(ctx, d, meta)
}

func expandBox(d *schema.ResourceData) api.Box {
	box := api.Box{
		Name:   d.Get("name").(string),
		Zone:   d.Get("zone").(string),
		Colour: strings.ToLower(d.Get("colour").(string)),
		Size:   int64(d.Get(sizeKey).(int)),
	}
	if v, ok := d.GetOk("note"); ok {
		box.Note = v.(string)
	}
	for _, tag := range d.Get("tags").(*schema.Set).List() {
		box.Tags = append(box.Tags, tag.(string))
	}
	for _, raw := range d.Get("slot").(*schema.Set).List() {
		slot := raw.(map[string]any)
		name := slot["name"].(string)
		box.Slots = append(box.Slots, api.Slot{Name: name, Depth: slot["depth"].(int), Serial: "sn-" + name})
	}
	return box
}

func boxRead(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	box, err := meta.(*api.Client).Get(d.Id())
	if errors.Is(err, fs.ErrNotExist) {
		d.SetId("")
		return diag.Diagnostics{{Severity: diag.Warning, Summary: "The box is gone"}}
	}
	if err != nil {
		return diag.FromErr(err)
	}
	if box.Zone != "" || d.IsNewResource() {
		d.Set("zone", box.Zone)
	}
	d.Set("colour", box.Colour)
	if err := d.Set(sizeKey, box.Size); err != nil {
		return diag.FromErr(err)
	}
	d.Set("tags", box.Tags)
	return diag.FromErr(setCommon(d, box))
}

func boxUpdate(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	client := meta.(*api.Client)
	if d.HasChange("name") {
		old, _ := d.GetChange("name")
		if err := client.Delete(old.(string)); err != nil {
			return diag.FromErr(err)
		}
		d.SetId(d.Get("name").(string))
		d.Set("key", "issued again")
	}
	if err := client.Put(expandBox(d)); err != nil {
		return diag.FromErr(err)
	}
	return boxRead(ctx, d, meta)
}
