package gen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/spec"
)

const lookupDescription = "Identifier of the object to look up."

// followResource gives a data source the attributes of the resource of the same name, if there is one.
func (t target) followResource(plan *edit.Plan, c *component) {
	resource, exists := t.resourceCalled(c.TypeName())
	if !exists {
		return
	}
	found, left := resource.Attributes()
	if t.provider.Module.ServesProtocol5() {
		found = slices.DeleteFunc(found, func(a spec.Attribute) bool {
			if a.Type == spec.Object {
				left = append(left, a.Name)
			}
			return a.Type == spec.Object
		})
	}
	followed := spec.Component{Kind: spec.DataSource, Attributes: lookupAttributes(found)}
	if len(found) == 0 || followed.Validate() != nil {
		plan.Warn("The data source does not follow the resource %s, whose schema cannot be read from %s. "+
			"Copy its attributes by hand.", c.TypeName(), resource.File().Path)
		return
	}
	if len(left) > 0 {
		plan.Warn("The data source lacks these attributes of the resource; copy them by hand: %s.", strings.Join(left, ", "))
	}
	c.Attributes, c.followsResource = attributesOf(c, nil, followed.Attributes), true
}

// lookupAttributes turns a resource's attributes into a data source's. It finds the object by id, or else by what
// the resource requires, and reports the rest.
func lookupAttributes(ofResource []spec.Attribute) []spec.Attribute {
	isID := func(a spec.Attribute) bool { return a.Name == "id" }
	hasID := slices.ContainsFunc(ofResource, isID)
	var keys, reported []spec.Attribute
	for _, a := range ofResource {
		isKey := isID(a) || !hasID && a.Mode == spec.Required && a.Type != spec.Object
		if !isKey {
			reported = append(reported, a)
			continue
		}
		key := asOutput(a)
		key.Mode = spec.Required
		if isID(key) {
			key.Description = lookupDescription
		}
		keys = append(keys, key)
	}
	return append(keys, asOutputs(reported)...)
}

// asOutputs leaves out what no lookup returns.
func asOutputs(all []spec.Attribute) []spec.Attribute {
	var outputs []spec.Attribute
	for _, a := range all {
		if !strings.Contains(a.Description, onceNote) {
			outputs = append(outputs, asOutput(a))
		}
	}
	return outputs
}

func asOutput(a spec.Attribute) spec.Attribute {
	// What a default or a change does is nothing to a data source.
	for _, note := range []string{defaultNote, changingNote} {
		a.Description, _, _ = strings.Cut(a.Description, note)
	}
	a.Description = cmp.Or(a.Description, "The "+naming.Prose(a.Name)+".")
	a.Mode, a.Attributes = spec.Computed, asOutputs(a.Attributes)
	return a
}
