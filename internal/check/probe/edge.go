package probe

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/zclconf/go-cty/cty"
)

// edges lists the awkward values that are not empty. changed is the first other value that was taken, or Unset.
func (a *Argument) edges(changed cty.Value) []Step {
	if len(a.advice.Values[a.Name]) > 0 {
		return a.otherGivenValues(changed)
	}
	switch t := a.Field.Type; {
	case a.Field.isSequence():
		return a.listEdges(changed)
	case t.IsMapType() && !changed.IsNull():
		return a.mapEdges(changed)
	case t == cty.String && !changed.IsNull():
		return a.textEdges(textOf(changed))
	case t == cty.Number:
		return a.numberEdges()
	}
	return nil
}

// otherGivenValues lists the values in the settings that come after the first to be accepted.
func (a *Argument) otherGivenValues(changed cty.Value) (steps []Step) {
	given := a.Changes()
	if i := slices.IndexFunc(given, changed.RawEquals); i >= 0 {
		for _, v := range given[i+1:] {
			steps = append(steps, stepsOf(Change, v)...)
		}
	}
	return steps
}

func (a *Argument) numberEdges() []Step {
	// A schema does not say which numbers are whole, so only the author's value can tell.
	whole, fraction, hasFraction := strings.Cut(textOf(a.Present()), ".")
	switch {
	case hasFraction && fraction != "1" && (a.Care == Free || a.Care == Amount):
		// No binary float holds a tenth, so a narrower one shows.
		return stepsOf(Fraction, cty.MustParseNumberVal(whole+".1"))
	case !hasFraction && a.Care == Free:
		return stepsOf(Huge, cty.NumberIntVal(1<<53+1))
	}
	return nil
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
		steps = stepsOf(Reverse, cty.TupleVal(reversed))
	}
	if len(held) >= 2 && len(held) > len(itemsOf(a.Present())) {
		steps = append(steps, stepsOf(Shorten, cty.TupleVal(held[:len(held)-1]))...)
	}
	takesAnyText := a.Care == Free && a.Field.itemType() == cty.String && IsNamed(changed)
	if !takesAnyText {
		return steps
	}
	awkward := awkwardText(func(text string) cty.Value { return list(text) })
	if a.Field.Type.IsListType() {
		awkward.Value = list(awkwardAtOnce, awkwardAtOnce)
		awkward.Parts = append(awkward.Parts, stepsOf(Repeat, list(plainText, plainText))...)
	}
	return append(steps, awkward)
}

func list(texts ...string) cty.Value {
	var items []cty.Value
	for _, text := range texts {
		items = append(items, cty.StringVal(text))
	}
	return cty.TupleVal(items)
}

func (a *Argument) mapEdges(changed cty.Value) (steps []Step) {
	if a.Care == Free && textOf(Get(changed, Path{inventedKey})) == plainText {
		entry := func(key, text string) cty.Value { return With(a.Present(), Path{key}, cty.StringVal(text)) }
		const mixedKey, pathKey = "TfdevCase", "tfdev.a/b"
		awkward := awkwardText(func(text string) cty.Value { return entry(inventedKey, text) })
		awkward.Value = With(entry("Tfdev.A/b", awkwardAtOnce), Path{inventedKey}, cty.StringVal(""))
		awkward.Parts = append(awkward.Parts,
			Step{Kind: MixedCase, Value: entry(mixedKey, plainText)}, Step{Kind: Slash, Value: entry(pathKey, plainText)},
			Step{Kind: Empty, Value: entry(inventedKey, "")})
		steps = []Step{awkward}
	}
	if len(fieldsOf(a.Present())) > 0 {
		steps = append(steps, stepsOf(Shorten, a.Present())...)
	}
	return steps
}

const awkwardAtOnce = " Mixed " + Unique + " Case/a:b,c <d&e> \"f\" 5% g+h? żółć-東京\n"

// awkwardText returns the step for a place that takes any text. in makes the argument's value from a text.
func awkwardText(in func(string) cty.Value) Step {
	return Step{Kind: Awkward, Value: in(awkwardAtOnce), Parts: []Step{
		{Kind: MixedCase, Value: in("Mixed" + Unique + "Case")},
		// Every heredoc ends with a line break.
		{Kind: Spaces, Value: in(" two " + Unique + " words \n")},
		{Kind: Slash, Value: in("one/" + Unique)},
		{Kind: Separator, Value: in("a:b," + Unique)},
		{Kind: Symbols, Value: in(`<d&e>"f"5%g+h?` + Unique)},
		{Kind: NonASCII, Value: in("żółć-東京-" + Unique)},
	}}
}

func (a *Argument) textEdges(changed string) []Step {
	text := func(kind Kind, text string) []Step { return stepsOf(kind, cty.StringVal(text)) }
	present := textOf(a.Present())
	moment, notTime := time.Parse(time.RFC3339, changed)
	switch {
	case a.Care == Name:
		return a.nameEdges(present)
	case a.Care != Free:
		return nil
	case changed == plainText || present == plainText:
		// That is past the 255 of many a column.
		long := strings.Repeat("long", 65)
		awkward := awkwardText(cty.StringVal)
		awkward.Value = cty.StringVal(strings.Replace(awkwardAtOnce, Unique, Unique+long, 1))
		awkward.Parts = append(awkward.Parts, text(Long, Unique+long)...)
		return []Step{awkward}
	case notTime == nil:
		return text(Zone, moment.Add(time.Hour).In(time.FixedZone("", 2*60*60)).Format(time.RFC3339))
	case strings.HasPrefix(changed, "{"):
		var spaced bytes.Buffer
		if json.Indent(&spaced, []byte(strings.Replace(changed, `"tfdev":1`, `"tfdev":2`, 1)), "", "  ") == nil {
			return text(Spaces, spaced.String()+"\n")
		}
	case swapCase(changed) != changed:
		// Only some texts are taken, so it tries one of those.
		return text(MixedCase, swapCase(changed))
	}
	return nil
}

// nameEdges puts each sign after the unique word, so that a path or an id that is cut there names no other object.
func (a *Argument) nameEdges(name string) []Step {
	if strings.ContainsAny(name, "./") {
		// It is a domain or a file, where anything more would lead somewhere else.
		return stepsOf(MixedCase, cty.StringVal(strings.Replace(name, Unique, Unique+"Cc", 1)))
	}
	separator := ":"
	if i := strings.IndexAny(a.Seed.Object.ID(), ":,|;"); i >= 0 {
		separator = a.Seed.Object.ID()[i : i+1]
	}
	with := func(kind Kind, ending string) Step { return Step{Kind: kind, Value: cty.StringVal(name + ending)} }
	// Most APIs refuse some of these in a name, so nothing would be saved by trying them at once.
	return []Step{
		with(MixedCase, "Cc"), with(Spaces, " d"), with(NonASCII, "é"), with(Symbols, "&e"),
		with(Separator, separator+"f"), with(Slash, "/g"),
	}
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
