package apifile

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Field corrects what the description says of one property. What it leaves unset stays as inferred.
type Field struct {
	Name        string `yaml:"name,omitempty" help:"The attribute's name."`
	Type        Type   `yaml:"type,omitempty" enum:"string,bool,int,number,json,list,set,map" help:"Its type."`
	Description string `yaml:"description,omitempty" help:"Its text in the docs."`
	Example     *Value `yaml:"example,omitempty" help:"Its value in the example and the test."`

	Omit      *bool `yaml:"omit,omitempty" help:"It gets no attribute."`
	Computed  *bool `yaml:"computed,omitempty" help:"Only the API sets it."`
	Required  *bool `yaml:"required,omitempty" help:"It must be set."`
	Sensitive *bool `yaml:"sensitive,omitempty" help:"It is a secret."`
	Stable    *bool `yaml:"stable,omitempty" help:"No update changes its computed value."`
	Create    *bool `yaml:"create,omitempty" help:"The create takes it. If not, an update follows."`
	Update    *bool `yaml:"update,omitempty" help:"The update takes it. If not, a change replaces the object."`

	Returned Returned `yaml:"returned,omitempty" enum:"always,once,never" help:"Which answers hold it."`
	Read     string   `yaml:"read,omitempty" help:"Its dotted path in the object that a read gives."`
	Created  string   `yaml:"created,omitempty" help:"Its dotted path in the whole answer to the create."`

	Default   *Value    `yaml:"default,omitempty" help:"What it is when it is not set. null drops a stated default."`
	Clear     Clear     `yaml:"clear,omitempty" enum:"empty,null,omit,never" help:"What to send once it is removed."`
	Values    *[]Value  `yaml:"values,omitempty" help:"The values that it may have. [] is any."`
	Pattern   string    `yaml:"pattern,omitempty" help:"A regular expression that it must match."`
	Conflicts []string  `yaml:"conflicts,omitempty" help:"The fields beside it that cannot be set with it."`
	Compare   []Compare `yaml:"compare,omitempty,flow" enum:"case,trim,spacing,time,duration,address,order,additions" help:"What the API may change without changing its meaning."` //nolint:lll // A tag cannot be broken.
	Ignore    string    `yaml:"ignore,omitempty" help:"A regular expression for text that the API drops or adds."`
}

// Type is an attribute's type. A collection keeps the elements that the description gives it, or else holds strings.
type Type string

// Returned says which answers hold a field.
type Returned string

// The answers.
const (
	Always Returned = "always"
	Once   Returned = "once"
	Never  Returned = "never"
)

// Clear is a way to take a value back.
type Clear string

// The ways.
const (
	ClearEmpty Clear = "empty"
	ClearNull  Clear = "null"
	ClearOmit  Clear = "omit"
	ClearNever Clear = "never"
)

// Compare is a difference between two values that means nothing.
type Compare string

// The differences.
const (
	Case      Compare = "case"
	Trim      Compare = "trim"
	Spacing   Compare = "spacing"
	Time      Compare = "time"
	Duration  Compare = "duration"
	Address   Compare = "address"
	Order     Compare = "order"
	Additions Compare = "additions"
)

// Over gives f, with whatever it leaves unset taken from another.
func (f Field) Over(other Field) Field {
	own, others := reflect.ValueOf(&f).Elem(), reflect.ValueOf(other)
	for i := range own.NumField() {
		if own.Field(i).IsZero() {
			own.Field(i).Set(others.Field(i))
		}
	}
	return f
}

// Keys lists those that are set.
func (f Field) Keys() (keys []string) {
	for key, field := range keysOf(reflect.TypeFor[Field]()) {
		if !reflect.ValueOf(f).FieldByIndex(field.Index).IsZero() {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Has reports whether a key is set.
func (f Field) Has(key string) bool { return slices.Contains(f.Keys(), key) }

// String gives the keys as api.yaml would have them, on one line.
func (f Field) String() string {
	var n yaml.Node
	_ = n.Encode(f) // Its values came from YAML or JSON.
	n.Style = yaml.FlowStyle
	text, _ := encode(&n)
	return strings.TrimSpace(text)
}

// A Value is any JSON value, with numbers as json.Number.
type Value struct{ JSON any }

// nullTag marks a Value that is null. The decoder would take YAML's own null for no Value at all.
const nullTag = "!null"

// UnmarshalYAML keeps each number, and each date, as it was written.
func (v *Value) UnmarshalYAML(n *yaml.Node) error {
	switch tag := n.ShortTag(); {
	case tag == nullTag:
		v.JSON = nil
	case tag == "!!seq":
		var items []Value
		err := n.Decode(&items)
		v.JSON = JSONOf(items)
		return err
	case tag == "!!map":
		var entries map[string]Value
		err := n.Decode(&entries)
		object := map[string]any{}
		for key, entry := range entries {
			object[key] = entry.JSON
		}
		v.JSON = object
		return err
	case tag == "!!bool":
		return n.Decode(&v.JSON)
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(n.Value)):
		v.JSON = json.Number(n.Value)
	default:
		v.JSON = n.Value
	}
	return nil
}

// MarshalYAML writes the value as JSON does, which YAML reads alike.
func (v Value) MarshalYAML() (any, error) {
	text, err := json.Marshal(v.JSON)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	return document.Content[0], nil
}

// JSONOf unpacks values.
func JSONOf(values []Value) []any {
	items := make([]any, len(values))
	for i, value := range values {
		items[i] = value.JSON
	}
	return items
}
