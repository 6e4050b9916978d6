package tfstate

import "encoding/json"

// Compose returns a state file of these objects and data sources.
func Compose(objects []*Object) ([]byte, error) {
	resources, index := []storedResource{}, map[resource]int{}
	for _, o := range objects {
		if _, seen := index[o.resource]; !seen {
			index[o.resource] = len(resources)
			resources = append(resources, storedResource{resource: o.resource})
		}
		resources[index[o.resource]].Instances = append(resources[index[o.resource]].Instances, o.raw)
	}
	return json.Marshal(map[string]any{
		"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "tfdev", "resources": resources,
	})
}

// Detached returns the object under a name that no block has, tied to nothing else.
// The engine then reads or deletes it without evaluating any resource's configuration.
func (o *Object) Detached(name string) *Object {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(o.raw, &fields) // Parse has read it once.
	for _, field := range []string{"index_key", "dependencies", "status", "deposed"} {
		delete(fields, field)
	}
	detached := *o
	detached.resource.Name, detached.IndexKey, detached.Dependencies = name, nil, nil
	detached.Address = detached.resource.address()
	detached.raw, _ = json.Marshal(fields)
	return &detached
}
