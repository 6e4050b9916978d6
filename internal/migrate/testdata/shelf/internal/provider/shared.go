package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"example.com/terraform-provider-shelf/internal/api"
)

var boxV0 = (&schema.Resource{Schema: map[string]*schema.Schema{
	"remark": {Type: schema.TypeString, Optional: true},
}}).CoreConfigSchema().ImpliedType()

func renameRemark(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
	state["key"] = state["remark"]
	return state, nil
}

// setCommon sets what the resource and the data source both have.
func setCommon(d *schema.ResourceData, box api.Box) error {
	d.Set("name", box.Name)
	d.Set("note", box.Note)
	var slots []map[string]any
	for _, slot := range box.Slots {
		slots = append(slots, map[string]any{"name": slot.Name, "depth": slot.Depth, "serial": slot.Serial})
	}
	return d.Set("slot", slots)
}
