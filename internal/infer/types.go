package infer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/openapi"
)

// Past these limits an object becomes a JSON string. An answer often embeds other objects whole, and those others.
const (
	maxArgumentDepth = 6
	maxOutputDepth   = 2
	maxObjects       = 300
)

var kindOfScalar = map[openapi.Type]Kind{
	openapi.String: String, openapi.Boolean: Bool, openapi.Integer: Int, openapi.Number: Number,
}

var kindByName = map[apifile.Type]Kind{
	"string": String, "bool": Bool, "int": Int, "number": Number, "json": JSON, "list": List, "set": Set, "map": Map,
}

// simplified gives one scalar for a choice between scalars.
func simplified(s *openapi.Schema) *openapi.Schema {
	isComposite := func(variant *openapi.Schema) bool { return !variant.Type.IsScalar() }
	if s == nil || len(s.Variants) == 0 || slices.ContainsFunc(s.Variants, isComposite) {
		return s
	}
	one := s.Variants[0]
	for _, variant := range s.Variants[1:] {
		one = either(one, variant)
	}
	simple := *s
	simple.Type, simple.Enum, simple.Variants = one.Type, one.Enum, nil
	return &simple
}

// setType gives an attribute its type, and any attributes of its own.
func (b *builder) setType(a *Attribute, v views, at place, fix apifile.Field) {
	wanted := kindByName[fix.Type]
	if wanted != "" && wanted != List && wanted != Set && wanted != Map {
		a.Type = Type{Kind: wanted}
		return
	}
	a.Type = b.typeOf(a, v, at)
	switch {
	case wanted == Set && a.Type.Innermost() == Object:
		// An element of a set is known by its whole value, which a computed attribute would change.
		a.Compare = append(a.Compare, apifile.Order)
	case wanted != "" && a.Type.Element == nil:
		a.Type, a.Attributes = Type{Kind: wanted, Element: &Type{Kind: String}}, nil
	case wanted != "":
		a.Type.Kind = wanted
	}
	if a.Type.Kind == Map {
		a.HiddenKeys = b.corrections.takeHiddenKeys(at.path)
	}
}

func (b *builder) typeOf(a *Attribute, v views, at place) Type {
	s := v.main()
	for _, part := range append([]*openapi.Schema{s}, s.Variants...) {
		if part.Fault != "" {
			b.fail(b.mistake(at.path+": "+part.Fault, "correct the description, or give the field `type: json`", "fields"))
		}
	}
	if kind, isScalar := kindOfScalar[s.Type]; isScalar && s.Format != "uint64" {
		return Type{Kind: kind}
	} else if isScalar {
		return Type{Kind: Number}
	}
	if slices.Contains(at.above, s) {
		return Type{Kind: JSON}
	}
	at.above = append(slices.Clip(at.above), s)

	switch {
	case s.Type == openapi.Array:
		return b.collectionOf(List, a, v.each(func(s *openapi.Schema) *openapi.Schema { return element(s.Items) }), at)
	case isRecord(s):
		return b.objectOf(a, v, at)
	case s.Values != nil:
		return b.collectionOf(Map, a, v.each(func(s *openapi.Schema) *openapi.Schema { return element(s.Values) }), at)
	}
	return Type{Kind: JSON}
}

func element(s *openapi.Schema) *openapi.Schema { return simplified(cmp.Or(s, &openapi.Schema{})) }

func (b *builder) collectionOf(kind Kind, a *Attribute, elements views, at place) Type {
	whole := at.above[len(at.above)-1]
	t := b.typeOf(a, elements, at)
	if t.Kind == JSON || (t.Element != nil && t.Innermost() == Object) {
		a.Attributes = nil
		return Type{Kind: JSON}
	}
	isUnordered := whole.Unique || len(elements.main().Enum) > 0
	if kind == List && t.IsScalar() && isUnordered {
		kind = Set
	}
	return Type{Kind: kind, Element: &t}
}

func (b *builder) objectOf(a *Attribute, v views, at place) Type {
	depth := 0
	for _, s := range at.above {
		depth += count(isRecord(s))
	}
	b.objects++
	if depth > maxArgumentDepth || (depth > maxOutputDepth && !v.isWritten()) || b.objects > maxObjects {
		return Type{Kind: JSON}
	}
	if a.Attributes = b.attributes(v, at); len(a.Attributes) == 0 {
		return Type{Kind: JSON}
	}
	return Type{Kind: Object}
}

// variants gives an attribute for each of the objects that one may be, and the property that tells them apart.
func (b *builder) variants(object views, at place) (all []*Attribute, tagName string) {
	main := object.main()
	if main == nil {
		return nil, ""
	}
	tagName = tagNameOf(main)
	for i, variant := range main.Variants {
		a := &Attribute{IsVariant: true, Type: Type{Kind: Object}, Description: variant.Description}
		a.Tag = tagOf(main, variant)
		a.field = legal(snake(cmp.Or(variant.Name, fmt.Sprint("option ", i+1))))
		if a.Tag != nil {
			a.TagName, a.field = tagName, legal(snake(fmt.Sprint(a.Tag)))
		}
		path := dotted(at.path, a.field)
		fix := b.corrections.take(path)
		if isTrue(fix.Omit) {
			continue
		}
		v := object.each(func(s *openapi.Schema) *openapi.Schema { return ownPart(s, counterpart(s, a.Tag, i), tagName) })
		a.Name, a.Description = cmp.Or(fix.Name, a.field), cmp.Or(fix.Description, a.Description)
		a.OnCreate, a.OnUpdate, a.Returned = v.create != nil, v.update != nil, apifile.Always
		if v.isWritten() {
			a.Mode = Optional
		}
		if v.read == nil {
			a.Returned = apifile.Never
		}
		a.Attributes = b.attributes(v, place{path: path, above: at.above})
		all = append(all, a)
	}
	return all, tagName
}

// tagNameOf gives the discriminator, or else a property that is a constant in every variant.
func tagNameOf(s *openapi.Schema) string {
	if s.Discriminator != "" || len(s.Variants) == 0 {
		return s.Discriminator
	}
	for _, p := range s.Variants[0].Properties {
		values := map[string]bool{}
		for _, variant := range s.Variants {
			if own := variant.Property(p.Name); own != nil && len(own.Enum) == 1 {
				values[fmt.Sprint(own.Enum[0])] = true
			}
		}
		if len(values) == len(s.Variants) {
			return p.Name
		}
	}
	return ""
}

func tagOf(s, variant *openapi.Schema) any {
	if own := variant.Property(tagNameOf(s)); own != nil && len(own.Enum) == 1 {
		return own.Enum[0]
	}
	if s.Discriminator == "" || variant.Name == "" {
		return nil
	}
	return cmp.Or(s.Tags[variant.Name], variant.Name)
}

// counterpart finds a variant in another view of its object. A view that has no variants holds their properties itself.
func counterpart(s *openapi.Schema, tag any, position int) *openapi.Schema {
	for _, variant := range s.Variants {
		if tag != nil && fmt.Sprint(tagOf(s, variant)) == fmt.Sprint(tag) {
			return variant
		}
	}
	if position < len(s.Variants) {
		return s.Variants[position]
	}
	return &openapi.Schema{}
}

// ownPart gives a variant without its tag, and without what it only inherits.
func ownPart(parent, variant *openapi.Schema, tagName string) *openapi.Schema {
	own := *flatten(variant)
	own.Properties = slices.DeleteFunc(slices.Clone(own.Properties), func(p openapi.Property) bool {
		return p.Name == tagName || parent.Property(p.Name) != nil
	})
	return &own
}
