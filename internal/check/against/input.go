package against

import (
	"net/url"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An input is one configuration of an object, for both builds to plan.
type input struct {
	seed *probe.Seed
	// argument is nil for the author's own values.
	argument *probe.Argument
	value    cty.Value
	// isUnknown makes the argument unknown, and isNew plans a create in place of a change.
	isUnknown, isNew bool
}

// mostChanges bounds the ordinary other values for one argument.
const mostChanges = 3

// inputsFor lists the deep check's, and some that it may not apply and that a plan can take without harm.
func inputsFor(a *probe.Argument) (inputs []input) {
	if a.IsFixed() {
		return nil
	}
	changes := slices.DeleteFunc(a.Changes(), probe.Elsewhere.RawEquals)
	values := slices.Concat(changes[:min(len(changes), mostChanges)], bolder(a))
	needsUnknown := a.Care == probe.Reference || len(values) == 0
	for _, step := range probe.WithParts(a.Updates(append(changes, probe.Unset)[0])) {
		values = append(values, step.Value)
	}
	if !a.Field.Required {
		values = append(values, probe.Unset)
	}
	tried := []cty.Value{a.Present()}
	for _, value := range values {
		isTried := func(other cty.Value) bool { return other.RawEquals(value) || other.IsNull() && value.IsNull() }
		if !slices.ContainsFunc(tried, isTried) {
			tried, inputs = append(tried, value), append(inputs, input{seed: a.Seed, argument: a, value: value})
		}
	}
	// That is what a reference is when its object is replaced, and it needs no value of tfdev's invention.
	if needsUnknown && len(a.UnknownPaths(a.Base)) > 0 {
		inputs = append(inputs, input{seed: a.Seed, argument: a, value: a.Present(), isUnknown: true})
	}
	if !a.Field.Required && !a.Present().IsNull() {
		inputs = append(inputs, input{seed: a.Seed, argument: a, value: probe.Unset, isNew: true})
	}
	return inputs
}

// bolder lists values that may open access or cost money if they were applied, or that a validator should refuse.
// A plan may call the API, so none of them leads to another host or another object.
func bolder(a *probe.Argument) []cty.Value {
	present, t := a.Present(), a.Field.Type
	switch {
	case t == cty.Bool:
		return []cty.Value{cty.True, cty.False}
	case a.Care == probe.Address && t == cty.String && !present.IsNull():
		if u, err := url.Parse(present.AsString()); err == nil && u.Host != "" {
			return []cty.Value{cty.StringVal(u.JoinPath("tfdev").String()), cty.StringVal(u.JoinPath("/").String())}
		}
	case a.Care == probe.Address, a.Care == probe.Reference, a.Care == probe.Secret:
	case t == cty.String:
		return append(respellings(present), cty.StringVal("b"+probe.Unique), cty.StringVal(strings.Repeat("long", 80)))
	case t == cty.Number:
		return []cty.Value{cty.NumberIntVal(-1), cty.NumberIntVal(1_000_000)}
	case t.IsListType() && a.Field.MostItems > 0 && !probe.IsBlank(present):
		tooMany := slices.Repeat([]cty.Value{probe.Get(present, probe.Path{"0"})}, a.Field.MostItems+1)
		return []cty.Value{cty.TupleVal(tooMany)}
	}
	return nil
}

// respellings lists texts that a provider may take for the same as this one.
func respellings(present cty.Value) []cty.Value {
	if present.IsNull() {
		return nil
	}
	text := present.AsString()
	return []cty.Value{cty.StringVal(strings.ToUpper(text)), cty.StringVal(text + " ")}
}

// values returns the author's own, with the argument changed. The names stay, as it is the same object.
func (in input) values() cty.Value {
	if in.argument == nil {
		return in.seed.Values
	}
	outermost := in.argument.Path[:1]
	changed := probe.With(in.argument.Base, in.argument.Path, in.value)
	return probe.With(in.seed.Values, outermost, probe.Get(changed, outermost))
}

func (in input) name() string {
	if in.argument == nil {
		return ""
	}
	return in.argument.Name
}

// uniqueWord is the same for every input, as no object is made from one.
const uniqueWord = "tfdev"

// words says what the input does. show words a value of its argument.
func (in input) words(show func(attribute string, value any) string) string {
	var what string
	switch {
	case in.argument == nil:
		what = "the workspace's values"
	case in.isUnknown:
		what = in.name() + " unknown"
	case in.value.IsNull():
		what = in.name() + " left out"
	default:
		const longest = 40
		text := []rune(show(in.name(), probe.ToJSON(in.value, uniqueWord)))
		if len(text) > longest {
			text = append(text[:longest], '…')
		}
		what = in.name() + " = " + string(text)
	}
	if in.isNew {
		return "in a create with " + what
	}
	return "with " + what
}

func (in input) object() *tfstate.Object { return in.seed.Object }
