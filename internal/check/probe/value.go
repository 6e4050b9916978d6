package probe

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdev/tfdev/internal/tfstate"
)

// Unset is the value of an argument that is left out.
var Unset = cty.NullVal(cty.DynamicPseudoType)

// Unique stands in a string for a word that no other object has. Settings can use it too.
const Unique = "{unique}"

// A Path leads into a value by names, keys and indexes.
type Path []string

func (p Path) then(steps ...string) Path { return slices.Concat(p, steps) }

// Get returns the value at a path, or Unset.
func Get(v cty.Value, path Path) cty.Value {
	for _, step := range path {
		i, err := strconv.Atoi(step)
		switch items, fields := itemsOf(v), fieldsOf(v); {
		case err == nil && i < len(items):
			v = items[i]
		case fields[step] != cty.NilVal:
			v = fields[step]
		default:
			return Unset
		}
	}
	return v
}

// With returns v with another value at a path. The path's container must exist.
func With(v cty.Value, path Path, value cty.Value) cty.Value {
	if len(path) == 0 {
		return value
	}
	inner := With(Get(v, path[:1]), path[1:], value)
	if items := itemsOf(v); len(items) > 0 {
		i, _ := strconv.Atoi(path[0])
		items[i] = inner
		return cty.TupleVal(items)
	}
	fields := map[string]cty.Value{}
	maps.Copy(fields, fieldsOf(v))
	fields[path[0]] = inner
	if inner.IsNull() {
		delete(fields, path[0])
	}
	return cty.ObjectVal(fields)
}

func isSequence(v cty.Value) bool {
	t := v.Type()
	return v.IsKnown() && !v.IsNull() && (t.IsTupleType() || t.IsListType() || t.IsSetType())
}

func isMapping(v cty.Value) bool {
	return v.IsKnown() && !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType())
}

func itemsOf(v cty.Value) []cty.Value {
	if !isSequence(v) {
		return nil
	}
	return v.AsValueSlice()
}

func fieldsOf(v cty.Value) map[string]cty.Value {
	if !isMapping(v) {
		return nil
	}
	return v.AsValueMap()
}

func keysOf(v cty.Value) []string { return slices.Sorted(maps.Keys(fieldsOf(v))) }

// textOf returns a string, a number or a bool as text, and nothing for any other value.
func textOf(v cty.Value) string {
	switch {
	case !v.IsKnown() || v.IsNull():
		return ""
	case v.Type() == cty.String:
		return v.AsString()
	case v.Type() == cty.Number:
		return v.AsBigFloat().Text('f', -1)
	case v.Type() == cty.Bool:
		return strconv.FormatBool(v.True())
	}
	return ""
}

// textsIn lists the strings, numbers and bools in a value.
func textsIn(v cty.Value) (texts []string) {
	for _, leaf := range cty.DeepValues(v) {
		if text := textOf(leaf); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// mapStrings returns a value with each string in it replaced.
func mapStrings(v cty.Value, replace func(string) string) cty.Value {
	changed, _ := cty.Transform(v, func(_ cty.Path, leaf cty.Value) (cty.Value, error) {
		if leaf.Type() == cty.String && leaf.IsKnown() && !leaf.IsNull() {
			return cty.StringVal(replace(leaf.AsString())), nil
		}
		return leaf, nil
	})
	return changed
}

// fill puts a word in the place of Unique.
func fill(text, word string) string {
	return strings.NewReplacer(Unique, word, strings.ToUpper(Unique), strings.ToUpper(word)).Replace(text)
}

// ToJSON converts a value to the form that a state has, with a word in the place of Unique.
func ToJSON(v cty.Value, word string) (value any) {
	if v.IsNull() {
		return nil
	}
	filled := mapStrings(v, func(text string) string { return fill(text, word) })
	text, _ := ctyjson.SimpleJSONValue{Value: withTypedNulls(filled)}.MarshalJSON() // It is known, and has a type.
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

// withTypedNulls gives each null a type, without which it cannot be written as JSON.
func withTypedNulls(v cty.Value) cty.Value {
	typed, _ := cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.IsNull() && part.Type() == cty.DynamicPseudoType {
			return cty.NullVal(cty.String), nil
		}
		return part, nil
	})
	return typed
}

// FromJSON converts a value of a state or a plan.
func FromJSON(value any) cty.Value {
	var converted ctyjson.SimpleJSONValue
	if err := converted.UnmarshalJSON([]byte(tfstate.Display(tfstate.Undynamic(value)))); err != nil {
		return Unset
	}
	return converted.Value
}

// IsBlank reports whether a value is null, empty, 0 or false.
func IsBlank(v cty.Value) bool {
	if isSequence(v) || isMapping(v) {
		return v.LengthInt() == 0
	}
	return v.IsKnown() && slices.Contains([]string{"", "0", "false"}, textOf(v))
}
