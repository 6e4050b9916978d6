package probe

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Elsewhere is the value of a reference that leads to a second copy of the object that it names.
var Elsewhere = cty.StringVal("(another object)")

// Changes lists the values to change the argument to, the likeliest to be accepted first.
func (a *Argument) Changes() []cty.Value {
	if a.IsFixed() {
		return nil
	}
	if given := a.advice.Values[a.Name]; len(given) > 0 {
		return a.distinct(given)
	}
	return a.distinct(slices.Concat(a.Offered(a.Field.Description), a.invented(), a.safeAmong(a.advice.Seen[a.Name])))
}

// Offered lists the values that a refusal or a description offers for the argument, as far as they are safe.
func (a *Argument) Offered(text string) (values []cty.Value) {
	if len(a.advice.Values[a.Name]) > 0 || a.IsFixed() || len(a.Field.Fields) > 0 {
		return nil
	}
	offers := Offers(text)
	if least := leastNumber(text); least != "" && a.Field.itemType() == cty.Number {
		offers = append(offers, least, plusOne(least))
	}
	if a.Field.Type == cty.String && notJSON.MatchString(text) {
		offers = append(offers, sampleJSON)
	}
	var items []cty.Value
	for _, offer := range offers {
		if item, err := convert.Convert(cty.StringVal(offer), a.Field.itemType()); err == nil {
			items = append(items, item)
		}
	}
	switch {
	case a.Field.isSequence():
		values = a.lengthened(items)
	case a.Field.Type.IsPrimitiveType():
		values = items
	}
	return a.distinct(a.safeAmong(values))
}

// lengthened returns the list with each item added in turn. An empty one gets two, so that it can be reversed.
func (a *Argument) lengthened(items []cty.Value) (lists []cty.Value) {
	present := itemsOf(a.Present())
	items = slices.DeleteFunc(items, func(item cty.Value) bool { return slices.ContainsFunc(present, item.RawEquals) })
	if len(present) == 0 && len(items) >= 2 {
		lists = append(lists, cty.TupleVal(items[:2]))
	}
	for _, item := range items {
		lists = append(lists, cty.TupleVal(append(slices.Clone(present), item)))
	}
	return lists
}

func (a *Argument) distinct(values []cty.Value) (kept []cty.Value) {
	for _, v := range values {
		if !v.IsNull() && !v.RawEquals(a.Present()) && !slices.ContainsFunc(kept, v.RawEquals) {
			kept = append(kept, v)
		}
	}
	return kept
}

// safeAmong keeps those of some values that the argument's care allows.
func (a *Argument) safeAmong(values []cty.Value) []cty.Value {
	present := textOf(a.Present())
	return slices.DeleteFunc(slices.Clone(values), func(v cty.Value) bool {
		switch {
		case slices.ContainsFunc(textsIn(v), isAddress):
			return true
		case a.Care == Access:
			return v.Type() != cty.String || !isNarrower(textOf(v), present)
		case a.Care == Amount:
			return v.Type() != cty.Number || !isModest(v, a.Present(), values)
		}
		return a.Care != Free
	})
}

// isModest reports whether an amount is not much above the present one. With none, it must be the least on offer.
func isModest(amount, present cty.Value, offered []cty.Value) bool {
	least := present
	if present.IsNull() {
		least = slices.MinFunc(offered, func(a, b cty.Value) int { return a.AsBigFloat().Cmp(b.AsBigFloat()) })
	}
	return least.Type() == cty.Number && amount.LessThanOrEqualTo(least.Add(cty.NumberIntVal(1))).True()
}

// invented lists values of tfdev's own.
func (a *Argument) invented() []cty.Value {
	present := a.Present()
	_, isLinked := a.Seed.LinkOf(a.Name)
	switch t := a.Field.Type; {
	case a.Care == Reference && isLinked && t.IsPrimitiveType():
		return []cty.Value{Elsewhere}
	case len(a.Field.Fields) > 0:
		return a.inventedObjects()
	case a.Field.isSequence():
		return a.inventedLists()
	case t.IsMapType():
		return a.inventedMaps()
	case t == cty.DynamicPseudoType && !present.IsNull():
		return a.inventedLeaves(present.Type(), present)
	}
	return a.inventedLeaves(a.Field.Type, present)
}

func (a *Argument) inventedLeaves(t cty.Type, present cty.Value) []cty.Value {
	switch {
	case a.Care == Reference || a.Care == Address:
		return nil
	case t == cty.Bool:
		return a.inventedSwitches(present)
	case t == cty.Number:
		return a.inventedNumbers(present)
	case t == cty.String || t == cty.DynamicPseudoType:
		return a.inventedStrings(textOf(present))
	}
	return nil
}

func (a *Argument) inventedSwitches(present cty.Value) []cty.Value {
	switch {
	case a.Care == Access || a.Care == Keeping:
		return []cty.Value{safeSwitch(a.Field.Name)}
	case a.Care == Amount:
		return []cty.Value{cty.BoolVal(negating.MatchString(a.Field.Name))}
	case present.IsNull():
		return []cty.Value{cty.True, cty.False}
	}
	return []cty.Value{present.Not()}
}

func (a *Argument) inventedNumbers(present cty.Value) []cty.Value {
	one := cty.NumberIntVal(1)
	var lower []cty.Value
	if !present.IsNull() && present.GreaterThan(one).True() {
		lower = []cty.Value{present.Subtract(one)}
	}
	switch {
	case a.Care == Keeping:
		return lower
	case a.Care == Access || a.Care == Secret:
		return nil
	case present.IsNull():
		return []cty.Value{one}
	}
	return append([]cty.Value{present.Add(one)}, lower...)
}

func (a *Argument) inventedStrings(present string) (values []cty.Value) {
	var texts []string
	switch a.Care {
	case Name:
		texts = []string{strings.NewReplacer(Unique, Unique+"b", "{UNIQUE}", "{UNIQUE}B").Replace(present)}
	case Secret:
		if present == inventedSecret("b").AsString() {
			return []cty.Value{inventedSecret("c")}
		}
		if inBase64.MatchString(a.Field.Name + " " + a.Field.Description) {
			return []cty.Value{inventedBase64, inventedSecret("b")}
		}
		return []cty.Value{inventedSecret("b")}
	case Access:
		if isNarrower("private", present) && strings.Contains(a.Field.Name, "visib") {
			texts = []string{"private"}
		}
	case Amount:
		if quantity.MatchString(present) {
			texts = []string{reshaped(present)}
		}
	case Free:
		texts = []string{reshaped(present), sampleFor(a.Field), plainText}
		if strings.Contains(a.Field.Name, "base64") {
			texts = []string{base64.StdEncoding.EncodeToString([]byte("tfdev" + present))}
		} else if present == plainText {
			texts = []string{"c" + Unique}
		}
	}
	for _, text := range slices.DeleteFunc(texts, func(text string) bool { return text == "" }) {
		values = append(values, cty.StringVal(text))
	}
	return values
}

// plainText is a word that any API should take where it takes free text.
const plainText = "b" + Unique

// inventedSecret is long, and has each kind of character that a rule for passwords asks for.
func inventedSecret(variant string) cty.Value {
	return cty.StringVal("Kq7-" + Unique + "-Zx9" + variant)
}

// inventedBase64 has 44 characters with a unique word of 10, which is what 32 bytes take.
var inventedBase64 = cty.StringVal("Kq7" + Unique + "Zx9Kq7Zx9Kq7Zx9Kq7Zx9Kq7Zx9KqA=")

var (
	inBase64 = regexp.MustCompile(`(?i)base.?64`)
	colour   = regexp.MustCompile(`^#?[\da-fA-F]{6}$`)
	quantity = regexp.MustCompile(`^(\d+)( ?[a-zA-Z%]{0,3})$`)
)

// reshaped returns another text of the same form, for a form that it knows. It is empty otherwise.
func reshaped(text string) string {
	var object map[string]json.RawMessage
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.AddDate(0, 0, 1).Format(layout)
		}
	}
	switch match := quantity.FindStringSubmatch(text); {
	case colour.MatchString(text):
		if strings.HasSuffix(text, "1") {
			return text[:len(text)-1] + "2"
		}
		return text[:len(text)-1] + "1"
	case match != nil:
		return plusOne(match[1]) + match[2]
	case json.Unmarshal([]byte(text), &object) == nil && object != nil:
		object["tfdev"] = json.RawMessage("1")
		changed, _ := json.Marshal(object)
		return string(changed)
	}
	return ""
}

// plusOne adds to a whole number, and keeps any zeros in front of it.
func plusOne(digits string) string {
	n, _ := strconv.Atoi(digits)
	changed := strconv.Itoa(n + 1)
	return strings.Repeat("0", max(0, len(digits)-len(changed))) + changed
}

var (
	colourWords   = words(`colou?r`)
	timeWords     = regexp.MustCompile(`(_at|_on|date|_time|timestamp|deadline)$`)
	durationWords = words(`duration interval period timeout ttl`)
	jsonWords     = regexp.MustCompile(`(?i)\bjson\b|_json$`)
	notJSON       = regexp.MustCompile(`(?i)(not (a )?valid|invalid|must be( valid)?) json`)
)

const sampleJSON = `{"tfdev":1}`

// sampleFor returns a text of the form that a field's name or description suggests, or nothing.
func sampleFor(f *Field) string {
	switch {
	case colourWords.MatchString(f.Name):
		return "#0a1b2c"
	case timeWords.MatchString(f.Name):
		return "2100-01-02T03:04:05Z"
	case durationWords.MatchString(f.Name):
		return "1h"
	case jsonWords.MatchString(f.Name + " " + f.Description):
		return sampleJSON
	}
	return ""
}

func (a *Argument) inventedLists() []cty.Value {
	var longer []cty.Value
	switch t := a.Field.itemType(); {
	case t == cty.String && a.Care == Free:
		longer = a.lengthened([]cty.Value{cty.StringVal("a" + Unique), cty.StringVal(plainText)})
	case t == cty.Number && (a.Care == Free || a.Care == Amount):
		longer = a.lengthened([]cty.Value{cty.NumberIntVal(1), cty.NumberIntVal(2)})
	}
	return slices.Concat(longer[:min(len(longer), 1)], a.shortened())
}

// shortened returns the list without its last item, unless that would leave it empty or let more in.
func (a *Argument) shortened() []cty.Value {
	present := itemsOf(a.Present())
	if len(present) < 2 || denying.MatchString(a.Field.Name) || a.Care == Access && len(a.Field.Fields) > 0 {
		return nil
	}
	return []cty.Value{cty.TupleVal(present[:len(present)-1])}
}

const inventedKey = "tfdev"

func (a *Argument) inventedMaps() (values []cty.Value) {
	if a.Care != Free {
		return nil
	}
	entries := map[string]cty.Value{}
	maps.Copy(entries, fieldsOf(a.Present()))
	for _, item := range a.inventedLeaves(a.Field.itemType(), Unset) {
		entries[inventedKey] = item
		values = append(values, cty.ObjectVal(maps.Clone(entries)))
	}
	return values[max(0, len(values)-1):]
}

// inventedObjects adds an object. Those that are there get their arguments changed one by one.
func (a *Argument) inventedObjects() []cty.Value {
	present, f := a.Present(), a.Field
	isFull := !f.Type.IsCollectionType() && !present.IsNull() || f.MostItems > 0 && len(itemsOf(present)) >= f.MostItems
	object, possible := a.newObject()
	switch {
	case isFull || !possible:
		return a.shortened()
	case f.isSequence():
		return append([]cty.Value{cty.TupleVal(append(itemsOf(present), object))}, a.shortened()...)
	case f.Type.IsMapType():
		return []cty.Value{With(present, Path{inventedKey}, object)}
	}
	return []cty.Value{object}
}

// newObject returns the first object with what it requires changed, or else one with no more than it requires.
func (a *Argument) newObject() (object cty.Value, possible bool) {
	if a.Care != Free {
		return Unset, false
	}
	first := Get(a.Base, a.firstObject())
	object = first
	var optional []*Argument
	for _, inner := range a.children(a.firstObject()) {
		changes := inner.Changes()
		usable := len(changes) > 0 && !changes[0].RawEquals(Elsewhere)
		switch {
		case inner.Field.Required && usable:
			object = With(object, Path{inner.Field.Name}, changes[0])
		case inner.Field.Required && inner.Present().IsNull():
			return Unset, false
		case usable:
			optional = append(optional, inner)
		}
	}
	if object.RawEquals(first) && len(optional) > 0 {
		object = With(object, Path{optional[0].Field.Name}, optional[0].Changes()[0])
	}
	return object, !object.RawEquals(first)
}
