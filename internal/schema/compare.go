package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// A Difference is one change between two schemas.
type Difference struct {
	// Path starts with the kind: "resource acme_server.disk.size".
	Path     string `json:"path"`
	Change   string `json:"change"`
	Breaking bool   `json:"breaking"`
	// Name is what check.accept knows a breaking one by. One that it lists is Accepted, and no longer Breaking.
	Name     string `json:"name,omitempty"`
	Accepted bool   `json:"accepted,omitempty"`
	// StrandsState says that old state fails to load, which no version number makes good.
	StrandsState bool `json:"strands_state,omitempty"`
}

// A Break is a kind of breaking change. Its word is in users' settings, so it never changes.
type Break string

const compatible Break = ""

// inNames shortens the kinds at the start of a path to the words that a configuration has for them.
var inNames = strings.NewReplacer(
	"data source ", "data.", "ephemeral resource ", "ephemeral.", "list resource ", "list.", "resource ", "", " ", ".",
)

// NewDifference returns one with its name, such as acme_server.size/removed.
func NewDifference(kind Break, path, change string) Difference {
	if kind == compatible {
		return Difference{Path: path, Change: change}
	}
	return Difference{Path: path, Change: change, Breaking: true, Name: inNames.Replace(path) + "/" + string(kind)}
}

func (d Difference) String() string { return d.Path + ": " + d.Change }

// Differences are those between two schemas, the breaking ones first.
type Differences []Difference

// Breaking returns the ones that break a user's configuration or state.
func (ds Differences) Breaking() Differences {
	return slices.DeleteFunc(slices.Clone(ds), func(d Difference) bool { return !d.Breaking })
}

// Accept marks those that have one of these names.
func (ds Differences) Accept(names []string) {
	for i, d := range ds {
		if d.Breaking && slices.Contains(names, d.Name) {
			ds[i].Breaking, ds[i].Accepted = false, true
		}
	}
}

// Sorted returns them with the breaking ones first.
func (ds Differences) Sorted() Differences {
	return append(ds.Breaking(), slices.DeleteFunc(slices.Clone(ds), func(d Difference) bool { return d.Breaking })...)
}

// Compare lists what a user of before meets in after. Descriptions do not count.
func Compare(before, after *Schema) Differences {
	var c comparison
	none := &tfjson.Schema{}
	c.schema("provider", cmp.Or(before.ConfigSchema, none), cmp.Or(after.ConfigSchema, none))
	byName(&c, "resource ", before.ResourceSchemas, after.ResourceSchemas, c.resource)
	byName(&c, "data source ", before.DataSourceSchemas, after.DataSourceSchemas, c.schema)
	byName(&c, "ephemeral resource ", before.EphemeralResourceSchemas, after.EphemeralResourceSchemas, c.schema)
	byName(&c, "list resource ", before.ListResourceSchemas, after.ListResourceSchemas, c.schema)
	byName(&c, "state store ", before.StateStoreSchemas, after.StateStoreSchemas, c.schema)
	byName(&c, "action ", before.ActionSchemas, after.ActionSchemas, c.action)
	byName(&c, "function ", before.Functions, after.Functions, c.function)
	byName(&c, "identity ", before.ResourceIdentitySchemas, after.ResourceIdentitySchemas, c.identity)
	return c.found.Sorted()
}

// A comparison collects differences. Each of its methods compares what a thing was with what it is.
type comparison struct{ found Differences }

func (c *comparison) add(kind Break, path, change string) {
	c.found = append(c.found, NewDifference(kind, path, change))
}

func breakIf(isBreaking bool, kind Break) Break {
	if isBreaking {
		return kind
	}
	return compatible
}

// addIf lets a list of rules read as a table.
func (c *comparison) addIf(differs bool, kind Break, path, change string) {
	if differs {
		c.add(kind, path, change)
	}
}

// namesIn returns the keys of two maps, each once, in order.
func namesIn[T any](a, b map[string]T) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}

// byName pairs the things of one kind, such as resources, and compares those that both schemas have.
func byName[T any](c *comparison, kind string, before, after map[string]*T, compare func(path string, was, is *T)) {
	for _, name := range namesIn(before, after) {
		was, is := before[name], after[name]
		switch {
		case is == nil:
			c.add("removed", kind+name, "removed")
		case was == nil:
			c.add(compatible, kind+name, "added")
		default:
			compare(kind+name, was, is)
		}
	}
}

func (c *comparison) schema(path string, was, is *tfjson.Schema) { c.block(path, was.Block, is.Block) }

func (c *comparison) action(path string, was, is *tfjson.ActionSchema) {
	c.block(path, was.Block, is.Block)
}

func (c *comparison) resource(path string, was, is *tfjson.Schema) {
	c.version(path, was.Version, is.Version)
	c.block(path, was.Block, is.Block)
}

func (c *comparison) version(path string, was, is uint64) {
	change := fmt.Sprintf("from %d to %d", was, is)
	if is < was {
		c.found = append(c.found, stranding(path, was, "schema version lowered "+change))
	}
	c.addIf(is > was, compatible, path, "schema version raised "+change)
}

func (c *comparison) identity(path string, was, is *tfjson.IdentitySchema) {
	c.version(path, was.Version, is.Version)
	c.block(path, identityAsBlock(was), identityAsBlock(is))
}

// identityAsBlock gives an identity as users write it in an import block.
func identityAsBlock(identity *tfjson.IdentitySchema) *tfjson.SchemaBlock {
	attributes := map[string]*tfjson.SchemaAttribute{}
	for name, attribute := range identity.Attributes {
		attributes[name] = &tfjson.SchemaAttribute{
			AttributeType: attribute.IdentityType,
			Required:      attribute.RequiredForImport,
			Optional:      !attribute.RequiredForImport,
		}
	}
	return &tfjson.SchemaBlock{Attributes: attributes}
}

func (c *comparison) function(path string, was, is *tfjson.FunctionSignature) {
	c.addIf(was.DeprecationMessage == "" && is.DeprecationMessage != "", compatible, path, "deprecated")
	c.types(path+" result", was.ReturnType, is.ReturnType, onlyRead)
	had, has := len(was.Parameters), len(is.Parameters)
	c.addIf(had != has, "parameters", path, fmt.Sprintf("takes %d parameters, not %d", has, had))
	for i := range min(had, has) {
		c.parameter(fmt.Sprintf("%s parameter %d", path, i+1), was.Parameters[i], is.Parameters[i])
	}
	variadic := path + " variadic parameter"
	switch {
	case was.VariadicParameter != nil && is.VariadicParameter != nil:
		c.parameter(variadic, was.VariadicParameter, is.VariadicParameter)
	case was.VariadicParameter != nil:
		c.add("removed", variadic, "removed")
	case is.VariadicParameter != nil:
		c.add(compatible, variadic, "added")
	}
}

func (c *comparison) parameter(path string, was, is *tfjson.FunctionParameter) {
	c.types(path, was.Type, is.Type, userWritten)
	c.addIf(was.IsNullable && !is.IsNullable, "null", path, "no longer takes null")
	c.addIf(!was.IsNullable && is.IsNullable, compatible, path, "now takes null")
}
