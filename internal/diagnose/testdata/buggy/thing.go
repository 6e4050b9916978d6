package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

type thing struct{ client *client }

type thingModel struct {
	ID    types.String `tfsdk:"id"`
	Name  types.String `tfsdk:"name"`
	Note  types.String `tfsdk:"note"`
	Magic types.String `tfsdk:"magic"`
}

type misspeltModel struct {
	ID      types.String `tfsdk:"id"`
	Name    types.String `tfsdk:"name"`
	Comment types.String `tfsdk:"notes"`
	Magic   types.String `tfsdk:"magic"`
}

type plainModel struct {
	Serial string       `tfsdk:"id"`
	Name   types.String `tfsdk:"name"`
	Note   types.String `tfsdk:"note"`
	Magic  types.String `tfsdk:"magic"`
}

type mistypedModel struct {
	ID    types.String `tfsdk:"id"`
	Title types.Int64  `tfsdk:"name"`
	Note  types.String `tfsdk:"note"`
	Magic types.String `tfsdk:"magic"`
}

func (*thing) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_thing"
}

func (*thing) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":    schema.StringAttribute{Computed: true},
		"name":  schema.StringAttribute{Required: true},
		"note":  schema.StringAttribute{Optional: true},
		"magic": schema.StringAttribute{Optional: true, Sensitive: true},
	}
}

func (r *thing) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	if bug == "panic-configure" {
		r.client = req.ProviderData.(*client)
	}
}

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m thingModel
	req.Plan.Get(ctx, &m)
	m.ID = types.StringValue("thing")
	switch bug {
	case "panic-create":
		m.ID = types.StringValue(r.client.region)
	case "panic-secret":
		panic("cannot use " + m.Magic.ValueString())
	case "overflow":
		descend(0)
	case "exit":
		log.Fatalf("giving up on %s", m.Name)
	case "empty":
		m.Note = types.StringValue("")
	case "normalised":
		m.Name = types.StringValue("FIRST")
	case "hashed":
		m.Magic = types.StringValue("hashed")
	case "unknown":
		m.ID = types.StringUnknown()
	case "misspelt":
		resp.Diagnostics.Append(req.Plan.Get(ctx, &misspeltModel{})...)
		return
	case "plain":
		resp.Diagnostics.Append(req.Plan.Get(ctx, &plainModel{})...)
		return
	case "mistyped":
		resp.Diagnostics.Append(req.Plan.Get(ctx, &mistypedModel{})...)
		return
	case "own":
		resp.Diagnostics.AddError("Quota exceeded", "The service allows no more things.")
		return
	case "logs":
		chatter(ctx, m)
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func descend(depth int) int {
	if depth == 200 {
		panic("too deep")
	}
	return descend(depth+1) + 1
}

// chatter logs in every way, and then waits for the file that $RESUME names.
func chatter(ctx context.Context, m thingModel) {
	tflog.Trace(ctx, "by tflog at trace")
	tflog.Debug(ctx, "by tflog at debug")
	tflog.Info(ctx, "by tflog: at=info", map[string]any{
		"name":   m.Name.ValueString(),
		"body":   "two\nlines",
		"quoted": "is " + m.Magic.ValueString(),
		"zones":  []string{"a b", "c"},
	})
	log.Printf("by log with %s", m.Magic.ValueString())
	log.Printf("[ERROR] by log at error")
	fmt.Println("by fmt with", m.Magic.ValueString())
	fmt.Fprintln(os.Stderr, "by fmt to stderr")
	for _, err := os.Stat(os.Getenv("RESUME")); err != nil; _, err = os.Stat(os.Getenv("RESUME")) {
		time.Sleep(5 * time.Millisecond)
	}
}

func (r *thing) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {
	if bug == "panic-read" {
		var seen map[string]bool
		seen["read"] = true
	}
}

func (*thing) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}

func (*thing) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
