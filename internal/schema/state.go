package schema

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/plugin"
)

// stranding is the difference for a schema version whose state no longer loads.
func stranding(path string, version uint64, change string) Difference {
	d := NewDifference(Break(fmt.Sprint("state-v", version)), path, change)
	d.StrandsState = true
	return d
}

// strandedState hands today's build a made-up state of each earlier schema version. A schema cannot tell what comes of
// that: SDKv2 needs no upgrader where the framework does, and some changes of type load as they are.
func (b builds) strandedState(ctx context.Context, before, after *Schema) (found Differences, _ error) {
	for _, saved := range savedStates(before, after) {
		change, err := saved.fault(ctx, b.new)
		if err != nil {
			return nil, err
		}
		if change == "" {
			continue
		}
		// A version that the old build cannot load either may never have been released.
		if alsoThen, err := saved.fault(ctx, b.old); err != nil {
			return nil, err
		} else if alsoThen == "" {
			found = append(found, stranding(saved.path, saved.version, change))
		}
	}
	return found, nil
}

// A savedState is a resource's state or identity under one schema version.
type savedState struct {
	path, typeName string
	call           plugin.Call
	version        uint64
	// value is empty for a version whose schema is not known.
	value cty.Value
}

// savedStates lists those that need more than to be read as they are.
func savedStates(before, after *Schema) (all []savedState) {
	add := func(kind string, call plugin.Call, name string, was, is *tfjson.Schema) {
		if was == nil || is == nil || is.Version < was.Version {
			return // Compare reports those.
		}
		for version := range was.Version {
			all = append(all, savedState{kind + name, name, call, version, cty.EmptyObjectVal})
		}
		// The engine upgrades an identity only to a higher version.
		isRetyped := call == plugin.UpgradeState && !blockType(was.Block).Equals(blockType(is.Block))
		if is.Version > was.Version || isRetyped {
			all = append(all, savedState{kind + name, name, call, was.Version, sample(blockType(was.Block))})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before.ResourceSchemas)) {
		add("resource ", plugin.UpgradeState, name, before.ResourceSchemas[name], after.ResourceSchemas[name])
		add("identity ", plugin.UpgradeIdentity, name, before.identitySchema(name), after.identitySchema(name))
	}
	return all
}

func (s *Schema) identitySchema(typeName string) *tfjson.Schema {
	identity := s.ResourceIdentitySchemas[typeName]
	if identity == nil {
		return nil
	}
	return &tfjson.Schema{Version: identity.Version, Block: identityAsBlock(identity)}
}

// fault says why a build cannot load the state, or nothing.
func (s savedState) fault(ctx context.Context, build *plugin.Unconfigured) (string, error) {
	saved, err := ctyjson.Marshal(s.value, s.value.Type())
	if err != nil {
		return "", err
	}
	refusals, err := build.Upgrade(ctx, s.call, s.typeName, s.version, saved)
	if errors.Is(err, plugin.ErrNoAnswer) {
		return "", nil // An upgrader may well crash for want of a client.
	}
	return faultIn(refusals, s.version), err
}

// These match the words of the two SDKs, and of `add state-upgrader`.
var (
	noUpgrader = regexp.MustCompile(`was expecting an implementation for version`)
	unfinished = regexp.MustCompile(`^The upgrade of .* is not finished`)
	misfit     = regexp.MustCompile(`^Unable to Read Previously Saved|` +
		`^(an? )?(number|bool|string) is required|^missing expected [\[{]|^unsupported attribute`)
)

// faultIn passes over the errors of an upgrader's own, as the made-up values may be what it minds.
func faultIn(refusals []plugin.Refusal, version uint64) string {
	for _, r := range refusals {
		switch {
		case noUpgrader.MatchString(r.Detail):
			return fmt.Sprintf("schema version %d has no upgrader", version)
		case unfinished.MatchString(r.Summary):
			return fmt.Sprintf("the upgrader of schema version %d is not finished", version)
		case misfit.MatchString(r.Summary):
			return fmt.Sprintf("state of schema version %d does not fit the new types, and no upgrader converts it", version)
		}
	}
	return ""
}

// blockType returns the type of a block's value.
func blockType(block *tfjson.SchemaBlock) cty.Type {
	if block == nil {
		return cty.EmptyObject
	}
	fields := map[string]cty.Type{}
	for name, attribute := range block.Attributes {
		fields[name] = TypeOf(attribute)
	}
	for name, nested := range block.NestedBlocks {
		fields[name] = nestedType(nested.NestingMode, blockType(nested.Block))
	}
	return cty.Object(fields)
}

// sample returns a value with something in each place. Its text is no number and no bool, as most text is not.
func sample(t cty.Type) cty.Value {
	switch {
	case t == cty.String:
		return cty.StringVal("text")
	case t == cty.Number:
		return cty.NumberIntVal(1)
	case t == cty.Bool:
		return cty.True
	case t.IsListType():
		return cty.ListVal([]cty.Value{sample(t.ElementType())})
	case t.IsSetType():
		return cty.SetVal([]cty.Value{sample(t.ElementType())})
	case t.IsMapType():
		return cty.MapVal(map[string]cty.Value{"key": sample(t.ElementType())})
	case t.IsObjectType():
		fields := map[string]cty.Value{}
		for name, field := range t.AttributeTypes() {
			fields[name] = sample(field)
		}
		return cty.ObjectVal(fields)
	}
	return cty.NullVal(t)
}
