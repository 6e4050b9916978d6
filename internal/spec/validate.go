package spec

import (
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/report"
)

var metaArguments = []string{"count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"}

// Validate refuses a component that the engine or the framework would not take.
// It leaves the component's own name alone, as only the provider knows which part of it is a prefix.
func (c Component) Validate() error {
	if !slices.Contains(kinds, c.Kind) {
		return &report.Problem{
			What: fmt.Sprintf("%q is not a kind", c.Kind),
			Fix:  "use resource, data-source, function, ephemeral-resource, list-resource or action",
		}
	}
	if c.Kind == Function && len(c.Attributes) == 0 {
		return &report.Problem{What: "the function has no parameter", Fix: "give it one"}
	}
	// Only a block's own arguments can clash with the engine's: nested ones and parameters cannot.
	for _, a := range c.Attributes {
		if c.Kind != Function && slices.Contains(metaArguments, a.Name) {
			return &report.Problem{
				What: fmt.Sprintf("the engine reserves the attribute name %q", a.Name),
				Fix:  "choose another name",
			}
		}
	}
	return validateAttributes(c.Kind, c.Attributes)
}

func validateAttributes(kind Kind, attributes []Attribute) error {
	nameOfField := map[string]string{}
	for _, a := range attributes {
		if err := a.validate(kind); err != nil {
			return err
		}
		field := naming.Exported(a.Name)
		if other, taken := nameOfField[field]; taken {
			return &report.Problem{
				What: fmt.Sprintf("attributes %q and %q would both be the field %s", other, a.Name, field),
				Fix:  "give each attribute its own name",
			}
		}
		nameOfField[field] = a.Name
	}
	return nil
}

func (a Attribute) validate(kind Kind) error {
	if err := naming.Check("attribute", a.Name); err != nil {
		return err
	}
	refuse := func(what, fix string) error { return &report.Problem{What: a.Name + ": " + what, Fix: fix} }

	isComplete := slices.Contains([]Type{String, Bool, Int64, Float64, Object}, a.Type) &&
		slices.Contains([]Collection{Single, List, Set, Map}, a.Collection) &&
		slices.Contains([]Mode{Required, Optional, Computed, OptionalComputed}, a.Mode)
	hasOnlyInputs := kind == Function || kind == Action || kind == ListResource
	isObject := a.Type == Object
	switch {
	case !isComplete:
		return refuse("its type or mode is unknown", "give it a known type and mode")
	case isObject && len(a.Attributes) == 0:
		return refuse("an object needs nested attributes", "add one after it, such as "+a.Name+".name:string")
	case !isObject && len(a.Attributes) > 0:
		return refuse("only an object has nested attributes", "make its type object, or a list, set or map of object")
	case kind != Resource && (a.ForceNew || a.Once || a.Default != nil):
		return refuse("only a resource's attribute can have force-new, once or a default", "leave that out")
	case a.ForceNew && !a.Mode.IsInput():
		return refuse("a configuration cannot change a computed attribute", "leave force-new out, or add optional")
	case a.Once && (a.Mode != Computed || a.Type != String || a.Collection != Single):
		return refuse("once is for a string that only the API gives", "write "+a.Name+":string:once")
	case a.Default != nil && a.Mode != OptionalComputed:
		return refuse("only an optional attribute can have a default", "make it optional")
	case hasOnlyInputs && (a.Mode.IsOutput() || a.Sensitive):
		what := "the framework has no computed or sensitive " + kind.Label() + " attributes"
		return refuse(what, "make it required or optional")
	case kind == ListResource && a.Collection == Set:
		return refuse("the framework has no sets in list resources", "use a list")
	case isObject && (kind == Function || kind == ListResource):
		return refuse("the framework has no nested attributes in a "+kind.Label(), "give each value its own attribute")
	}
	return validateAttributes(kind, a.Attributes)
}
