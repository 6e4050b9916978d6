package tfstate

import "encoding/json"

// Versions are those of the schemas that an object was saved under.
type Versions struct {
	Schema   uint64 `json:"schema_version"`
	Identity uint64 `json:"identity_schema_version"`
}

// Versions returns the object's.
func (o *Object) Versions() (v Versions) {
	_ = json.Unmarshal(o.raw, &v) // Parse has read it once.
	return v
}
