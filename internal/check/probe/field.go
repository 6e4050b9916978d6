// Package probe decides which values to try for an object's arguments, and writes them as configuration.
// It starts nothing: package deep has the engine try them.
//
// A value is a cty.Value in the form that it is written in, so a list is a tuple and a map is an object.
// A null one is left out.
package probe

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Field is an attribute or a block of a schema, or the whole of one.
type Field struct {
	Name, Description string
	Type              cty.Type
	// Settable is true for an argument.
	Settable, Required, Computed bool
	// Secret is true for one that is sensitive or write-only.
	Secret, WriteOnly bool
	// Fields are those of its object, or of each of its objects.
	Fields  []*Field
	IsBlock bool
	// MostItems is zero for no limit.
	MostItems int

	// needsEveryField is true for an object type, whose fields must be written even when they are null.
	needsEveryField bool
}

// FieldsOf describes a whole schema. block may be nil.
func FieldsOf(block *tfjson.SchemaBlock) *Field {
	whole := &Field{Settable: true, Required: true, IsBlock: true}
	if block == nil {
		block = &tfjson.SchemaBlock{}
	}
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		whole.Fields = append(whole.Fields, attributeField(name, block.Attributes[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		whole.Fields = append(whole.Fields, blockField(name, block.NestedBlocks[name]))
	}
	types := map[string]cty.Type{}
	for _, f := range whole.Fields {
		types[f.Name] = f.Type
	}
	whole.Type = cty.Object(types)
	return whole
}

// ResourceFields is FieldsOf for a resource or data source, which has fields that only seem to be arguments.
func ResourceFields(block *tfjson.SchemaBlock) *Field {
	whole := FieldsOf(block)
	// SDKv2 adds such an id to every resource, and refuses a value for it.
	if id := whole.Field("id"); id != nil && id.Computed && id.Description == "" {
		id.Settable = false
	}
	return whole
}

func attributeField(name string, a *tfjson.SchemaAttribute) *Field {
	f := &Field{
		Name: name, Description: a.Description, Type: schema.TypeOf(a),
		Settable: a.Required || a.Optional, Required: a.Required, Computed: a.Computed,
		Secret: a.Sensitive || a.WriteOnly, WriteOnly: a.WriteOnly,
	}
	if nested := a.AttributeNestedType; nested != nil {
		f.Fields = FieldsOf(&tfjson.SchemaBlock{Attributes: nested.Attributes}).Fields
	} else {
		f.addTypeFields()
	}
	return f
}

// addTypeFields gives fields to an attribute that has objects in its type, and no nested schema.
func (f *Field) addTypeFields() {
	object := f.itemType()
	if !object.IsObjectType() {
		return
	}
	f.needsEveryField = true
	for _, name := range slices.Sorted(maps.Keys(object.AttributeTypes())) {
		inner := &Field{Name: name, Type: object.AttributeType(name), Settable: f.Settable, Computed: f.Computed}
		inner.addTypeFields()
		f.Fields = append(f.Fields, inner)
	}
}

func blockField(name string, b *tfjson.SchemaBlockType) *Field {
	f := FieldsOf(b.Block)
	f.Name, f.Description, f.Required, f.MostItems = name, b.Block.Description, b.MinItems > 0, int(b.MaxItems)
	switch b.NestingMode {
	case tfjson.SchemaNestingModeList:
		f.Type = cty.List(f.Type)
	case tfjson.SchemaNestingModeSet:
		f.Type = cty.Set(f.Type)
	case tfjson.SchemaNestingModeMap:
		f.Type = cty.Map(f.Type)
	}
	return f
}

// Field returns one of the fields inside, or nil.
func (f *Field) Field(name string) *Field {
	if i := slices.IndexFunc(f.Fields, func(inner *Field) bool { return inner.Name == name }); i >= 0 {
		return f.Fields[i]
	}
	return nil
}

// Along lists the fields on the way to a dotted name, as far as there are any.
func (f *Field) Along(name string) (fields []*Field) {
	for step := range strings.SplitSeq(name, ".") {
		if f = f.Field(step); f == nil {
			break
		}
		fields = append(fields, f)
	}
	return fields
}

// IsSecret reports whether the attribute with a dotted name is secret or lies in one that is,
// by the schema or its name.
func (f *Field) IsSecret(name string) bool {
	return slices.ContainsFunc(f.Along(name), func(f *Field) bool {
		return f.Secret || f.Type == cty.String && tfconf.IsSecretName(f.Name)
	})
}

// HoldsSecret is IsSecret, and is also true for an attribute with a secret inside.
func (f *Field) HoldsSecret(name string) bool {
	along := f.Along(name)
	if f.IsSecret(name) || len(along) == 0 {
		return f.IsSecret(name)
	}
	last := along[len(along)-1]
	return slices.ContainsFunc(last.Fields, func(inner *Field) bool { return last.HoldsSecret(inner.Name) })
}

var (
	steering  = regexp.MustCompile(`^(force_(destroy|delete)|skip_wait|wait_(for|until)_.*|.*_on_(destroy|delete))$`)
	saysLocal = regexp.MustCompile(`(?i)\b(not|never) (stored|sent|returned)\b|\bclient-side\b`)
)

// NoImportKnows reports whether the attribute with a dotted name is a secret, or only steers the provider,
// as the version beside a write-only argument does.
func (f *Field) NoImportKnows(name string) bool {
	along := f.Along(name)
	if len(along) == 0 || f.IsSecret(name) {
		return len(along) > 0
	}
	secret, isVersion := strings.CutSuffix(name, "_version")
	isCompanion := isVersion && slices.ContainsFunc(f.Along(secret), func(f *Field) bool { return f.WriteOnly })
	return isCompanion || steering.MatchString(along[0].Name) || saysLocal.MatchString(along[len(along)-1].Description)
}

// IsSettable reports whether the attribute with a dotted name is an argument.
func (f *Field) IsSettable(name string) bool {
	return !slices.ContainsFunc(f.Along(name), func(f *Field) bool { return !f.Settable })
}

// IsArgument reports whether the field is one to try. The timeouts block is the SDK's, and never reaches the API.
func (f *Field) IsArgument() bool { return f.Settable && f.Name != "timeouts" }

// ArgumentNames lists the dotted names of the arguments inside, at any depth.
func (f *Field) ArgumentNames() (names []string) {
	for _, inner := range f.Fields {
		if !inner.IsArgument() {
			continue
		}
		names = append(names, inner.Name)
		for _, name := range inner.ArgumentNames() {
			names = append(names, inner.Name+"."+name)
		}
	}
	return names
}

func (f *Field) isSequence() bool { return f.Type.IsListType() || f.Type.IsSetType() }

// itemType is the type of a collection's elements, or else the field's own.
func (f *Field) itemType() cty.Type {
	if f.Type.IsCollectionType() {
		return f.Type.ElementType()
	}
	return f.Type
}
