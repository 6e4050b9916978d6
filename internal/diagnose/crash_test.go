package diagnose

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
)

// The stories meet only the words of the engines that are installed.
func TestAProviderThatExitsAtOnceIsToldFromOneThatPrints(t *testing.T) {
	const lead = "failed to instantiate provider: Unrecognized remote plugin message: "
	for text, gone := range map[string]bool{
		"\n\nThis usually means that the plugin is either invalid":         true,
		"\nFailed to read any lines from plugin's stdout\nThis usually":    true,
		"starting\n\nThis usually means that the plugin is either invalid": false,
	} {
		if got := saysProviderIsGone(engine.Diagnostic{Diagnostic: tfjson.Diagnostic{Summary: lead + text}}); got != gone {
			t.Errorf("%q: gone is %v, want %v", text, got, gone)
		}
	}
}

// crashed is the outcome of an apply in which the provider of an object logged this, and then went.
func crashed(address, log string) *engine.Outcome {
	o := failed(errorAbout(address, "Plugin did not respond", "The plugin encountered an error, and failed to respond."))
	for line := range strings.Lines(log) {
		o.Log = append(o.Log, report.Log{Text: strings.TrimSuffix(line, "\n")})
	}
	return o
}

const panicInCreate = `panic: a word in an earlier log line
panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x8 pc=0xc4f36d]

goroutine 13 [running]:
example.com/dep.Call(...)
	example.com/files/vendor/example.com/dep/dep.go:9
main.descend(0x1)
	example.com/files/thing.go:108 +0x1d
main.(*thing).Create(0x9773f23c608, {0xf4dfe8, 0x9773f7037a0}, ...)
	example.com/files/thing.go:75 +0x5ed
github.com/hashicorp/terraform-plugin-framework/internal/fwserver.(*Server).CreateResource(0x9773f4fa008)
	github.com/hashicorp/terraform-plugin-framework@v1.19.0/internal/fwserver/server_createresource.go:127 +0x8e2
github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server.(*server).ApplyResourceChange(0x9773f451220)
	github.com/hashicorp/terraform-plugin-go@v0.31.0/tfprotov5/tf5server/server.go:944 +0x3b9

goroutine 1 [select]:
main.main()
	example.com/files/main.go:30 +0x1d
`

func TestAPanicNamesTheAuthorsOwnLine(t *testing.T) {
	explainer := buggy(t)
	outcome := crashed("files_thing.a", panicInCreate)
	outcome.Refreshing = []string{"files_legacy.b"}
	got := only(t, explainer.Explain(outcome))

	const what = "the provider panicked in Create: runtime error: invalid memory address or nil pointer dereference"
	if got.What != what || got.Kind != report.ProviderCrashed || shortPlace(got) != "thing.go:108" {
		t.Errorf("got %q of kind %d at %s", got.What, got.Kind, shortPlace(got))
	}
	want := "called by main.(*thing).Create, " + filepath.Join(explainer.Project.Root, "thing.go") + ":75"
	if got.Detail != want {
		t.Errorf("the detail is %q, want %q", got.Detail, want)
	}
	if !slices.Equal(got.Objects, []string{"files_thing.a"}) {
		t.Errorf("the objects are %q, want only the one whose code is on the stack", got.Objects)
	}
}

func TestAnExitIsBlamedOnThisProviderOnlyWithEvidence(t *testing.T) {
	const lastWords = "giving up\n"
	anotherPanicked := crashed("files_thing.a", lastWords)
	anotherPanicked.Stderr = "Stack trace from the terraform-provider-other plugin:"
	explainer := buggy(t)
	for name, test := range map[string]struct {
		outcome *engine.Outcome
		blamed  bool
	}{
		"its object, and its words": {crashed("files_thing.a", lastWords), true},
		"no words":                  {crashed("files_thing.a", ""), false},
		"another's object":          {crashed("other_box.a", lastWords), false},
		"another's stack":           {anotherPanicked, false},
	} {
		got := only(t, explainer.Explain(test.outcome))
		if blamed := got.Kind == report.ProviderCrashed; blamed != test.blamed {
			t.Errorf("%s: got %q of kind %d", name, got.What, got.Kind)
		}
	}
}

func TestOperationOf(t *testing.T) {
	for function, want := range map[string]string{
		"fwserver.(*Server).ImportResourceState": "ImportState",
		"tf6server.(*server).ConfigureProvider":  "ConfigureProvider",
		"schema.(*Resource).delete":              "Delete",
		"grpc.(*Server).Serve":                   "",
	} {
		if got := operationOf([]frame{{function: "main.helper"}, {function: function}}); got != want {
			t.Errorf("%s: got %q, want %q", function, got, want)
		}
	}
}
