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

// The engine's ways to say that a result is not what the plan promised.
var (
	stillUnknown    = regexp.MustCompile(`still indicated an unknown value for (.+?)\. All values`)
	unexpectedValue = regexp.MustCompile(
		`(?s)^When applying changes to (.+?), provider .* produced an unexpected new value: (.*?)\.\n\nThis is a bug`)
	// These two read the second group of unexpectedValue.
	attributeChange = regexp.MustCompile(`(?s)^\.(.+?): (.*)$`)
	valueChange     = regexp.MustCompile(`(?s)^\.(.+?): was (.*), but now (.*)$`)
)

// inconsistentResult explains a Create or an Update whose result is not what the plan promised.
func (e Explainer) inconsistentResult(p *report.Problem, o *engine.Outcome) bool {
	var address, what, fix string
	if unknown := firstGroup(stillUnknown, p.Detail); unknown != "" && len(p.Objects) > 0 {
		address = p.Objects[0]
		what = "left " + strings.TrimPrefix(unknown, address+".") + " unknown"
		fix = "A computed attribute starts unknown. Set each one before saving the state, to null if the API has no value."
	} else if match := unexpectedValue.FindStringSubmatch(p.Detail); match != nil {
		address = match[1]
		what, fix = explainChange(match[2])
	} else {
		return false
	}
	isOurs := e.isNamedIn(p.Detail) || e.owns(address)
	if !isOurs {
		return false
	}
	method := locate.Create
	if slices.Contains(engine.Addresses(o.Started, report.Update), address) {
		method = locate.Update
	}
	p.What = fmt.Sprintf("inconsistent result after apply: %s %s", method, what)
	p.Detail = ""
	p.Objects = []string{address}
	p.Fix = fix
	p.Place = cmp.Or(e.codeOf(address).Place(method), p.Place)
	return true
}

const normalisedFix = "Usually the API normalises the value. " +
	"Keep the planned one in the state when the two mean the same, or give the attribute a type with semantic equality."

// explainChange rewords a difference from the plan, and gives its usual cause.
func explainChange(text string) (what, fix string) {
	change := attributeChange.FindStringSubmatch(text)
	if change == nil {
		if strings.Contains(text, "was present, but now absent") {
			return "returned no object",
				"Usually a Read straight after the write did not find it yet, or the state was never set."
		}
		return "changed the object: " + text, normalisedFix
	}
	attribute, how := change[1], change[2]
	if strings.Contains(text, "sensitive attribute") {
		return fmt.Sprintf("changed %s from %s to %s", attribute, report.Masked, report.Masked),
			"Usually the API hashes or hides the secret. Keep the planned value in the state."
	}
	values := valueChange.FindStringSubmatch(text)
	if values == nil {
		return "changed " + attribute + ": " + plainValue(how), normalisedFix
	}
	planned, got := plainValue(values[2]), plainValue(values[3])
	return fmt.Sprintf("changed %s from the planned %s to %s", values[1], planned, got), usualCause(planned, got)
}

func usualCause(planned, got string) string {
	isEmpty := func(value string) bool { return slices.Contains([]string{`""`, "[]", "{}", "0", "false"}, value) }
	switch {
	case planned == "null" && isEmpty(got), got == "null" && isEmpty(planned):
		return "To the engine, null and an empty value differ. " +
			"When the API returns nothing, keep whichever of the two was planned."
	case planned == "null":
		return "Usually the API fills in a default. Mark the attribute Computed as well as Optional, or give it that Default."
	case got == "null":
		return "Usually the API does not return this value. Keep the planned one in the state."
	}
	return normalisedFix + " If the attribute is computed, UseStateForUnknown promised that it would not change."
}
