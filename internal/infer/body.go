package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/openapi"
)

// views are the schemas that one value has in each body. Each is nil where the value is absent.
type views struct{ create, update, read *openapi.Schema }

// main is the view that decides the value's type.
func (v views) main() *openapi.Schema { return cmp.Or(v.create, v.update, v.read) }

func (v views) isWritten() bool { return v.create != nil || v.update != nil }

// each applies a function to the views that exist.
func (v views) each(convert func(*openapi.Schema) *openapi.Schema) views {
	for _, view := range []**openapi.Schema{&v.create, &v.update, &v.read} {
		if *view != nil {
			*view = convert(*view)
		}
	}
	return v
}

// findBodies gives the object's schema in each call, without any wrapper.
func (b *builder) findBodies() views {
	r := b.resource
	v := views{create: r.Create.described.Request}
	if r.Update != nil {
		v.update = cmp.Or(r.Update.described.Request, v.create)
	}
	if r.Read != nil {
		v.read = r.Read.described.Response
	} else {
		v.read = b.listItems
	}
	// With no body either way, the read only says whether the object is there, as for a membership.
	if v.read == nil && (v.isWritten() || r.Create.described.Path == "") {
		v.read = cmp.Or(b.listItems, r.Create.described.Response)
	}

	if b.entry.Wrapper != nil {
		r.Wrapper = *b.entry.Wrapper
	} else {
		r.Wrapper = findWrapper(cmp.Or(v.create, v.update), v.read, lastNoun(r.Create.Path))
	}
	v.read = unwrapped(v.read, r.Wrapper.Reply)
	v.create, v.update = unwrapped(v.create, r.Wrapper.Request), unwrapped(v.update, r.Wrapper.Request)
	return v.each(flatten)
}

// unwrapped leaves a schema as it is if it lacks the wrapper, since descriptions often do.
func unwrapped(s *openapi.Schema, wrapper string) *openapi.Schema {
	return cmp.Or(schemaAt(s, wrapper), s)
}

func schemaAt(s *openapi.Schema, path string) *openapi.Schema {
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		s = s.Property(step)
	}
	return s
}

func findWrapper(request, reply *openapi.Schema, noun string) apifile.Wrapper {
	isWrapper := func(p openapi.Property) bool {
		return isRecord(p.Schema) && isOneOf(joined(p.Name), joined(noun), "data", "result", "item")
	}
	var wrapper apifile.Wrapper
	if request != nil && len(request.Properties) == 1 && isWrapper(request.Properties[0]) {
		wrapper.Request, request = request.Properties[0].Name, request.Properties[0].Schema
	}
	if reply == nil {
		return wrapper
	}
	request = flatten(request)
	best := overlap(flatten(reply), request)
	hasOwnID := reply.Property("id") != nil
	for _, p := range reply.Properties {
		score := overlap(flatten(p.Schema), request)
		if isRecord(p.Schema) && !hasOwnID && (score > best || (best == 0 && isWrapper(p))) {
			wrapper.Reply, best = p.Name, score
		}
	}
	return wrapper
}

// isRecord reports whether a schema is of objects with properties of their own.
func isRecord(s *openapi.Schema) bool {
	if s == nil {
		return false
	}
	hasNone := func(variant *openapi.Schema) bool { return len(variant.Properties) == 0 }
	return len(s.Properties) > 0 || (len(s.Variants) > 0 && !slices.ContainsFunc(s.Variants, hasNone))
}

// overlap counts the properties that two schemas have in common.
func overlap(a, b *openapi.Schema) int {
	if a == nil {
		return 0
	}
	common := 0
	for _, p := range a.Properties {
		common += count(b.Property(p.Name) != nil)
	}
	return common
}

// flatten gives one object with the properties of all of a schema's variants. It requires what every variant does.
func flatten(s *openapi.Schema) *openapi.Schema {
	if s == nil || len(s.Variants) == 0 {
		return s
	}
	flat := *s
	flat.Type, flat.Variants = openapi.Object, nil
	flat.Properties, flat.Required = slices.Clone(s.Properties), slices.Clone(s.Required)
	variants := slices.DeleteFunc(slices.Clone(s.Variants), isList)
	for _, variant := range variants {
		flat.Fault = cmp.Or(flat.Fault, variant.Fault)
		for _, p := range variant.Properties {
			i := slices.IndexFunc(flat.Properties, func(other openapi.Property) bool { return other.Name == p.Name })
			if i >= 0 {
				flat.Properties[i].Schema = either(flat.Properties[i].Schema, p.Schema)
				continue
			}
			// A default of one variant must not be sent with another.
			own := *p.Schema
			own.Default = nil
			flat.Properties = append(flat.Properties, openapi.Property{Name: p.Name, Schema: &own})
			isOptional := func(v *openapi.Schema) bool { return !slices.Contains(v.Required, p.Name) }
			if !slices.ContainsFunc(variants, isOptional) {
				flat.Required = append(flat.Required, p.Name)
			}
		}
	}
	return &flat
}

// either gives a schema that allows the values of both.
func either(a, b *openapi.Schema) *openapi.Schema {
	both := *a
	both.Enum, both.Fault = nil, cmp.Or(a.Fault, b.Fault)
	switch {
	case a.Type == b.Type && a.Type.IsScalar():
		if len(a.Enum) > 0 && len(b.Enum) > 0 {
			both.Enum = slices.Concat(a.Enum, b.Enum)
		}
	case a.Type == b.Type && (isSameSchema(a, b) || sameOutline(a, b)):
	case isNumeric(a.Type) && isNumeric(b.Type):
		both.Type = openapi.Number
	case a.Type.IsScalar() && b.Type.IsScalar() && (a.Type == openapi.String || b.Type == openapi.String):
		both.Type = openapi.String
	default:
		return &openapi.Schema{Description: a.Description, Fault: both.Fault}
	}
	return &both
}

func isNumeric(t openapi.Type) bool { return t == openapi.Integer || t == openapi.Number }

// sameOutline reports whether two lists or objects look alike from the outside.
func sameOutline(a, b *openapi.Schema) bool {
	if a.Items != nil && b.Items != nil {
		a, b = a.Items, b.Items
	}
	return a.Type == b.Type && len(a.Properties) == len(b.Properties) && overlap(a, b) == len(a.Properties)
}
