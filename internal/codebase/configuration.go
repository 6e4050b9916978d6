package codebase

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Configuration is one Terraform module's view of providers. Two providers may have one type name, such as
// acme/time and hashicorp/time, and only this tells them apart.
type Configuration struct {
	// Sources gives the source in required_providers for each local name that has one.
	Sources map[string]tfaddr.Provider
	Blocks  []TypedBlock
}

// A TypedBlock is a resource, or another block whose first label is one of a provider's types.
type TypedBlock struct {
	// Mode is the word that opens the block, such as resource or data.
	Mode           string
	TypeName, Name string
	// Provider is the local name that the block gives, or that its type implies.
	Provider string
}

var typedModes = []string{"resource", "data", "ephemeral", "action", "list", "mock_resource", "mock_data"}

// IsTypedMode reports whether a word opens a TypedBlock.
func IsTypedMode(word string) bool { return slices.Contains(typedModes, word) }

// IsHCL reports whether a file is configuration, a test or a query, in the native syntax.
func IsHCL(name string) bool {
	return hasSuffix(name, ".tf", ".tofu", ".tftest.hcl", ".tofutest.hcl", ".tfquery.hcl", ".tfmock.hcl")
}

// IsJSON reports whether a file is configuration in the JSON syntax.
func IsJSON(name string) bool { return hasSuffix(name, ".tf.json", ".tofu.json") }

func hasSuffix(name string, suffixes ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// ParseHCL returns nil for text that is not HCL.
func ParseHCL(text string) *hclsyntax.Body {
	file, diags := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return file.Body.(*hclsyntax.Body)
}

// Configurations reads each folder that holds any, as the plan has it so far. Files that do not parse add nothing.
func (c *Codebase) Configurations() map[string]*Configuration {
	byDir := map[string]*Configuration{}
	for _, f := range c.Plan.Files() {
		if !IsHCL(f.Path) && !IsJSON(f.Path) {
			continue
		}
		dir := path.Dir(f.Path)
		if byDir[dir] == nil {
			byDir[dir] = newConfiguration()
		}
		if IsJSON(f.Path) {
			if file, diags := hcljson.Parse([]byte(f.Text), ""); !diags.HasErrors() {
				byDir[dir].add(file.Body)
			}
		} else if body := ParseHCL(f.Text); body != nil {
			byDir[dir].add(body)
		}
	}
	return byDir
}

// ConfigurationOf reads HCL that stands alone, such as a test's.
func ConfigurationOf(body hcl.Body) *Configuration {
	c := newConfiguration()
	c.add(body)
	return c
}

func newConfiguration() *Configuration { return &Configuration{Sources: map[string]tfaddr.Provider{}} }

func (c *Configuration) add(body hcl.Body) {
	// The file counts as a terraform block too, since the docs often show required_providers by itself.
	file := &tfconf.Block{Type: "terraform", Body: body}
	module := &tfconf.Module{Blocks: append(file.Nested("terraform", 0), file)}
	config := &tfconf.Config{Modules: []*tfconf.Module{module}}
	for _, required := range config.Requirements() {
		if !required.Implied {
			c.Sources[required.Name] = required.Address
		}
	}

	for _, parent := range append(file.Nested("check", 1), file) {
		for _, mode := range typedModes {
			for _, block := range parent.Nested(mode, 2) {
				typeName, name := block.Labels[0], block.Labels[1]
				c.Blocks = append(c.Blocks, TypedBlock{mode, typeName, name, ProviderOf(typeName, block.Body)})
			}
		}
	}
}

// ProviderOf gives the local name of the provider of a typed block of any mode.
func ProviderOf(typeName string, body hcl.Body) string {
	asResource := &tfconf.Block{Type: "resource", Labels: []string{typeName}, Body: body}
	return asResource.ProviderName()
}

// Uses reports whether the configuration has a provider under a local name, declared or not.
func (c *Configuration) Uses(localName string) bool {
	_, isDeclared := c.Sources[localName]
	return isDeclared || slices.ContainsFunc(c.Blocks, func(b TypedBlock) bool { return b.Provider == localName })
}
