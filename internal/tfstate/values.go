package tfstate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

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
		if !output.Sensitive {
			continue
		}
		var value any
		if err := decode(output.Value, &value); err == nil {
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

// Display words a value from a state or a plan as JSON, on one line.
func Display(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It came from JSON.
	return strings.TrimSpace(text.String())
}

// Walk visits every attribute and map entry in decoded JSON, at any depth.
func Walk(value any, visit func(name string, value any)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			Walk(item, visit)
		}
	case map[string]any:
		for name, item := range value {
			visit(name, item)
			Walk(item, visit)
		}
	}
}

// Undynamic drops the type that a state, unlike a plan, keeps beside each dynamic value.
func Undynamic(value any) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = Undynamic(item)
		}
		return items
	case map[string]any:
		if isTyped(value) {
			return Undynamic(value["value"])
		}
		fields := make(map[string]any, len(value))
		for name, field := range value {
			fields[name] = Undynamic(field)
		}
		return fields
	}
	return value
}

// isTyped reports whether an object is {"value": ..., "type": ...}.
func isTyped(object map[string]any) bool {
	_, hasValue := object["value"]
	if !hasValue || object["type"] == nil || len(object) != 2 {
		return false
	}
	return json.Unmarshal([]byte(Display(object["type"])), new(cty.Type)) == nil
}
