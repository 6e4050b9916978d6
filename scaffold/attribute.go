package scaffold

import (
	"regexp"
	"slices"
	"strings"
)

// An attribute is one entry of a schema, or a function's parameter. Templates read it.
type attribute struct {
	Name        string
	Description string
	Collection  string // List, Set, Map or empty
	Element     primitive
	Mode        mode
	Sensitive   bool
}

// A mode is spelt as the framework's field.
type mode string

const (
	required mode = "Required"
	optional mode = "Optional"
	computed mode = "Computed"
)

type primitive struct {
	Framework string
	goType    string
	samples   [2]string // valid in both Go and HCL
}

var (
	stringType = primitive{"String", "string", [2]string{`"one"`, `"two"`}}
	boolType   = primitive{"Bool", "bool", [2]string{"true", "false"}}
	intType    = primitive{"Int64", "int64", [2]string{"1", "2"}}
	floatType  = primitive{"Float64", "float64", [2]string{"1.5", "2.5"}}

	primitives = map[string]primitive{
		"string": stringType, "bool": boolType, "int": intType, "int64": intType,
		"number": floatType, "float": floatType, "float64": floatType,
	}
	modes          = map[string]mode{"required": required, "optional": optional, "computed": computed}
	collectionType = regexp.MustCompile(`^(list|set|map)(?:\((\w+)\))?$`)
	metaArguments  = []string{"count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"}
)

func parseAttributes(kind Kind, specs []string) ([]attribute, error) {
	const limit = 500
	if len(specs) > limit {
		return nil, refuse("add the rest by hand", "more than %d attributes", limit)
	}
	var all []attribute
	for _, spec := range specs {
		a, err := parseAttribute(kind, spec)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(all, func(other attribute) bool { return other.Field() == a.Field() }); i >= 0 {
			return nil, refuse("give each attribute its own name", "attributes %q and %q would both be the field %s", all[i].Name, a.Name, a.Field())
		}
		all = append(all, a)
	}
	return all, nil
}

func parseAttribute(kind Kind, spec string) (attribute, error) {
	const form = "write NAME:TYPE[:required|optional|computed][:sensitive], such as size:int:required"
	parts := strings.Split(spec, ":")
	a := attribute{Name: parts[0], Mode: optional, Description: "The " + strings.Join(words(parts[0]), " ") + "."}
	if len(parts) < 2 {
		return a, refuse(form, "attribute %q has no type", spec)
	}
	if err := checkName("attribute", a.Name); err != nil {
		return a, err
	}
	if kind == Function {
		a.Mode = required
	} else if slices.Contains(metaArguments, a.Name) {
		return a, refuse("choose another name", "the engine reserves the attribute name %q", a.Name)
	}

	element := parts[1]
	if match := collectionType.FindStringSubmatch(element); match != nil {
		a.Collection, element = goName(match[1]), match[2]
		if element == "" {
			element = "string"
		}
	}
	var ok bool
	if a.Element, ok = primitives[element]; !ok {
		return a, refuse("use string, bool, int, number, or list, set or map of one, such as list(int)", "attribute %s has the unknown type %q", a.Name, parts[1])
	}

	flags := parts[2:]
	if i := slices.Index(flags, "sensitive"); i >= 0 {
		a.Sensitive, flags = true, slices.Delete(flags, i, i+1)
	}
	if len(flags) > 0 {
		if a.Mode, ok = modes[flags[0]]; !ok || len(flags) > 1 {
			return a, refuse(form, "attribute %s cannot be %q", a.Name, strings.Join(flags, ":"))
		}
	}
	return a, a.checkFits(kind)
}

// checkFits knows which fields each of the framework's schema packages lacks.
func (a attribute) checkFits(kind Kind) error {
	inputOnly := kind == Function || kind == Action || kind == ListResource
	switch {
	case inputOnly && (a.Mode == computed || a.Sensitive):
		return refuse("make it required or optional", "%s: the framework has no computed or sensitive %s attributes", a.Name, kind.label())
	case kind == ListResource && a.Collection == "Set":
		return refuse("use a list", "%s: the framework has no sets in list resources", a.Name)
	}
	return nil
}

func (a attribute) Field() string { return goName(a.Name) }

// Framework is the start of the framework's names for the type: String, for StringAttribute.
func (a attribute) Framework() string {
	if a.Collection != "" {
		return a.Collection
	}
	return a.Element.Framework
}

// IsPointer is false for a computed value, which the API always gives.
func (a attribute) IsPointer() bool { return a.Collection == "" && a.Mode != computed }

// GoType is the type in the API's object.
func (a attribute) GoType() string {
	switch {
	case a.Collection == "Map":
		return "map[string]" + a.Element.goType
	case a.Collection != "":
		return "[]" + a.Element.goType
	case a.IsPointer():
		return "*" + a.Element.goType
	}
	return a.Element.goType
}

// Sample is the first or second of two different values, in HCL.
func (a attribute) Sample(n int) string {
	switch value := a.Element.samples[n]; a.Collection {
	case "":
		return value
	case "Map":
		return "{ key = " + value + " }"
	default:
		return "[" + value + "]"
	}
}

// Placeholder is Go code for a value that stands in for the API's.
func (a attribute) Placeholder() string {
	if a.Collection != "" {
		return "types." + a.Collection + "ValueMust(types." + a.Element.Framework + "Type, nil)"
	}
	return "types." + a.Element.Framework + "Value(" + a.Element.samples[0] + ")"
}
