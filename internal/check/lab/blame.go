package lab

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// ErrorAbout returns the first error that names an address, or nil.
func ErrorAbout(problems report.Problems, address string) *report.Problem {
	for _, p := range problems {
		if !p.Warning && slices.Contains(p.Objects, address) {
			return p
		}
	}
	return nil
}

// FirstError returns the first problem that is no warning, or else the first.
func FirstError(problems report.Problems) *report.Problem {
	for _, p := range problems {
		if !p.Warning {
			return p
		}
	}
	return problems[0]
}

// These match the words of the SDKs and the engine, and of package diagnose for them.
var (
	providerBug = regexp.MustCompile(`Value Conversion Error|Missing Resource (Identity|Import State|State After)|` +
		`Provider (produced|returned)|Unexpected Identity Change|inconsistent result after apply`)
	inconsistent = regexp.MustCompile(`inconsistent result after apply`)
)

// IsBug reports whether an error is the provider's fault whatever it was given, as against a refusal.
func IsBug(p *report.Problem) bool {
	return p.Kind == report.ProviderCrashed || providerBug.MatchString(p.What+" "+p.Detail)
}

// IsInconsistent reports whether an error is about a result that differs from the plan.
func IsInconsistent(p *report.Problem) bool { return inconsistent.MatchString(p.What) }

// CauseOf names the kind of an error.
func CauseOf(p *report.Problem) finding.Cause {
	if p.Kind == report.ProviderCrashed {
		return finding.Crash
	}
	return finding.Fails
}

// Planner finds the method behind an error from before the apply, and its place. inValidation says that the error is
// known to come with no provider configured.
func (l *Lab) Planner(subject string, p *report.Problem, inValidation bool) (locate.Method, report.Place) {
	root := l.Tools.Project.Root
	if subject == Provider {
		if _, place := locate.Saying(root, p.What); place.File != "" {
			return locate.Configure, place
		}
		return locate.Configure, locate.ProviderConfigure(root)
	}
	for _, text := range []string{p.What, p.Detail} {
		if method, place := locate.Saying(root, text); method != "" {
			return method, place
		}
	}
	methods := []locate.Method{locate.ModifyPlan, locate.CustomizeDiff, locate.ValidateConfig, locate.Schema}
	if inValidation {
		methods = []locate.Method{locate.ValidateConfig, "ConfigValidators", locate.Schema}
	}
	method, place := l.Code(subject).First(methods...)
	return cmp.Or(method, locate.Schema), place
}

// PlaceOf returns where a finding's method starts. In a schema, it goes on to the first attribute of the evidence.
func (l *Lab) PlaceOf(f *finding.Finding) report.Place {
	if f.Method == locate.Schema && len(f.Evidence) > 0 {
		return l.Code(f.Subject).Attribute(f.Evidence[0].Attribute)
	}
	return l.Code(f.Subject).Place(f.Method)
}

// InCode returns an error's own place if that is in the provider's code, and else the other.
func InCode(p *report.Problem, other report.Place) report.Place {
	if strings.HasSuffix(p.File, ".go") {
		return p.Place
	}
	return other
}

// Evidence words a difference in an object, with a label for each side.
func (l *Lab) Evidence(o *tfstate.Object, d delta.Difference, wantLabel, gotLabel string) finding.Evidence {
	e := finding.Evidence{Attribute: d.Attribute, Values: []finding.Value{
		{Label: wantLabel, Text: l.Show(o, d.Attribute, d.Want)},
		{Label: gotLabel, Text: l.Show(o, d.Attribute, d.Got)},
	}}
	if d.Name() != d.Attribute {
		e.At = d.Name()
	}
	return e
}

// Show words a value of an object's attribute. A secret is masked, unless it is null or empty.
func (l *Lab) Show(o *tfstate.Object, attribute string, value any) string {
	text, fields := tfstate.Display(value), l.Fields(o.Type)
	outermost, _, _ := strings.Cut(attribute, ".")
	// A state marks the whole of an attribute that has a secret in it.
	isMarked := o.Sensitive(outermost) && !fields.HoldsSecret(outermost)
	isEmpty := slices.Contains([]string{"null", `""`, "[]", "{}"}, text)
	if (fields.HoldsSecret(attribute) || isMarked) && !isEmpty {
		return report.Masked
	}
	const longest = 200
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return text
}
