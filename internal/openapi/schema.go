package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pb33f/go-yaml"
)

// schema reads the schema at a node once. It may still be incomplete when it is returned, if it contains itself.
func (r *reader) schema(n node) *Schema {
	if !n.is(yaml.MappingNode) {
		return nil
	}
	if s := r.schemas[n.yaml]; s != nil {
		return s
	}
	name := ""
	if ref := n.get("$ref").text(); ref != "" && len(n.yaml.Content) == 2 {
		target, err := r.follow(n)
		if err != nil {
			return &Schema{Fault: err.Error()}
		}
		if n, name = target, nameIn(ref); r.schemas[n.yaml] != nil {
			return r.schemas[n.yaml]
		}
	}
	s := &Schema{Name: name}
	r.schemas[n.yaml] = s
	r.merge(s, n, map[*yaml.Node]bool{})
	s.settleType()
	return s
}

// merge adds a node's keywords to a schema. Those of what it refers to come first, so that its own win.
// merged says of each node that was met whether it is done.
func (r *reader) merge(s *Schema, n node, merged map[*yaml.Node]bool) {
	if isDone, isMet := merged[n.yaml]; isMet {
		if !isDone {
			s.Fault = fmt.Sprintf("the schema at line %d is made of itself", n.yaml.Line)
		}
		return
	}
	merged[n.yaml] = false
	defer func() { merged[n.yaml] = true }()

	if ref := n.get("$ref").text(); ref != "" {
		target, err := r.target(n)
		if err != nil {
			s.Fault = err.Error()
			return
		}
		s.Name = cmp.Or(s.Name, nameIn(ref))
		r.merge(s, target, merged)
	}
	for _, part := range n.get("allOf").items() {
		r.merge(s, part, merged)
	}
	// Some descriptions refer to a whole response where they mean its schema.
	if body, _ := jsonContent(n); body.exists() {
		r.merge(s, body, merged)
	}
	for key, value := range n.entries() {
		if key == "oneOf" || key == "anyOf" {
			r.mergeVariants(s, value.items(), merged)
		} else {
			r.mergeKeyword(s, key, value)
		}
	}
}

func (r *reader) mergeKeyword(s *Schema, key string, value node) {
	switch key {
	case "type":
		s.mergeTypes(value.texts())
	case "format":
		s.Format = value.text()
	case "description":
		s.Description = cmp.Or(value.text(), s.Description)
	case "nullable", "x-nullable":
		s.Nullable = s.Nullable || value.isTrue()
	case "readOnly":
		s.ReadOnly = value.isTrue()
	case "writeOnly":
		s.WriteOnly = value.isTrue()
	case "uniqueItems":
		s.Unique = value.isTrue()
	case "minLength", "minimum":
		s.HasMinimum = value.isPositive()
	case "enum":
		values, _ := value.value().([]any)
		s.Enum = slices.DeleteFunc(values, func(v any) bool { return v == nil })
	case "const":
		s.Enum = []any{value.value()}
	case "default":
		s.Default = value.value()
	case "example":
		s.Example = value.value()
	case "examples":
		if examples := value.items(); len(examples) > 0 {
			s.Example = examples[0].value()
		}
	case "required":
		s.Required = append(s.Required, value.texts()...)
	case "items":
		s.Items = cmp.Or(r.schema(value), &Schema{})
	case "additionalProperties":
		s.Values = r.schema(value)
	case "properties":
		for name, property := range value.entries() {
			r.mergeProperty(s, name, property)
		}
	case "discriminator":
		s.Discriminator, s.Tags = cmp.Or(value.text(), value.get("propertyName").text()), map[string]string{}
		for tag, ref := range value.get("mapping").entries() {
			s.Tags[nameIn(ref.text())] = cmp.Or(s.Tags[nameIn(ref.text())], tag)
		}
	}
}

func (s *Schema) mergeTypes(names []string) {
	s.Nullable = s.Nullable || slices.Contains(names, "null")
	var types []Type
	for _, name := range names {
		if t := Type(strings.ToLower(name)); t.IsScalar() || t == Array || t == Object {
			types = append(types, t)
		}
	}
	if len(types) == 1 {
		s.Type = types[0]
		return
	}
	for _, t := range types {
		s.Variants = append(s.Variants, &Schema{Type: t})
	}
}

func (r *reader) mergeProperty(s *Schema, name string, n node) {
	i := slices.IndexFunc(s.Properties, func(p Property) bool { return p.Name == name })
	property := Property{Name: name, Schema: cmp.Or(r.schema(n), &Schema{})}
	switch {
	case i < 0:
		s.Properties = append(s.Properties, property)
	case hasShape(n):
		s.Properties[i] = property
	}
}

func (r *reader) mergeVariants(s *Schema, variants []node, merged map[*yaml.Node]bool) {
	var shaped []node
	for _, variant := range variants {
		target, _ := r.follow(variant) // A broken one is reported when it is read.
		switch values := target.get("enum").items(); {
		case target.get("type").text() == "null", len(values) == 1 && values[0].value() == nil:
			s.Nullable = true
		case hasShape(variant):
			// The others only say which properties go together.
			shaped = append(shaped, variant)
		}
	}
	if len(shaped) == 1 {
		r.merge(s, shaped[0], merged)
		return
	}
	for _, variant := range shaped {
		// A variant often includes its parent, and with it this very list.
		if merged[r.origin(variant)] || s == r.schemas[r.origin(variant)] {
			return
		}
	}
	for _, variant := range shaped {
		s.Variants = append(s.Variants, r.schema(variant))
	}
}

func (r *reader) origin(n node) *yaml.Node {
	target, _ := r.follow(n) // A broken one is reported when it is read.
	return target.yaml
}

// hasShape is false for a schema that only remarks on a value which is described elsewhere.
func hasShape(n node) bool {
	shapes := []string{"$ref", "type", "properties", "items", "enum", "const", "allOf", "oneOf", "anyOf"}
	return slices.ContainsFunc(shapes, func(key string) bool { return n.get(key).exists() })
}

// settleType gives a schema that states no type the one that its other keywords imply.
func (s *Schema) settleType() {
	if s.Type != Any || len(s.Variants) > 0 {
		return
	}
	isNotText := func(value any) bool {
		_, isText := value.(string)
		return !isText
	}
	switch {
	case len(s.Properties) > 0 || s.Values != nil:
		s.Type = Object
	case s.Items != nil:
		s.Type = Array
	case len(s.Enum) > 0 && !slices.ContainsFunc(s.Enum, isNotText):
		s.Type = String
	}
}
