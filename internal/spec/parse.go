package spec

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/report"
)

const (
	maxAttributes = 500
	attributeForm = "write NAME:TYPE[:required|optional|computed][:sensitive], such as size:int:required"
)

var (
	typeWords = map[string]Type{
		"string": String, "bool": Bool, "int": Int64, "int64": Int64,
		"number": Float64, "float": Float64, "float64": Float64,
	}
	collectionWords = map[string]Collection{"list": List, "set": Set, "map": Map}
	modeWords       = map[string]Mode{"required": Required, "optional": Optional, "computed": Computed}

	collectionPattern = regexp.MustCompile(`^(list|set|map)(?:\((\w+)\))?$`)
)

// With no attribute given, a component gets one for its author to copy.
var defaultAttributes = map[Kind][]string{
	Resource:          {"name:string"},
	DataSource:        {"name:string:computed"},
	Function:          {"input:string"},
	EphemeralResource: {"token:string:computed:sensitive"},
	Action:            {"message:string"},
}

// Parse reads a component as the command line gives it, each attribute in the form
// NAME:TYPE[:required|optional|computed][:sensitive]. The result is valid.
func Parse(kind Kind, name string, attributes []string) (Component, error) {
	if len(attributes) > maxAttributes {
		return Component{}, &report.Problem{
			What: fmt.Sprintf("more than %d attributes", maxAttributes),
			Fix:  "add the rest by hand",
		}
	}
	if len(attributes) == 0 {
		attributes = defaultAttributes[kind]
	}
	defaultMode := Optional
	if kind == Function {
		defaultMode = Required
	}

	c := Component{Kind: kind, Name: name}
	for _, text := range attributes {
		attribute, err := parseAttribute(text, defaultMode)
		if err != nil {
			return Component{}, err
		}
		c.Attributes = append(c.Attributes, attribute)
	}
	return c, c.Validate()
}

func parseAttribute(text string, defaultMode Mode) (Attribute, error) {
	parts := strings.Split(text, ":")
	if len(parts) < 2 {
		return Attribute{}, &report.Problem{What: fmt.Sprintf("attribute %q has no type", text), Fix: attributeForm}
	}
	name, typeText, flags := parts[0], parts[1], parts[2:]
	a := Attribute{Name: name, Description: "The " + naming.Prose(name) + ".", Mode: defaultMode}

	a.Collection, a.Type = parseType(typeText)
	if a.Type == "" {
		return Attribute{}, &report.Problem{
			What: fmt.Sprintf("attribute %s has the unknown type %q", name, typeText),
			Fix:  "use string, bool, int, number, or list, set or map of one, such as list(int)",
		}
	}

	if i := slices.Index(flags, "sensitive"); i >= 0 {
		a.Sensitive = true
		flags = slices.Delete(flags, i, i+1)
	}
	if len(flags) > 0 {
		modeText := strings.Join(flags, ":")
		a.Mode = modeWords[modeText]
		if a.Mode == "" {
			what := fmt.Sprintf("attribute %s cannot be %q", name, modeText)
			return Attribute{}, &report.Problem{What: what, Fix: attributeForm}
		}
	}
	return a, nil
}

// parseType gives an empty Type for text that names none.
func parseType(text string) (Collection, Type) {
	match := collectionPattern.FindStringSubmatch(text)
	if match == nil {
		return Single, typeWords[text]
	}
	return collectionWords[match[1]], typeWords[cmp.Or(match[2], "string")]
}
