package diagnose

import (
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
)

// The stories meet only the words of the engines that are installed.
func TestAProviderThatExitsAtOnceIsToldFromOneThatPrints(t *testing.T) {
	const lead = "failed to instantiate provider: Unrecognized remote plugin message: "
	for text, gone := range map[string]bool{
		"\n\nThis usually means that the plugin is either invalid":         true,
		"\nFailed to read any lines from plugin's stdout\nThis usually":    true,
		"starting\n\nThis usually means that the plugin is either invalid": false,
	} {
		if got := aftermath(engine.Diagnostic{Diagnostic: tfjson.Diagnostic{Summary: lead + text}}); got != gone {
			t.Errorf("%q: gone is %v, want %v", text, got, gone)
		}
	}
}
