// Package tfstate reads the engine's state file. `show -json` would need the
// provider, and fails exactly when it matters: after the schema has changed.
package tfstate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/zclconf/go-cty/cty"
)

// State is the part of a state file that tfdev acts on.
type State struct {
	// Raw is the file. It is empty when there is no state.
	Raw     []byte
	Lineage string
	Objects []*Object
	// Data holds the data sources' results, which are not objects.
	Data    []*Object
	Outputs map[string]Output
}

// An Object is one instance of a resource.
type Object struct {
	Address  string
	Type     string
	Provider tfaddr.Provider `json:"-"`
	// ProviderInstance is where OpenTofu names a provider block that has for_each.
	ProviderInstance string `json:"provider"`
	// Attributes is decoded JSON, with numbers as json.Number.
	Attributes map[string]any  `json:"attributes"`
	Identity   json.RawMessage `json:"identity"`
	// Dependencies are resources, without instance keys.
	Dependencies   []string `json:"dependencies"`
	Status         string   `json:"status"`
	IndexKey       any      `json:"index_key"`
	SensitivePaths [][]struct {
		Value any `json:"value"`
	} `json:"sensitive_attributes"`

	resource resource
	raw      json.RawMessage
}

// A resource is the part of a state file that its instances share.
type resource struct {
	Module   string `json:"module,omitempty"`
	Mode     string `json:"mode"`
	Type     string `json:"type"`
	Name     string `json:"name"`
	Provider string `json:"provider,omitempty"`
}

type storedResource struct {
	resource
	Instances []json.RawMessage `json:"instances"`
}

func (r resource) address() string { return strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".") }

// An Output is a root module's output.
type Output struct {
	Value     json.RawMessage `json:"value"`
	Sensitive bool            `json:"sensitive"`
}

// ErrEncrypted is returned for a state that OpenTofu has encrypted.
var ErrEncrypted = errors.New("the state is encrypted")

// Parse reads a state file. Like the engine, it takes an empty one for no state.
func Parse(raw []byte) (*State, error) {
	if len(bytes.TrimSpace(raw)) == 0 {
		return &State{}, nil
	}
	var file struct {
		Version   int
		Lineage   string
		Encrypted string `json:"encrypted_data"`
		Outputs   map[string]Output
		Resources []storedResource
	}
	if err := decode(raw, &file); err != nil {
		return nil, err
	}
	if file.Encrypted != "" {
		return nil, ErrEncrypted
	}
	if file.Version != 4 {
		return nil, fmt.Errorf("its format is version %d, not 4", file.Version)
	}
	state := &State{Raw: raw, Lineage: file.Lineage, Outputs: file.Outputs}
	for _, r := range file.Resources {
		for _, raw := range r.Instances {
			o := &Object{resource: r.resource, raw: raw}
			if err := decode(raw, o); err != nil {
				return nil, err
			}
			// The provider is written as module.m.provider["ADDRESS"].alias.
			_, source, _ := strings.Cut(r.Provider+o.ProviderInstance, `provider["`)
			source, _, _ = strings.Cut(source, `"`)
			o.Provider, _ = tfaddr.ParseProviderSource(source)
			o.Type, o.Address = r.Type, r.address()+key(o.IndexKey)
			if r.Mode == "managed" {
				state.Objects = append(state.Objects, o)
			} else {
				state.Data = append(state.Data, o)
			}
		}
	}
	return state, nil
}

func decode[T any](raw []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func key(index any) string {
	switch index := index.(type) {
	case string:
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(index)).Bytes()) + "]"
	case json.Number:
		return "[" + index.String() + "]"
	}
	return ""
}

// Find returns the object at an address, or nil.
func (s *State) Find(address string) *Object {
	for _, o := range s.Objects {
		if o.Address == address {
			return o
		}
	}
	return nil
}

// Addresses lists the objects' addresses.
func Addresses(objects []*Object) []string {
	addresses := make([]string, len(objects))
	for i, o := range objects {
		addresses[i] = o.Address
	}
	return addresses
}

// ID returns the id attribute, or nothing.
func (o *Object) ID() string {
	if ids := Leaves(o.Attributes["id"]); len(ids) == 1 {
		return ids[0]
	}
	return ""
}

// Secrets returns the values that the state marks sensitive.
func (s *State) Secrets() (secrets []string) {
	for _, objects := range [][]*Object{s.Objects, s.Data} {
		for _, o := range objects {
			for _, path := range o.SensitivePaths {
				var value any = o.Attributes
				for _, step := range path {
					value = child(value, step.Value)
				}
				secrets = append(secrets, Leaves(value)...)
			}
		}
	}
	for _, output := range s.Outputs {
		var value any
		if output.Sensitive && decode(output.Value, &value) == nil {
			secrets = append(secrets, Leaves(value)...)
		}
	}
	return secrets
}

// child follows one step of a path: an attribute's name, or an index as {"value": ..., "type": ...}.
func child(parent, step any) any {
	if index, ok := step.(map[string]any); ok {
		step = index["value"]
	}
	name := fmt.Sprint(step)
	switch parent := parent.(type) {
	case map[string]any:
		return parent[name]
	case []any:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(parent) {
			return parent[i]
		}
	}
	return parent
}

// Leaves returns the strings and numbers in decoded JSON.
func Leaves(value any) (leaves []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case json.Number:
		return []string{value.String()}
	case []any:
		for _, item := range value {
			leaves = append(leaves, Leaves(item)...)
		}
	case map[string]any:
		for _, item := range value {
			leaves = append(leaves, Leaves(item)...)
		}
	}
	return leaves
}

// Sensitive reports whether the state marks an attribute, or a part of it, as sensitive.
func (o *Object) Sensitive(name string) bool {
	for _, path := range o.SensitivePaths {
		if len(path) == 0 || path[0].Value == name {
			return true
		}
	}
	return false
}

// Zero reports whether a value is null, empty, 0 or false.
func Zero(value any) bool {
	return slices.Contains([]string{"null", `""`, "[]", "{}", "0", "false"}, Display(value))
}
