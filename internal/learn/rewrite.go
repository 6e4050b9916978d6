package learn

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// rules are the differences that mean nothing to the API, as api.yaml states them.
type rules struct {
	compare []apifile.Compare
	ignore  string
}

func (r rules) with(other rules) rules {
	if r.ignore != "" && other.ignore != "" {
		other.ignore = r.ignore + "|" + other.ignore
	}
	return rules{slices.Concat(r.compare, other.compare), cmp.Or(other.ignore, r.ignore)}
}

// rewrites finds the fewest rules by which what came back is what was sent. A difference that no rule explains
// teaches nothing.
func (f field) rewrites() (facts []Fact) {
	if kind := f.Type.Kind; kind == infer.JSON || kind == infer.Object || f.Sensitive && kind == infer.String {
		return nil
	}
	known := rules{f.Compare, f.Ignore}
	var compareEvidence, ignoreEvidence []string
	for _, s := range f.those(sample.hasValue) {
		missing := f.explain(known, s.sent, s.got)
		evidence := "it was sent " + f.show(s, s.sent) + ", and read as " + f.show(s, s.got)
		if len(missing.compare) > 0 {
			compareEvidence = append(compareEvidence, evidence)
		}
		if missing.ignore != "" {
			ignoreEvidence = append(ignoreEvidence, evidence)
		}
		known = known.with(missing)
	}
	if len(compareEvidence) > 0 {
		facts = f.fact(Learned, apifile.Field{Compare: known.compare}, "%s", strings.Join(compareEvidence, "; "))
	}
	if len(ignoreEvidence) > 0 {
		evidence := strings.Join(ignoreEvidence, "; ")
		facts = append(facts, f.fact(Learned, apifile.Field{Ignore: known.ignore}, "%s", evidence)...)
	}
	return facts
}

// explain gives the one or two rules that known lacks for two values to be the same, if there are such.
func (f field) explain(known rules, sent, got any) rules {
	singles := comparing(apifile.Order)
	// The texts in an object have rules of their own.
	if f.Type.Innermost() == infer.String {
		texts := comparing(apifile.Case, apifile.Trim, apifile.Spacing, apifile.Time, apifile.Duration, apifile.Address)
		singles = slices.Concat(singles, texts, affixesIn(sent, got))
	}
	singles = append(singles, comparing(apifile.Additions)...)

	candidates := append([]rules{{}}, singles...)
	for i, first := range singles {
		for _, second := range singles[i+1:] {
			candidates = append(candidates, first.with(second))
		}
	}
	for _, candidate := range candidates {
		if known.with(candidate).same(f.Type.Kind, sent, got) {
			return candidate
		}
	}
	return rules{}
}

func comparing(each ...apifile.Compare) (all []rules) {
	for _, compare := range each {
		all = append(all, rules{compare: []apifile.Compare{compare}})
	}
	return all
}

// affixesIn gives a rule for each mark that starts or ends a text, such as the dot after a domain.
func affixesIn(values ...any) (found []rules) {
	var patterns []string
	for _, text := range tfstate.Leaves(values) {
		if text == "" {
			continue
		}
		if first := text[:1]; strings.Contains("#/.@", first) {
			patterns = append(patterns, "^"+regexp.QuoteMeta(first))
		}
		if last := text[len(text)-1:]; strings.Contains("/.", last) {
			patterns = append(patterns, regexp.QuoteMeta(last)+"$")
		}
	}
	slices.Sort(patterns)
	for _, pattern := range slices.Compact(patterns) {
		found = append(found, rules{ignore: pattern})
	}
	return found
}

// same compares as the generated provider does.
func (r rules) same(kind infer.Kind, sent, got any) bool {
	mayGrow := slices.Contains(r.compare, apifile.Additions)
	sentItems, isSequence := sent.([]any)
	gotItems, _ := got.([]any)
	switch {
	case kind == infer.Map:
		return r.covers(sent, got) && (mayGrow || len(keysOf(sent)) == len(keysOf(got)))
	case !isSequence, !mayGrow && kind == infer.List && !slices.Contains(r.compare, apifile.Order):
		return r.covers(sent, got)
	}
	for _, item := range sentItems {
		if !slices.ContainsFunc(gotItems, func(other any) bool { return r.covers(item, other) }) {
			return false
		}
	}
	return mayGrow || len(sentItems) == len(gotItems)
}

// covers reports whether got is what was sent. In an object, it may have more.
func (r rules) covers(sent, got any) bool {
	switch sent := sent.(type) {
	case string:
		text, isText := got.(string)
		return isText && r.normal(sent) == r.normal(text)
	case map[string]any:
		return !slices.ContainsFunc(keysOf(sent), func(key string) bool { return !r.covers(sent[key], delta.At(got, key)) })
	case []any:
		items, _ := got.([]any)
		return slices.EqualFunc(sent, items, r.covers)
	}
	return sent == nil || sent == got
}

func (r rules) normal(text string) string {
	for _, compare := range r.compare {
		if spelling := spellings[compare]; spelling != nil {
			text = spelling(text)
		}
	}
	// infer has refused a pattern that does not compile.
	return regexp.MustCompile(r.ignore).ReplaceAllString(text, "")
}

var spellings = map[apifile.Compare]func(string) string{
	apifile.Case:    strings.ToLower,
	apifile.Trim:    strings.TrimSpace,
	apifile.Spacing: func(text string) string { return strings.Join(strings.Fields(text), " ") },
	apifile.Time: func(text string) string {
		if instant, isTime := parseTime(text); isTime {
			return instant.UTC().Format(time.RFC3339)
		}
		return text
	},
	apifile.Duration: func(text string) string {
		for _, unit := range []string{"", "s"} {
			if duration, err := time.ParseDuration(text + unit); err == nil {
				return duration.String()
			}
		}
		return text
	},
	apifile.Address: func(text string) string {
		if address, err := netip.ParseAddr(text); err == nil {
			return address.String()
		}
		if network, err := netip.ParsePrefix(text); err == nil {
			return network.String()
		}
		return text
	},
}

func parseTime(text string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if instant, err := time.Parse(layout, text); err == nil {
			return instant, true
		}
	}
	return time.Time{}, false
}
