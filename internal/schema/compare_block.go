package schema

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

func (c *comparison) block(path string, before, after *tfjson.SchemaBlock) {
	none := &tfjson.SchemaBlock{}
	before, after = cmp.Or(before, none), cmp.Or(after, none)
	c.addIf(after.Deprecated && !before.Deprecated, compatible, path, "deprecated")
	for _, name := range namesIn(before.Attributes, after.Attributes) {
		at, was, is := path+"."+name, before.Attributes[name], after.Attributes[name]
		switch {
		case is == nil && after.NestedBlocks[name] != nil:
			c.add("nesting", at, "changed from an attribute to a block")
		case was == nil && before.NestedBlocks[name] != nil:
			c.add("nesting", at, "changed from a block to an attribute")
		case is == nil:
			c.add("removed", at, "removed")
		case was == nil:
			c.added(at, is.Required)
		default:
			c.attribute(at, was, is)
		}
	}
	for _, name := range namesIn(before.NestedBlocks, after.NestedBlocks) {
		at, was, is := path+"."+name, before.NestedBlocks[name], after.NestedBlocks[name]
		switch {
		case before.Attributes[name] != nil || after.Attributes[name] != nil:
			// The loop above has reported it.
		case is == nil:
			c.add("removed", at, "removed")
		case was == nil:
			c.added(at, is.MinItems > 0)
		default:
			c.nestedBlock(at, was, is)
		}
	}
}

func (c *comparison) added(path string, required bool) {
	if required {
		c.add("required", path, "added, and required")
	} else {
		c.add(compatible, path, "added")
	}
}

func (c *comparison) nestedBlock(path string, was, is *tfjson.SchemaBlockType) {
	c.nesting(path, was.NestingMode, is.NestingMode)
	if was.MinItems != is.MinItems {
		needsMore := is.MinItems > was.MinItems
		change := fmt.Sprintf("least number of blocks changed from %d to %d", was.MinItems, is.MinItems)
		c.add(breakIf(needsMore, "min-items"), path, change)
	}
	if was.MaxItems != is.MaxItems {
		allowsFewer := is.MaxItems != 0 && (was.MaxItems == 0 || is.MaxItems < was.MaxItems)
		change := "most blocks changed from " + limitInWords(was.MaxItems) + " to " + limitInWords(is.MaxItems)
		c.add(breakIf(allowsFewer, "max-items"), path, change)
	}
	c.block(path, was.Block, is.Block)
}

func limitInWords(maxItems uint64) string {
	if maxItems == 0 {
		return "any number"
	}
	return fmt.Sprint(maxItems)
}

func (c *comparison) nesting(path string, was, is tfjson.SchemaNestingMode) {
	c.addIf(was != is, "nesting", path, fmt.Sprintf("nesting changed from %s to %s", was, is))
}

func (c *comparison) attribute(path string, was, is *tfjson.SchemaAttribute) {
	wasSettable, isSettable := was.Required || was.Optional, is.Required || is.Optional
	// Nothing can refer to a provider block's arguments.
	inOutput := breakIf(!strings.HasPrefix(path, "provider."), "sensitive")
	c.addIf(is.Required && !was.Required, "required", path, "newly required")
	c.addIf(was.Required && is.Optional, compatible, path, "no longer required")
	c.addIf(wasSettable && !isSettable, "read-only", path, "can no longer be set")
	c.addIf(!wasSettable && is.Optional, compatible, path, "can now be set")
	c.addIf(was.Computed && !is.Computed && !is.Required, "computed", path, "no longer computed")
	c.addIf(!was.Computed && is.Computed && is.Optional, compatible, path, "now computed when unset")
	c.addIf(is.WriteOnly && !was.WriteOnly, "write-only", path, "now write-only, so it reads as null")
	c.addIf(was.WriteOnly && !is.WriteOnly, "write-only", path, "no longer write-only, so it refuses ephemeral values")
	c.addIf(is.Sensitive && !was.Sensitive, inOutput, path, "now sensitive, so an output that uses it must be too")
	c.addIf(was.Sensitive && !is.Sensitive, compatible, path, "no longer sensitive")
	c.addIf(is.Deprecated && !was.Deprecated, compatible, path, "deprecated")

	wasNested, isNested := was.AttributeNestedType, is.AttributeNestedType
	if wasNested != nil && isNested != nil {
		c.nesting(path, wasNested.NestingMode, isNested.NestingMode)
		c.block(path, asBlock(wasNested), asBlock(isNested))
		return
	}
	// A nested attribute says for itself which of its fields are required.
	use := onlyRead
	if wasSettable && isNested == nil {
		use = userWritten
	}
	c.types(path, TypeOf(was), TypeOf(is), use)
}

// A valueUse says whether users write a value. In one that they write, a new field is one that they now lack.
type valueUse int

const (
	onlyRead valueUse = iota
	userWritten
)

func (c *comparison) types(path string, was, is cty.Type, use valueUse) {
	switch {
	case was.Equals(is):
	case was.IsObjectType() && is.IsObjectType():
		c.objects(path, was, is, use)
	case isSameCollection(was, is) && was.ElementType().IsObjectType() && is.ElementType().IsObjectType():
		c.objects(path, was.ElementType(), is.ElementType(), use)
	default:
		c.add("type", path, "type changed from "+typeexpr.TypeString(was)+" to "+typeexpr.TypeString(is))
	}
}

func isSameCollection(a, b cty.Type) bool {
	return a.IsListType() && b.IsListType() || a.IsSetType() && b.IsSetType() || a.IsMapType() && b.IsMapType()
}

func (c *comparison) objects(path string, was, is cty.Type, use valueUse) {
	for _, name := range namesIn(was.AttributeTypes(), is.AttributeTypes()) {
		at := path + "." + name
		switch {
		case !is.HasAttribute(name):
			c.add("removed", at, "removed")
		case !was.HasAttribute(name):
			c.added(at, use == userWritten && !is.AttributeOptional(name))
		default:
			c.types(at, was.AttributeType(name), is.AttributeType(name), use)
		}
	}
}
