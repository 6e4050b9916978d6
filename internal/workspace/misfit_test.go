package workspace

import (
	"fmt"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfstate"
)

func TestOutdated(t *testing.T) {
	state, err := tfstate.Parse([]byte(`{"version": 4, "resources": [
		{"mode": "managed", "type": "t", "name": "lower", "instances": [{"schema_version": 1}]},
		{"mode": "managed", "type": "t", "name": "same", "instances": [{"schema_version": 2}]},
		{"mode": "managed", "type": "t", "name": "higher", "instances": [{"schema_version": 3}]},
		{"mode": "managed", "type": "t", "name": "identity", "instances": [{"schema_version": 2, "identity": {"id": "a"}}]},
		{"mode": "managed", "type": "renamed", "name": "a", "instances": [{}]}
	]}`))
	if err != nil {
		t.Fatal(err)
	}
	present := &schema.Schema{ProviderSchema: tfjson.ProviderSchema{
		ResourceSchemas:         map[string]*tfjson.Schema{"t": {Version: 2}},
		ResourceIdentitySchemas: map[string]*tfjson.IdentitySchema{"t": {Version: 1}},
	}}
	if got := fmt.Sprint(tfstate.Addresses(outdated(state.Objects, present))); got != "[t.lower t.identity]" {
		t.Errorf("got %s", got)
	}
}
