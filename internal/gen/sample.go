package gen

import (
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/spec"
)

// A sample gives a value for each primitive type, as the state shows it.
type sample map[spec.Type]string

// An example uses the first sample. A test of an update goes on to the second, which differs in every value.
var (
	firstSample  = sample{spec.String: "one", spec.Bool: "true", spec.Int64: "1", spec.Float64: "1.5"}
	secondSample = sample{spec.String: "two", spec.Bool: "false", spec.Int64: "2", spec.Float64: "2.5"}
)

// sampleKey is the key of the one element of a sample map.
const sampleKey = "key"

// of gives the sample for one attribute. One that would replace the object never changes, so that Update gets to run.
func (s sample) of(a attribute) sample {
	if a.ForceNew {
		return firstSample
	}
	return s
}

// literal is valid in both Go and HCL.
func (s sample) literal(primitive spec.Type) string {
	if primitive == spec.String {
		return strconv.Quote(s[primitive])
	}
	return s[primitive]
}

// An argument is one line of a block. Its value is HCL.
type argument struct{ Name, Value string }

func (s sample) arguments(all attributes) []argument {
	var arguments []argument
	for _, a := range all.Inputs() {
		arguments = append(arguments, argument{Name: a.Name, Value: s.of(a).expression(a)})
	}
	return arguments
}

// expression is an attribute's value in HCL. A collection has one element.
func (s sample) expression(a attribute) string {
	element := s.literal(a.Type)
	if a.Type == spec.Object {
		element = s.object(a.Nested())
	}
	switch a.Collection {
	case spec.Single:
		return element
	case spec.Map:
		return "{ " + sampleKey + " = " + element + " }"
	}
	return "[" + element + "]"
}

func (s sample) object(nested attributes) string {
	var lines strings.Builder
	for _, arg := range s.arguments(nested) {
		key := arg.Name
		if key == "for" {
			key = `"for"` // Bare, it would start a for expression.
		}
		lines.WriteString(key + " = " + arg.Value + "\n")
	}
	if lines.Len() == 0 {
		return "{}"
	}
	return "{\n" + lines.String() + "}"
}

// A stateValue is a primitive in the state, under the flat key that terraform-plugin-testing knows it by.
type stateValue struct{ key, value string }

// stateValues lists what the state holds once arguments(all) is applied.
func (s sample) stateValues(keyPrefix string, all attributes) []stateValue {
	var values []stateValue
	for _, a := range all.Inputs() {
		key := keyPrefix + a.Name
		switch a.Collection {
		case spec.List, spec.Set:
			key += ".0"
		case spec.Map:
			key += "." + sampleKey
		}
		if a.Type == spec.Object {
			values = append(values, s.of(a).stateValues(key+".", a.Nested())...)
		} else {
			values = append(values, stateValue{key, s.of(a)[a.Type]})
		}
	}
	return values
}
