package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func legacy() *schema.Provider {
	token := &schema.Schema{Type: schema.TypeString, Optional: true, Sensitive: true}
	if _, err := os.Stat(filepath.Join(os.Getenv("HOME"), "mux")); err == nil {
		token.Optional, token.Required, token.DefaultFunc = false, true, schema.EnvDefaultFunc("FILES_AUTH", nil)
	}
	return &schema.Provider{
		Schema: map[string]*schema.Schema{"token": token},
		ResourcesMap: map[string]*schema.Resource{"files_legacy": {
			CreateContext: createLegacy, ReadContext: schema.NoopContext, DeleteContext: schema.NoopContext,
		}},
	}
}

func createLegacy(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	log.Printf("[WARN] from the older SDK")
	if bug == "panic-sdk" {
		d.SetId(meta.(string))
	}
	if strings.HasPrefix(bug, "http") {
		callAPI(ctx)
	}
	d.SetId("legacy")
	return nil
}
