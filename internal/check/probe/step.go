package probe

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"
)

// A Step gives an argument one value.
type Step struct {
	Kind  Kind
	Value cty.Value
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
	MixedCase Kind = "mixed case"
	Spaces    Kind = "spaces"
	Slash     Kind = "a slash"
	NonASCII  Kind = "non-ASCII text"
	Huge      Kind = "a number past 2^53"
	// Restore goes back to the last value that was taken.
	Restore Kind = "the value before"
)

// Rank is lower for the kinds that are plainer to read in a finding.
func (k Kind) Rank() int {
	order := []Kind{Setup, Change, Remove, Empty, Reverse, Shorten, MixedCase, Spaces, Slash, NonASCII, Huge}
	return slices.Index(order, k)
}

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
		clearing = append(clearing, Step{Remove, Unset})
	}
	if empty := a.empty(); !empty.IsNull() && !empty.RawEquals(changed) {
		clearing = append(clearing, Step{Empty, empty})
	}
	for _, step := range clearing {
		last := slices.Concat([]Step{{Setup, a.Present()}}, stepsOf(Change, changed), steps)
		held := last[len(last)-1].Value
		// Only a value that is there can be seen to go.
		if IsBlank(held) && !IsBlank(full) {
			steps, held = append(steps, Step{Change, full}), full
		}
		if !held.IsNull() && !held.RawEquals(step.Value) {
			steps = append(steps, step)
		}
	}
	return steps
}

// Creates lists the values to create an object with, as Create has code of its own.
func (a *Argument) Creates(changed cty.Value) (steps []Step) {
	if a.IsFixed() {
		return nil
	}
	if a.Present().IsNull() {
		steps = stepsOf(Change, changed)
	} else if a.mayBeRemoved() {
		steps = []Step{{Remove, Unset}}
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
	return []Step{{kind, value}}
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
	case a.isGuarded(), a.Field.IsBlock:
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

// edges lists the awkward values that are not empty.
func (a *Argument) edges(changed cty.Value) []Step {
	if len(a.advice.Values[a.Name]) > 0 {
		return a.otherGivenValues(changed)
	}
	switch t := a.Field.Type; {
	case a.Field.isSequence():
		return a.listEdges(changed)
	case t.IsMapType() && len(fieldsOf(a.Present())) > 0 && !changed.IsNull():
		return []Step{{Shorten, a.Present()}}
	case t == cty.String && !changed.IsNull():
		return a.textEdges(textOf(changed))
	case t == cty.Number && a.Care == Free && !strings.Contains(textOf(a.Present()), "."):
		return []Step{{Huge, cty.NumberIntVal(1<<53 + 1)}}
	}
	return nil
}

// otherGivenValues lists the values in the settings that come after the first to be accepted.
func (a *Argument) otherGivenValues(changed cty.Value) (steps []Step) {
	given := a.Changes()
	if i := slices.IndexFunc(given, changed.RawEquals); i >= 0 {
		for _, v := range given[i+1:] {
			steps = append(steps, Step{Change, v})
		}
	}
	return steps
}

func (a *Argument) listEdges(changed cty.Value) (steps []Step) {
	held := itemsOf(changed)
	if changed.IsNull() {
		held = itemsOf(a.Present())
	}
	// Of rules about access, the first that matches may decide.
	orderDecides := a.Care == Access && len(a.Field.Fields) > 0
	if len(held) >= 2 && a.Field.Type.IsListType() && !orderDecides {
		reversed := slices.Clone(held)
		slices.Reverse(reversed)
		steps = append(steps, Step{Reverse, cty.TupleVal(reversed)})
	}
	if len(held) >= 2 && len(held) > len(itemsOf(a.Present())) {
		steps = append(steps, Step{Shorten, cty.TupleVal(held[:len(held)-1])})
	}
	return steps
}

func (a *Argument) textEdges(changed string) []Step {
	text := func(kind Kind, text string) Step { return Step{kind, cty.StringVal(text)} }
	present := textOf(a.Present())
	switch {
	case a.Care == Name && strings.ContainsAny(present, "./"):
		// It is a domain or a file, where anything more would lead somewhere else.
		return []Step{text(MixedCase, strings.Replace(present, Unique, Unique+"Cc", 1))}
	case a.Care == Name:
		return []Step{
			text(MixedCase, present+"Cc"), text(Spaces, present+" d"),
			text(NonASCII, present+"é"), text(Slash, present+"/f"),
		}
	case a.Care == Free && (changed == plainText || present == plainText):
		return []Step{
			text(MixedCase, "Mixed"+Unique+"Case"), text(Spaces, " two "+Unique+" words "),
			text(Slash, "one/"+Unique), text(NonASCII, "żółć-東京-"+Unique),
		}
	case a.Care == Free && swapCase(changed) != changed && !strings.HasPrefix(changed, "{"):
		// Only some texts are taken, so it tries one of those.
		return []Step{text(MixedCase, swapCase(changed))}
	}
	return nil
}

// swapCase changes the case of the first letter.
func swapCase(text string) string {
	letters := []rune(text)
	i := slices.IndexFunc(letters, unicode.IsLetter)
	switch {
	case i < 0:
	case unicode.IsUpper(letters[i]):
		letters[i] = unicode.ToLower(letters[i])
	default:
		letters[i] = unicode.ToUpper(letters[i])
	}
	return string(letters)
}
