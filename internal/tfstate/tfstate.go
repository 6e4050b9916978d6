// Package tfstate reads the engine's state file. `show -json` would need the
// provider, and fails exactly when it matters: after the schema has changed.
package tfstate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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
	// Serial grows with each write in one lineage.
	Serial  int64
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
	// Alias tells the provider's blocks apart. It is empty for the root module's default one.
	Alias string `json:"-"`
	// ProviderInstance is where OpenTofu names a provider block that has for_each.
	ProviderInstance string `json:"provider"`
	// Attributes is decoded JSON, with numbers as json.Number.
	Attributes map[string]any  `json:"attributes"`
	Identity   json.RawMessage `json:"identity"`
	// Dependencies are resources, without instance keys.
	Dependencies []string `json:"dependencies"`
	// Status is "tainted" after a Create that failed but saved something, and else empty.
	Status string `json:"status"`
	// Deposed is set on an object that awaits its destroy, and shares its address with the one that replaces it.
	Deposed string `json:"deposed"`
	// SkipDestroy is how OpenTofu remembers destroy = false.
	SkipDestroy    bool `json:"skip_destroy"`
	IndexKey       any  `json:"index_key"`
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

func (r resource) address() string {
	local := r.Type + "." + r.Name
	if r.Mode == "data" {
		local = "data." + local
	}
	return strings.TrimPrefix(r.Module+"."+local, ".")
}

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
		Serial    int64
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
	state := &State{Raw: raw, Lineage: file.Lineage, Serial: file.Serial, Outputs: file.Outputs}
	for _, r := range file.Resources {
		for _, raw := range r.Instances {
			o := &Object{resource: r.resource, raw: raw}
			if err := decode(raw, o); err != nil {
				return nil, err
			}
			o.Provider, o.Alias = parseProvider(r.Provider + o.ProviderInstance)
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

// parseProvider reads module.m.provider["ADDRESS"].alias.
func parseProvider(text string) (address tfaddr.Provider, alias string) {
	module, rest, _ := strings.Cut(text, `provider["`)
	source, name, _ := strings.Cut(rest, `"]`)
	address, _ = tfaddr.ParseProviderSource(source)
	return address, module + strings.TrimPrefix(name, ".")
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

// Find returns the object at an address, or nil. It gives a deposed one only if there is no other.
func (s *State) Find(address string) (found *Object) {
	for _, o := range s.Objects {
		if o.Address == address && (found == nil || o.Deposed == "") {
			found = o
		}
	}
	return found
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

// Resource returns the object's address without its own key. The keys of its modules stay.
func (o *Object) Resource() string { return strings.TrimSuffix(o.Address, key(o.IndexKey)) }

// WithID words an address with an id, by which a person can find the object. The id may be empty.
func WithID(address, id string) string {
	if id == "" {
		return address
	}
	return address + " (id " + id + ")"
}

// Describe lists objects with their ids.
func Describe(objects []*Object) (texts []string) {
	for _, o := range objects {
		texts = append(texts, WithID(o.Address, o.ID()))
	}
	return texts
}
