package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"example.com/terraform-provider-shelf/internal/api"
)

// resourceOdd has what cannot be carried over.
func resourceOdd() *schema.Resource {
	return &schema.Resource{
		CreateContext: oddCreate,
		ReadContext:   schema.NoopContext,
		UpdateContext: oddUpdate,
		Delete:        schema.RemoveFromState,
		CustomizeDiff: oddDiff,
		Schema: map[string]*schema.Schema{
			"name": {
				Type:             schema.TypeString,
				Required:         true,
				DiffSuppressFunc: func(_, _, _ string, d *schema.ResourceData) bool { return d.Id() == "fixed" },
			},
			"shape": {
				Type:     schema.TypeList,
				Optional: true,
				Computed: true,
				Elem:     &schema.Resource{Schema: map[string]*schema.Schema{"sides": {Type: schema.TypeInt, Optional: true}}},
			},
		},
	}
}

func oddDiff(_ context.Context, diff *schema.ResourceDiff, _ any) error {
	return diff.SetNewComputed("shape")
}

func oddCreate(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	meta.(*api.Client).Audit(d)
	d.SetId("odd")
	var diags diag.Diagnostics
	for _, each := range diags {
		if each.Severity == diag.Error {
			return diags
		}
	}
	return nil
}

type visit struct{ data *schema.ResourceData }

func oddUpdate(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	var v visit
	v.data = d // A model does not fit here.
	return nil
}
