package diagnose

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// buggy returns an Explainer for a copy of the stories' provider. Nothing is built.
func buggy(t *testing.T) Explainer {
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS("testdata/buggy")); err != nil {
		t.Fatal(err)
	}
	return Explainer{Project: &project.Project{
		Source: project.Source{Root: root, Module: "example.com/files"},
		Name:   "files",
		Public: tfaddr.MustParseProviderSource("acme/files"),
	}}
}

func errorAbout(address, summary, detail string) engine.Diagnostic {
	d := tfjson.Diagnostic{Severity: tfjson.DiagnosticSeverityError, Summary: summary, Detail: detail}
	return engine.Diagnostic{Diagnostic: d, Address: address}
}

func failed(diagnostics ...engine.Diagnostic) *engine.Outcome {
	return &engine.Outcome{Command: "terraform apply", Err: errors.New("exit status 1"), Diagnostics: diagnostics}
}

// only returns the one problem that a test expects.
func only(t *testing.T, problems report.Problems) *report.Problem {
	t.Helper()
	if len(problems) != 1 {
		t.Fatalf("got %d problems, want 1: %v", len(problems), problems)
	}
	return problems[0]
}

func shortPlace(p *report.Problem) string {
	if p.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(p.File), p.Line)
}

// The messages are Terraform's for the stories' provider, less the sentences that no diagnosis reads.
func TestKnownFailures(t *testing.T) {
	const loading = "Could not load the schema for provider registry.terraform.io/acme/files: "
	conversion := func(detail string) engine.Diagnostic {
		return errorAbout("files_thing.a", "Value Conversion Error", detail)
	}
	inconsistent := func(address, provider, change string) engine.Diagnostic {
		return errorAbout("", "Provider produced inconsistent result after apply",
			"When applying changes to "+address+`, provider "provider[\"registry.terraform.io/`+provider+`\"]" `+
				"produced an unexpected new value: "+change+".\n\nThis is a bug in the provider.")
	}
	explainer := buggy(t)
	for _, test := range []struct {
		name       string
		diagnostic engine.Diagnostic
		// fix is a part of the next step, or empty if there must be none.
		what, fix, place string
	}{
		{
			name: "output before the handshake",
			diagnostic: errorAbout("", "Failed to load plugin schemas", loading+
				"Unrecognized remote plugin message: starting the files provider\nThis usually means\n  the plugin"),
			what:  `the provider printed "starting the files provider" before its handshake`,
			fix:   "write to standard error",
			place: "main.go:20",
		},
		{
			name: "muxed schemas",
			diagnostic: errorAbout("", "Failed to load plugin schemas", loading+
				"The combined provider has differing provider schema implementations across providers.\n\n"+
				"Provider schema difference:   &tfprotov5.Schema{\n  \tBlock: &tfprotov5.SchemaBlock{\n"+
				"  \t\tAttributes: []*tfprotov5.SchemaAttribute{\n  \t\t\t&{\n  \t\t\t\tName: \"token\",\n"+
				"- \t\t\t\tRequired:    true,\n+\u00a0\t\t\t\tRequired:    false,\n  \t\t\t},\n  \t\t},\n  \t},\n  }\n"),
			what: "the muxed providers' own schemas differ, in token",
			fix:  "the same in each",
		},
		{
			name: "a misspelt tag",
			diagnostic: conversion("trying to convert tftypes.Value into main.misspeltModel. This is always an error.\n\n" +
				"mismatch between struct and object: Struct defines fields not found in object: notes. " +
				"Object defines fields not found in struct: note."),
			what: "Value Conversion Error: the field misspeltModel.Comment is tagged notes, which the schema lacks, " +
				"and misspeltModel has no field for the attribute note",
			fix:   "exactly one field",
			place: "thing.go:28",
		},
		{
			name: "a plain Go type",
			diagnostic: conversion("Received unknown value, however the target type cannot handle unknown values.\n\n" +
				"Path: id\nTarget Type: string\nSuggested Type: basetypes.StringValue"),
			what: "Value Conversion Error: " +
				"the field plainModel.Serial is a string, which cannot hold the unknown value of the attribute id",
			fix:   "Make it a types.String.",
			place: "thing.go:33",
		},
		{
			name: "the wrong framework type",
			diagnostic: conversion("Cannot use attr.Value basetypes.Int64Value, only basetypes.StringValue is supported " +
				"because basetypes.StringType is the type in the schema"),
			what: "Value Conversion Error: " +
				"the field mistypedModel.Title is a types.Int64, but the schema makes the attribute name a String",
			fix:   "Make it a types.String, or change the schema.",
			place: "thing.go:41",
		},
		{
			name:       "an empty string for null",
			diagnostic: inconsistent("files_thing.a", "acme/files", `.note: was null, but now cty.StringVal("")`),
			what:       `inconsistent result after apply: Create changed note from the planned null to ""`,
			fix:        "null and an empty value differ",
			place:      "thing.go:65",
		},
		{
			name: "a value left unknown",
			diagnostic: errorAbout("", "Provider returned invalid result object after apply",
				"After the apply operation, the provider still indicated an unknown value for files_thing.a.id. "+
					"All values must be known after apply."),
			what:  "inconsistent result after apply: Create left id unknown",
			fix:   "starts unknown",
			place: "thing.go:65",
		},
		{
			name: "a Default without Computed",
			diagnostic: errorAbout("", "Failed to load plugin schemas", loading+
				`failed to retrieve schema from provider "acme/files": Schema Using Attribute Default For Non-Computed `+
				`Attribute: Attribute "note" must be computed when using default..`),
			what:  "the attribute note has a Default, but is not Computed",
			fix:   "Add Computed: true",
			place: "gadget.go:21",
		},
		{
			name: "a resource that is not listed",
			diagnostic: errorAbout("", "Invalid resource type",
				`The provider acme/files does not support resource type "files_gadget".`),
			what:  "Invalid resource type: the provider has the code of files_gadget, but does not serve it",
			fix:   "makes a gadget to the list that the provider's Resources method returns",
			place: "provider.go:28",
		},
		{
			name: "a data source that has no code",
			diagnostic: errorAbout("", "Invalid data source",
				`The provider acme/files does not support data source "files_gadget".`),
			what: "Invalid data source",
			fix:  "Check the spelling",
		},
		{
			name:       "a summary with a line break in its sentence",
			diagnostic: errorAbout("", "failed to read the state: the file is\nnot valid.\nPut it back.", ""),
			what:       "failed to read the state: the file is not valid.",
		},
		{
			name:       "another provider's inconsistency",
			diagnostic: inconsistent("other_box.a", "acme/other", `.note: was null, but now cty.StringVal("")`),
			what:       "Provider produced inconsistent result after apply",
		},
		{
			name:       "a phrase that the engine wrapped",
			diagnostic: errorAbout("", "Failed to query", "locked provider does not match\nconfigured version constraint"),
			what:       "Failed to query",
			fix:        "init -upgrade",
		},
		{
			name:       "the provider's own error",
			diagnostic: errorAbout("files_thing.a", "Quota exceeded", "The service allows no more things."),
			what:       "Quota exceeded",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := only(t, explainer.Explain(failed(test.diagnostic)))
			if got.What != test.what || shortPlace(got) != test.place || got.Kind != 0 {
				t.Errorf("got %q of kind %d at %q, want %q at %q", got.What, got.Kind, shortPlace(got), test.what, test.place)
			}
			if !strings.Contains(got.Fix, test.fix) || test.fix == "" && got.Fix != "" {
				t.Errorf("the fix is %q, want %q", got.Fix, test.fix)
			}
		})
	}
}

func TestAFailureHasAnErrorAndEachWarningOnce(t *testing.T) {
	warning := func(summary string) engine.Diagnostic {
		return engine.Diagnostic{Diagnostic: tfjson.Diagnostic{Severity: tfjson.DiagnosticSeverityWarning, Summary: summary}}
	}
	problems := buggy(t).Explain(failed(
		warning("Provider development overrides are in effect"),
		warning("Argument is deprecated"),
		warning("Argument is deprecated"),
	))
	const want = "Argument is deprecated\nterraform apply failed"
	if got := problems.Error(); got != want || problems.Err() == nil {
		t.Errorf("got %q, want %q as an error", got, want)
	}
}

func TestParseText(t *testing.T) {
	got := parseText(`
Error: Missing required argument

  on bad.tf line 7, in module "m":
   7: module "m" {

The argument "source" is required, but no definition was found.

Warning: Incomplete lock file
`)
	if len(got) != 2 || got[1].Severity != tfjson.DiagnosticSeverityWarning || got[1].Range != nil {
		t.Fatalf("got %+v", got)
	}
	first := got[0]
	if first.Summary != "Missing required argument" || first.Range.Filename != "bad.tf" || first.Range.Start.Line != 7 {
		t.Errorf("got %q at %+v", first.Summary, first.Range)
	}
	if want := `The argument "source" is required, but no definition was found.`; oneLine(first.Detail) != want {
		t.Errorf("the detail is %q, want it without the snippet", first.Detail)
	}
}

func TestWrappedTextIsMadeWhole(t *testing.T) {
	got := parseText(`
Error: Cannot load the
schema

Error while loading schemas for plugin components: Failed to obtain provider
schema: there are these.
A line of its own.

- An item that is so long that the engine would have to wrap what follows it.
- Another
`)
	const want = "Error while loading schemas for plugin components: " +
		"Failed to obtain provider schema: there are these.\n" +
		"A line of its own.\n\n- An item that is so long that the engine would have to wrap what follows it.\n- Another"
	if len(got) != 1 || got[0].Summary != "Cannot load the\nschema" || strings.TrimSpace(got[0].Detail) != want {
		t.Errorf("got %+v", got)
	}
}

func TestExplainChange(t *testing.T) {
	for _, test := range []struct{ change, what, fix string }{
		{
			`.name: was cty.StringVal("a(b)"), but now cty.StringVal("A")`,
			`changed name from the planned "a(b)" to "A"`, "normalises",
		},
		{`.size: was null, but now cty.NumberIntVal(10)`, "changed size from the planned null to 10", "fills in a default"},
		{`.on: was cty.True, but now null`, "changed on from the planned true to null", "does not return"},
		{`.tags: was cty.MapValEmpty(cty.String), but now null`, "changed tags from the planned {} to null", "empty value"},
		{`.ids: was null, but now cty.SetValEmpty(cty.String)`, "changed ids from the planned null to []", "empty value"},
		{
			`.ids: was null, but now cty.ListVal([]cty.Value{cty.StringVal("a")})`,
			`changed ids from the planned null to ["a"]`, "fills in a default",
		},
		{".ids: new element 1 has appeared", "changed ids: new element 1 has appeared", "normalises"},
		{".key: inconsistent values for sensitive attribute", "changed key from (sensitive) to (sensitive)", "hashes"},
		{"Root object was present, but now absent", "returned no object", "did not find it yet"},
	} {
		if what, fix := explainChange(test.change); what != test.what || !strings.Contains(fix, test.fix) {
			t.Errorf("%s: got %q and %q, want %q and %q", test.change, what, fix, test.what, test.fix)
		}
	}
}

func TestObjectOf(t *testing.T) {
	const inModule = `module.a["x"].files_thing.b[0]`
	errored := func(addresses ...string) *engine.Outcome {
		o := &engine.Outcome{}
		for _, address := range addresses {
			o.Errored = append(o.Errored, engine.Change{Resource: engine.Resource{Address: address}})
		}
		return o
	}
	for _, test := range []struct {
		diagnostic engine.Diagnostic
		outcome    *engine.Outcome
		want       string
	}{
		{errorAbout("files_thing.a", "Failed", ""), errored("files_thing.b"), "files_thing.a"},
		{errorAbout("", "Provider produced invalid plan", "an invalid value for "+inModule+".name"), errored(), inModule},
		{errorAbout("", "Quota exceeded", "no room for files_thing.a"), errored(), ""},
		{errorAbout("", "Cannot delete", ""), errored("files_thing.b"), "files_thing.b"},
		{errorAbout("", "Cannot delete", ""), errored("files_thing.a", "files_thing.b"), ""},
	} {
		if got := objectOf(test.diagnostic, test.outcome); got != test.want {
			t.Errorf("%s: got %q, want %q", test.diagnostic.Summary, got, test.want)
		}
	}
}
