package probe

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Advice is what the author has said of a type's arguments, each by its dotted name.
type Advice struct {
	// Fixed are never varied, nor is anything in them.
	Fixed []string
	// Values take the place of invented ones.
	Values map[string][]cty.Value
	// Seen are the values in the examples and in other objects.
	Seen map[string][]cty.Value
}

// ParseValues reads the settings' values for a type's arguments. Those for a list are its elements.
// One for a map or an object is an HCL expression.
func ParseValues(fields *Field, given map[string][]string) (map[string][]cty.Value, error) {
	parsed := map[string][]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		along := fields.Along(name)
		if !slices.Contains(fields.ArgumentNames(), name) {
			return nil, fmt.Errorf("%s is not one of its arguments", name)
		}
		f := along[len(along)-1]
		for _, text := range given[name] {
			value, err := parseValue(f, text)
			if err != nil {
				return nil, fmt.Errorf("%q does not fit %s: %w", text, name, err)
			}
			parsed[name] = append(parsed[name], value)
		}
		if items := parsed[name]; f.isSequence() && len(items) > 0 {
			parsed[name] = slices.CompactFunc([]cty.Value{cty.TupleVal(items), cty.TupleVal(items[:1])}, cty.Value.RawEquals)
		}
	}
	return parsed, nil
}

func parseValue(f *Field, text string) (cty.Value, error) {
	if t := f.itemType(); t.IsPrimitiveType() && !f.Type.IsMapType() {
		return convert.Convert(cty.StringVal(text), t)
	}
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return Unset, errors.New("it is not an HCL value")
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		return Unset, errors.New("it is not a constant")
	}
	return value, nil
}
