// Package schema reads what a build says about its own resources.
package schema

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	tfjson "github.com/hashicorp/terraform-json"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A Schema is a provider's schema, as far as the engine reports it.
type Schema struct {
	tfjson.ProviderSchema
}

// Load asks a binary for its schema through the engine. It needs no workspace and no credentials.
func Load(
	ctx context.Context, e *engine.Engine, name, binary string, env project.Env, r report.Reporter,
) (*Schema, error) {
	temp, err := private.NewTemp()
	if err != nil {
		return nil, err
	}
	defer temp.Close()
	dir := temp.Dir
	address := project.LocalAddress(name)
	if err := Require(dir, address, ""); err != nil {
		return nil, err
	}
	served := filepath.Join(dir, "bin", e.Platform.Exe(plugin.Prefix+name))
	if err := plugin.Link(binary, served); err != nil {
		return nil, err
	}
	runner := e.In(dir, dir, env.Without("TF_WORKSPACE", "TF_DATA_DIR"), r)
	if err := runner.Serve(served, []tfaddr.Provider{address}); err != nil {
		return nil, err
	}
	return Read(ctx, runner, address)
}

// Require makes dir a workspace that only asks for a provider. version may be empty.
func Require(dir string, address tfaddr.Provider, version string) error {
	const form = `{"terraform": {"required_providers": {"this": {"source": %q, "version": %q}}}}`
	config := fmt.Sprintf(form, address, cmp.Or(version, ">= 0"))
	return os.WriteFile(filepath.Join(dir, "main.tf.json"), []byte(config), 0o600)
}

// Read asks for the schema of a provider that the runner's folder requires.
func Read(ctx context.Context, runner *engine.Runner, address tfaddr.Provider) (*Schema, error) {
	out, err := runner.Output(ctx, "providers", "schema", "-json", "-no-color")
	if err != nil {
		return nil, err
	}
	var all struct {
		Providers map[string]json.RawMessage `json:"provider_schemas"`
	}
	// A wrapper around the engine may print more after it.
	if err := json.NewDecoder(bytes.NewReader(out)).Decode(&all); err != nil {
		return nil, fmt.Errorf("read the schema: %w", err)
	}
	s := &Schema{}
	return s, json.Unmarshal(all.Providers[address.String()], &s.ProviderSchema)
}

// Of returns the schema of a block of configuration, by the block's type and first label, or nil.
func (s *Schema) Of(blockType, label string) *tfjson.SchemaBlock {
	var found *tfjson.Schema
	switch blockType {
	case "provider":
		found = s.ConfigSchema
	case "resource":
		found = s.ResourceSchemas[label]
	case "data":
		found = s.DataSourceSchemas[label]
	case "ephemeral":
		found = s.EphemeralResourceSchemas[label]
	}
	if found == nil {
		return nil
	}
	return found.Block
}
