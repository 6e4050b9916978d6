package schema

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// A Difference is one change between two schemas.
type Difference struct {
	// Path starts with the kind: "resource acme_server.disk.size".
	Path     string `json:"path"`
	Change   string `json:"change"`
	Breaking bool   `json:"breaking"`
}

func (d Difference) String() string { return d.Path + ": " + d.Change }

// Differences are those between two schemas, the breaking ones first.
type Differences []Difference

// Breaking returns the ones that break a user's configuration or state.
func (ds Differences) Breaking() Differences {
	return slices.DeleteFunc(slices.Clone(ds), func(d Difference) bool { return !d.Breaking })
}

// Compare lists what a user of before meets in after. Descriptions do not count.
func Compare(before, after *Schema) Differences {
	var c comparison
	c.schema("provider", cmp.Or(before.ConfigSchema, &tfjson.Schema{}), cmp.Or(after.ConfigSchema, &tfjson.Schema{}))
	each(&c, "resource ", before.ResourceSchemas, after.ResourceSchemas, c.resource)
	each(&c, "data source ", before.DataSourceSchemas, after.DataSourceSchemas, c.schema)
	each(&c, "ephemeral resource ", before.EphemeralResourceSchemas, after.EphemeralResourceSchemas, c.schema)
	each(&c, "list resource ", before.ListResourceSchemas, after.ListResourceSchemas, c.schema)
	each(&c, "state store ", before.StateStoreSchemas, after.StateStoreSchemas, c.schema)
	each(&c, "action ", before.ActionSchemas, after.ActionSchemas, func(path string, a, b *tfjson.ActionSchema) { c.block(path, a.Block, b.Block) })
	each(&c, "function ", before.Functions, after.Functions, c.function)
	each(&c, "identity ", before.ResourceIdentitySchemas, after.ResourceIdentitySchemas, c.identity)
	return append(c.found.Breaking(), slices.DeleteFunc(c.found, func(d Difference) bool { return d.Breaking })...)
}

type comparison struct{ found Differences }

// note records a difference if there is one.
func (c *comparison) note(differs, breaking bool, path, format string, args ...any) {
	if differs {
		c.found = append(c.found, Difference{path, fmt.Sprintf(format, args...), breaking})
	}
}

const breaking, compatible = true, false

func names[A, B any](a map[string]A, b map[string]B) iter.Seq[string] {
	return slices.Values(slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))))))
}

func each[T any](c *comparison, prefix string, before, after map[string]*T, compare func(path string, a, b *T)) {
	for name := range names(before, after) {
		a, b := before[name], after[name]
		c.note(b == nil, breaking, prefix+name, "removed")
		c.note(a == nil, compatible, prefix+name, "added")
		if a != nil && b != nil {
			compare(prefix+name, a, b)
		}
	}
}

func (c *comparison) schema(path string, a, b *tfjson.Schema) { c.block(path, a.Block, b.Block) }

func (c *comparison) resource(path string, a, b *tfjson.Schema) {
	c.version(path, a.Version, b.Version)
	c.block(path, a.Block, b.Block)
}

func (c *comparison) version(path string, a, b uint64) {
	c.note(b < a, breaking, path, "schema version lowered from %d to %d", a, b)
	c.note(b > a, compatible, path, "schema version raised from %d to %d, which needs an upgrader", a, b)
}

func (c *comparison) block(path string, a, b *tfjson.SchemaBlock) {
	a, b = cmp.Or(a, &tfjson.SchemaBlock{}), cmp.Or(b, &tfjson.SchemaBlock{})
	c.note(b.Deprecated && !a.Deprecated, compatible, path, "deprecated")
	for name := range names(a.Attributes, b.Attributes) {
		was, is := a.Attributes[name], b.Attributes[name]
		switch at := path + "." + name; {
		case is == nil && b.NestedBlocks[name] != nil:
			c.note(true, breaking, at, "changed from an attribute to a block")
		case was == nil && a.NestedBlocks[name] != nil:
			c.note(true, breaking, at, "changed from a block to an attribute")
		case is == nil:
			c.note(true, breaking, at, "removed")
		case was == nil:
			c.added(at, is.Required)
		default:
			c.attribute(at, was, is)
		}
	}
	for name := range names(a.NestedBlocks, b.NestedBlocks) {
		was, is := a.NestedBlocks[name], b.NestedBlocks[name]
		switch at := path + "." + name; {
		case a.Attributes[name] != nil || b.Attributes[name] != nil:
		case is == nil:
			c.note(true, breaking, at, "removed")
		case was == nil:
			c.added(at, is.MinItems > 0)
		default:
			c.note(was.NestingMode != is.NestingMode, breaking, at, "nesting changed from %s to %s", was.NestingMode, is.NestingMode)
			c.note(was.MinItems != is.MinItems, is.MinItems > was.MinItems, at, "least number of blocks changed from %d to %d", was.MinItems, is.MinItems)
			fewer := is.MaxItems != 0 && (was.MaxItems == 0 || is.MaxItems < was.MaxItems)
			c.note(was.MaxItems != is.MaxItems, fewer, at, "most blocks changed from %s to %s", limit(was.MaxItems), limit(is.MaxItems))
			c.block(at, was.Block, is.Block)
		}
	}
}

func limit(most uint64) string {
	if most == 0 {
		return "any number"
	}
	return fmt.Sprint(most)
}

func (c *comparison) added(path string, required bool) {
	c.note(required, breaking, path, "added, and required")
	c.note(!required, compatible, path, "added")
}

func (c *comparison) attribute(path string, a, b *tfjson.SchemaAttribute) {
	settable := func(x *tfjson.SchemaAttribute) bool { return x.Required || x.Optional }
	c.note(b.Required && !a.Required, breaking, path, "newly required")
	c.note(a.Required && b.Optional, compatible, path, "no longer required")
	c.note(settable(a) && !settable(b), breaking, path, "can no longer be set")
	c.note(!settable(a) && b.Optional, compatible, path, "can now be set")
	c.note(a.Computed && !b.Computed && !b.Required, breaking, path, "no longer computed")
	c.note(!a.Computed && b.Computed && b.Optional, compatible, path, "now computed when unset")
	c.note(b.WriteOnly && !a.WriteOnly, breaking, path, "now write-only, so it reads as null")
	c.note(a.WriteOnly && !b.WriteOnly, breaking, path, "no longer write-only, so it refuses ephemeral values")
	// Nothing can refer to a provider block's arguments.
	c.note(b.Sensitive && !a.Sensitive, !strings.HasPrefix(path, "provider."), path, "now sensitive, so an output that uses it must be too")
	c.note(a.Sensitive && !b.Sensitive, compatible, path, "no longer sensitive")
	c.note(b.Deprecated && !a.Deprecated, compatible, path, "deprecated")
	if was, is := a.AttributeNestedType, b.AttributeNestedType; was != nil && is != nil {
		c.note(was.NestingMode != is.NestingMode, breaking, path, "nesting changed from %s to %s", was.NestingMode, is.NestingMode)
		c.block(path, &tfjson.SchemaBlock{Attributes: was.Attributes}, &tfjson.SchemaBlock{Attributes: is.Attributes})
		return
	}
	c.types(path, TypeOf(a), TypeOf(b), settable(a) && b.AttributeNestedType == nil)
}

// types compares two value types. In one that users write, a new field is one that they now lack.
func (c *comparison) types(path string, a, b cty.Type, written bool) {
	switch {
	case a.Equals(b):
	case a.IsListType() && b.IsListType(), a.IsSetType() && b.IsSetType(), a.IsMapType() && b.IsMapType():
		if a.ElementType().IsObjectType() && b.ElementType().IsObjectType() {
			c.types(path, a.ElementType(), b.ElementType(), written)
			return
		}
		fallthrough
	case !a.IsObjectType() || !b.IsObjectType():
		c.note(true, breaking, path, "type changed from %s to %s", typeexpr.TypeString(a), typeexpr.TypeString(b))
	default:
		for name := range names(a.AttributeTypes(), b.AttributeTypes()) {
			switch at := path + "." + name; {
			case !b.HasAttribute(name):
				c.note(true, breaking, at, "removed")
			case !a.HasAttribute(name):
				c.added(at, written && !b.AttributeOptional(name))
			default:
				c.types(at, a.AttributeType(name), b.AttributeType(name), written)
			}
		}
	}
}

// TypeOf returns an attribute's value type, which a nested one only implies.
func TypeOf(attribute *tfjson.SchemaAttribute) cty.Type {
	nested := attribute.AttributeNestedType
	if nested == nil {
		return attribute.AttributeType
	}
	fields := map[string]cty.Type{}
	for name, field := range nested.Attributes {
		fields[name] = TypeOf(field)
	}
	switch object := cty.Object(fields); nested.NestingMode {
	case tfjson.SchemaNestingModeList:
		return cty.List(object)
	case tfjson.SchemaNestingModeSet:
		return cty.Set(object)
	case tfjson.SchemaNestingModeMap:
		return cty.Map(object)
	default:
		return object
	}
}

func (c *comparison) function(path string, a, b *tfjson.FunctionSignature) {
	c.note(a.DeprecationMessage == "" && b.DeprecationMessage != "", compatible, path, "deprecated")
	c.types(path+" result", a.ReturnType, b.ReturnType, false)
	c.note(len(a.Parameters) != len(b.Parameters), breaking, path, "takes %d parameters, not %d", len(b.Parameters), len(a.Parameters))
	parameter := func(at string, was, is *tfjson.FunctionParameter) {
		c.types(at, was.Type, is.Type, true)
		c.note(was.IsNullable && !is.IsNullable, breaking, at, "no longer takes null")
		c.note(!was.IsNullable && is.IsNullable, compatible, at, "now takes null")
	}
	for i := range min(len(a.Parameters), len(b.Parameters)) {
		parameter(fmt.Sprintf("%s parameter %d", path, i+1), a.Parameters[i], b.Parameters[i])
	}
	was, is := a.VariadicParameter, b.VariadicParameter
	c.note(was != nil && is == nil, breaking, path+" variadic parameter", "removed")
	c.note(was == nil && is != nil, compatible, path+" variadic parameter", "added")
	if was != nil && is != nil {
		parameter(path+" variadic parameter", was, is)
	}
}

func (c *comparison) identity(path string, a, b *tfjson.IdentitySchema) {
	c.version(path, a.Version, b.Version)
	block := func(identity *tfjson.IdentitySchema) *tfjson.SchemaBlock {
		attributes := map[string]*tfjson.SchemaAttribute{}
		for name, x := range identity.Attributes {
			attributes[name] = &tfjson.SchemaAttribute{AttributeType: x.IdentityType, Required: x.RequiredForImport, Optional: !x.RequiredForImport}
		}
		return &tfjson.SchemaBlock{Attributes: attributes}
	}
	c.block(path, block(a), block(b))
}
