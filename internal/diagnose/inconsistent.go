package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
)

var (
	unexpectedValue = regexp.MustCompile(`(?s)^When applying changes to (.+?), provider .* produced an unexpected new value: (.*?)\.\n\nThis is a bug`)
	wasButNow       = regexp.MustCompile(`(?s)^\.(.+?): was (.*), but now (.*)$`)
	otherDifference = regexp.MustCompile(`(?s)^\.(.+?): (.*)$`)
	stillUnknown    = regexp.MustCompile(`still indicated an unknown value for (.+?)\. All values`)
	// The engine words values as Go code.
	ctyEmpty  = regexp.MustCompile(`^cty\.(List|Set|Map)ValEmpty\(.*\)$`)
	ctyScalar = regexp.MustCompile(`cty\.(?:StringVal|Number(?:Int|Float)Val|MustParseNumberVal)\(("(?:[^"\\]|\\.)*"|[^)]*)\)`)
	ctyWords  = strings.NewReplacer("[]cty.Value", "", "map[string]cty.Value", "", "cty.True", "true", "cty.False", "false")
	ctyList   = regexp.MustCompile(`cty\.(?:List|Set|Map|Object|Tuple)Val`)
)

func plainValue(text string) string {
	if match := ctyEmpty.FindStringSubmatch(text); match != nil {
		return map[bool]string{false: "[]", true: "{}"}[match[1] == "Map"]
	}
	return ctyWords.Replace(ctyList.ReplaceAllString(ctyScalar.ReplaceAllString(text, "$1"), ""))
}

// writer returns the method that last wrote an object.
func writer(o *engine.Outcome, address string) locate.Method {
	if slices.Contains(engine.Addresses(o.Started, report.Update), address) {
		return locate.Update
	}
	return locate.Create
}

// inconsistent explains a Create or an Update whose result is not what the plan promised.
func (s Explainer) inconsistent(p *report.Problem, o *engine.Outcome) bool {
	var address, what string
	if match := stillUnknown.FindStringSubmatch(p.Detail); match != nil && len(p.Objects) > 0 {
		address = p.Objects[0]
		what = "left " + strings.TrimPrefix(match[1], address+".") + " unknown"
		p.Fix = "A computed attribute starts unknown. Set each one before saving the state, to null if the API has no value."
	} else if match := unexpectedValue.FindStringSubmatch(p.Detail); match != nil {
		address = match[1]
		what, p.Fix = difference(match[2])
	}
	if address == "" || !s.names(p.Detail) && !s.owns(address) {
		p.Fix = ""
		return false
	}
	method := writer(o, address)
	p.What, p.Detail, p.Objects = fmt.Sprintf("inconsistent result after apply: %s %s", method, what), "", []string{address}
	p.Place = cmp.Or(s.code(address).Place(method), p.Place)
	return true
}

func difference(text string) (what, fix string) {
	const keep = "Usually the API normalises the value. Keep the planned one in the state when the two mean the same, or give the attribute a type with semantic equality."
	values, other := wasButNow.FindStringSubmatch(text), otherDifference.FindStringSubmatch(text)
	switch {
	case strings.Contains(text, "was present, but now absent") && other == nil:
		return "returned no object", "Usually a Read straight after the write did not find it yet, or the state was never set."
	case other == nil:
		return "changed the object: " + text, keep
	case strings.Contains(text, "sensitive attribute"):
		return fmt.Sprintf("changed %s from %s to %[2]s", other[1], report.Masked), "Usually the API hashes or hides the secret. Keep the planned value in the state."
	case values == nil:
		return "changed " + other[1] + ": " + plainValue(other[2]), keep
	}
	planned, got := plainValue(values[2]), plainValue(values[3])
	empty := []string{`""`, "[]", "{}", "0", "false"}
	switch what = fmt.Sprintf("changed %s from the planned %s to %s", values[1], planned, got); {
	case planned == "null" && slices.Contains(empty, got), got == "null" && slices.Contains(empty, planned):
		return what, "To the engine, null and an empty value differ. When the API returns nothing, keep whichever of the two was planned."
	case planned == "null":
		return what, "Usually the API fills in a default. Mark the attribute Computed as well as Optional, or give it that Default."
	case got == "null":
		return what, "Usually the API does not return this value. Keep the planned one in the state."
	}
	return what, keep + " If the attribute is computed, UseStateForUnknown promised that it would not change."
}
