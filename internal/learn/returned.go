package learn

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/tfstate"
)

var mask = regexp.MustCompile(`(?i)^([*•]{3,}|\W*(redacted|hidden|masked)\W*)$`)

// isWithheld reports whether an answer says nothing of a value. A false or a zero says that it was not taken.
func isWithheld(got any) bool {
	text, _ := got.(string)
	return mask.MatchString(text) || slices.Contains([]string{"null", `""`, "[]", "{}"}, tfstate.Display(got))
}

// neverReturned is for a field that was sent, and that no read has shown.
func (f field) neverReturned() []Fact {
	sent := f.those(sample.hasValue)
	shown := f.those(func(s sample) bool { return s.isSeen && !isWithheld(s.got) })
	isPlacedByAuthor := f.Given.Read != ""
	if len(sent) == 0 || len(shown) > 0 || isPlacedByAuthor || slices.Contains(f.resource.Key, f.Attribute) {
		return nil
	}
	s := sent[0]
	return f.fact(Learned, apifile.Field{Returned: apifile.Never},
		"it was sent %s, and read as %s; no read had a value", f.show(s, s.sent), f.show(s, s.got))
}

// hiddenKeys is neverReturned for the keys of a map. It passes over invented keys, which an API may just refuse.
func (f field) hiddenKeys() (facts []Fact) {
	if f.Type.Kind != infer.Map {
		return nil
	}
	for _, s := range f.those(func(s sample) bool { return s.hasValue() && s.Argument == "" }) {
		for _, key := range keysOf(s.sent) {
			isShown := func(other sample) bool { return other.isSeen && !isWithheld(delta.At(other.got, key)) }
			isNoted := func(fact Fact) bool { return fact.Path == f.Path+"."+key }
			isPlainKey := !strings.ContainsAny(key, ".,")
			isNews := !slices.Contains(f.HiddenKeys, key) && !slices.ContainsFunc(facts, isNoted)
			if isPlainKey && isNews && !isWithheld(delta.At(s.sent, key)) && !slices.ContainsFunc(f.samples, isShown) {
				fact := f.fact(Learned, apifile.Field{Returned: apifile.Never}, "this key was sent, and no read had it")[0]
				fact.Path += "." + key
				facts = append(facts, fact)
			}
		}
	}
	return facts
}

func keysOf(value any) []string {
	entries, _ := value.(map[string]any)
	return slices.Sorted(maps.Keys(entries))
}
