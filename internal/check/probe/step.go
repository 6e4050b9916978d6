package probe

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A Step gives an argument one value.
type Step struct {
	Kind  Kind
	Value cty.Value
	// Parts are for a value that is awkward in several ways. They are taken, one by one, only if it goes wrong.
	Parts []Step
}

// WithParts lists some steps, each after its parts, which are plainer to read.
func WithParts(steps []Step) (all []Step) {
	for _, step := range steps {
		all = append(append(all, step.Parts...), step)
	}
	return all
}

// A Kind says what a step tries.
type Kind string

// The kinds.
const (
	// Setup creates the object with the value that it starts from.
	Setup Kind = "the first value"
	// Change gives it an ordinary other value.
	Change    Kind = "another value"
	Remove    Kind = "no value"
	Empty     Kind = "an empty value"
	Reverse   Kind = "the reverse order"
	Shorten   Kind = "one element less"
	Repeat    Kind = "an element twice"
	MixedCase Kind = "mixed case"
	Spaces    Kind = "spaces"
	Slash     Kind = "a slash"
	Separator Kind = "a separator"
	Symbols   Kind = "symbols"
	NonASCII  Kind = "non-ASCII text"
	Long      Kind = "a long text"
	Zone      Kind = "another time zone"
	Fraction  Kind = "a tenth"
	Huge      Kind = "a number past 2^53"
	// Awkward has Parts.
	Awkward Kind = "all of those at once"
	// Restore goes back to the last value that was taken.
	Restore Kind = "the value before"
)

// Rank is lower for the kinds that are plainer to read in a finding.
func (k Kind) Rank() int {
	order := []Kind{
		Setup, Change, Remove, Empty, Reverse, Shorten, Repeat,
		MixedCase, Spaces, Slash, Separator, Symbols, NonASCII, Long, Zone, Fraction, Huge, Awkward,
	}
	return slices.Index(order, k)
}

// MaySplitID reports whether a value of this kind may have the sign that stands between the parts of an id.
func (k Kind) MaySplitID() bool { return k == Slash || k == Separator || k == Awkward }

// Updates lists the steps to take on one object after a Change to the value changed, which is Unset if none was taken.
// Each value differs in substance from the one before, so that an API which kept the old one is found out.
func (a *Argument) Updates(changed cty.Value) (steps []Step) {
	if a.IsFixed() {
		return nil
	}
	steps = a.edges(changed)
	full := a.Present()
	if !changed.IsNull() && !IsBlank(changed) {
		full = changed
	}
	var clearing []Step
	if a.mayBeRemoved() {
		clearing = append(clearing, Step{Kind: Remove, Value: Unset})
	}
	if empty := a.empty(); !empty.IsNull() && !empty.RawEquals(changed) {
		clearing = append(clearing, Step{Kind: Empty, Value: empty})
	}
	for _, step := range clearing {
		last := slices.Concat([]Step{{Kind: Setup, Value: a.Present()}}, stepsOf(Change, changed), steps)
		held := last[len(last)-1].Value
		// Only a value that is there can be seen to go.
		if IsBlank(held) && !IsBlank(full) {
			steps = a.refilled(steps, full)
			held = steps[len(steps)-1].Value
		}
		if !held.IsNull() && !held.RawEquals(step.Value) {
			steps = append(steps, step)
		}
	}
	return steps
}

// refilled makes some steps end with a value that is not blank. The awkward one will do, which saves a step,
// unless it is needed to try an update from one value to another.
func (a *Argument) refilled(steps []Step, full cty.Value) []Step {
	plain := Step{Kind: Change, Value: full}
	i := slices.IndexFunc(steps, func(step Step) bool { return step.Kind == Awkward })
	if i < 0 || IsBlank(a.Present()) {
		return append(steps, plain)
	}
	awkward := steps[i]
	// If it goes wrong, the cause may be that there was no value before.
	awkward.Parts = slices.Concat([]Step{plain}, awkward.Parts)
	return append(slices.Delete(steps, i, i+1), awkward)
}

// Creates lists the values to create an object with, as Create has code of its own.
func (a *Argument) Creates(changed cty.Value) (steps []Step) {
	if a.IsFixed() {
		return nil
	}
	if a.Present().IsNull() {
		steps = stepsOf(Change, changed)
	} else if a.mayBeRemoved() {
		steps = []Step{{Kind: Remove, Value: Unset}}
	}
	empty := a.empty()
	isTried := func(step Step) bool { return step.Value.RawEquals(empty) }
	if !empty.RawEquals(a.Present()) && !slices.ContainsFunc(steps, isTried) {
		steps = append(steps, stepsOf(Empty, empty)...)
	}
	return steps
}

func stepsOf(kind Kind, value cty.Value) []Step {
	if value.IsNull() {
		return nil
	}
	return []Step{{Kind: kind, Value: value}}
}

// isGuarded reports whether the provider's default for the argument may be less safe than the author's value.
func (a *Argument) isGuarded() bool {
	switch a.Care {
	case Access, Keeping:
		safe := safeSwitch(a.Field.Name)
		isOpenAlready := a.Field.Type == cty.Bool && !safe.IsNull() && !safe.RawEquals(a.Present())
		return !isOpenAlready
	case Amount:
		return limiting.MatchString(a.Field.Name)
	}
	holdsSecret := func(text string) bool { return a.Seed.expressions[text] != "" }
	return a.Care == Secret || a.Care == Name || slices.ContainsFunc(textsIn(a.Present()), holdsSecret) || a.holdsGuarded()
}

func (a *Argument) holdsGuarded() bool {
	return slices.ContainsFunc(a.children(a.firstObject()), func(inner *Argument) bool {
		return !inner.Present().IsNull() && (inner.Care == Access || inner.Care == Keeping) && inner.isGuarded()
	})
}

// mayBeRemoved is true also for an argument that is not set: taking it out again gives what the author wrote.
func (a *Argument) mayBeRemoved() bool {
	return !a.Field.Required && (a.Present().IsNull() || !a.isGuarded())
}

// empty returns the argument's empty value, or Unset if it may not have it.
func (a *Argument) empty() cty.Value {
	t := a.Field.Type
	isPlain := a.Care == Free || a.Care == Amount && t == cty.Number
	mayListNothing := isPlain || a.Care == Reference || a.Care == Address
	switch {
	case len(a.advice.Values[a.Name]) > 0:
		return Unset
	case t == cty.Bool && (a.Care == Access || a.Care == Keeping):
		if safe := safeSwitch(a.Field.Name); safe.RawEquals(cty.False) {
			return safe
		}
	case a.isGuarded(), a.Field.IsBlock, t == cty.Bool && a.Care == Amount:
	case t == cty.Bool:
		return cty.False
	case t == cty.Number && isPlain:
		return cty.Zero
	case t == cty.String && isPlain && !slices.Contains(namingWords, a.Name):
		return cty.StringVal("")
	case a.Field.isSequence() && mayListNothing:
		return cty.EmptyTupleVal
	case t.IsMapType() && mayListNothing:
		return cty.EmptyObjectVal
	}
	return Unset
}
