package tfstate

import (
	"encoding/json"
	"maps"
)

// InRoot is Detached, for a block of that name in the root module.
func (o *Object) InRoot(name string) *Object {
	moved := o.Detached(name)
	moved.resource.Module = ""
	moved.Address = moved.resource.address()
	return moved
}

// Refreshed returns the object as a plan has read it, under that plan's schema version.
func (o *Object) Refreshed(attributes map[string]any, version uint64) *Object {
	changed := *o
	changed.Attributes = attributes
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(o.raw, &fields) // Parse has read it once.
	fields["attributes"], _ = json.Marshal(attributes)
	fields["schema_version"], _ = json.Marshal(version)
	changed.raw, _ = json.Marshal(fields)
	return &changed
}

// With returns the object with another value for one attribute.
func (o *Object) With(attribute string, value any) *Object {
	changed := *o
	changed.Attributes = maps.Clone(o.Attributes)
	changed.Attributes[attribute] = value
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(o.raw, &fields) // Parse has read it once.
	fields["attributes"], _ = json.Marshal(changed.Attributes)
	changed.raw, _ = json.Marshal(fields)
	return &changed
}
