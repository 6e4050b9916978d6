package probe

import (
	"cmp"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Altered returns the top-level attribute that holds the argument, as a state would have it if the argument were
// wrong there. It is nil where Read may go by the argument to find the object, or to reach anything else.
func (a *Argument) Altered(attributes map[string]any) any {
	whole := FromJSON(attributes)
	held := Get(whole, a.Path)
	leadsSomewhere := a.Care == Name || a.Care == Reference || a.Care == Address || a.Care == Secret
	isInID := held.Type() == cty.String && strings.Contains(a.Seed.Object.ID(), textOf(held))
	isDynamic := a.Seed.Fields.Field(a.Path[0]).Type.HasDynamicTypes()
	if leadsSomewhere || isInID || isDynamic || len(a.Field.Fields) > 0 || altered(held).RawEquals(held) {
		return nil
	}
	return ToJSON(Get(With(whole, a.Path, altered(held)), a.Path[:1]), Unique)
}

// altered returns another value of the same form, or v itself if there is nothing in it to alter.
func altered(v cty.Value) cty.Value {
	switch {
	case v.IsNull():
		return v
	case len(itemsOf(v)) > 0:
		return With(v, Path{"0"}, altered(itemsOf(v)[0]))
	case len(keysOf(v)) > 0:
		first := Path{keysOf(v)[0]}
		return With(v, first, altered(Get(v, first)))
	case v.Type() == cty.Bool:
		return v.Not()
	case v.Type() == cty.Number:
		return v.Add(cty.NumberIntVal(1))
	case v.Type() == cty.String && !isAddress(v.AsString()):
		return cty.StringVal(cmp.Or(reshaped(v.AsString()), v.AsString()+"x"))
	}
	return v
}
