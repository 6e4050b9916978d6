// Package diagnose turns what the engine said into problems with a place and a next step.
// A failure that it does not know keeps the engine's own words.
//
// A new diagnosis that only adds a next step is a row of advice. One that rewords the problem,
// or finds its place, is a method in the list in Explainer.problem.
package diagnose

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// An Explainer explains the commands run for one provider. Config is nil outside a workspace.
type Explainer struct {
	Project *project.Project
	Config  *tfconf.Config
}

// Explain returns the errors and warnings of a command. If it failed, at least one is an error.
func (e Explainer) Explain(o *engine.Outcome) (problems report.Problems) {
	diagnostics := o.Diagnostics
	if o.Err != nil && len(diagnostics) == 0 {
		diagnostics = parseText(o.Stderr)
	}
	diagnostics = splitSchemaErrors(diagnostics)
	crash := e.crash(o, diagnostics)
	if crash != nil {
		problems = append(problems, crash)
	}
	// A warning comes once from the plan and again from the apply.
	seen := map[string]bool{}
	for _, d := range diagnostics {
		repeatsCrash := crash != nil && saysProviderIsGone(d)
		if repeatsCrash || isCausedByTfdev(d) {
			continue
		}
		for _, problem := range e.muxFaults(e.problem(d, o)) {
			key := problem.Error() + problem.Detail + strings.Join(problem.Objects, " ")
			if !seen[key] {
				seen[key] = true
				problems = append(problems, problem)
			}
		}
	}
	if o.Err != nil && problems.Err() == nil {
		problems = append(problems, &report.Problem{
			What:   o.Command + " failed",
			Detail: cmp.Or(o.Stderr, strings.TrimSpace(o.Err.Error())),
		})
	}
	return problems
}

// Error explains an error if it is an engine's failure, and returns any other as it is.
func (e Explainer) Error(err error) error {
	if failure, ok := errors.AsType[*engine.Failure](err); ok {
		return e.Explain(failure.Outcome)
	}
	return err
}

// warningsCausedByTfdev start the warnings that come from the way tfdev runs the engine.
var warningsCausedByTfdev = []string{
	"Provider development overrides",
	"Deprecated flag: -state",
	"Resource targeting is in effect",
	"Applied changes may be incomplete",
	"Unable to open CLI configuration",
}

func isCausedByTfdev(d engine.Diagnostic) bool {
	return slices.ContainsFunc(warningsCausedByTfdev, func(start string) bool {
		return strings.HasPrefix(d.Summary, start)
	})
}

// A diagnosis improves a problem if it knows the failure, and reports whether it did.
type diagnosis func(*report.Problem, *engine.Outcome) bool

func (e Explainer) problem(d engine.Diagnostic, o *engine.Outcome) *report.Problem {
	// OpenTofu puts some whole errors in the summary.
	summary, more := firstSentence(d.Summary)
	problem := &report.Problem{
		Warning: d.Severity == tfjson.DiagnosticSeverityWarning,
		What:    summary,
		Detail:  strings.TrimSpace(more + "\n" + d.Detail),
		Place:   e.placeOf(d),
	}
	if address := objectOf(d, o); address != "" {
		problem.Objects = []string{address}
	}
	for _, diagnose := range []diagnosis{
		e.inconsistentResult, e.valueConversion, e.strayOutput, e.faultyAttribute, e.unservedType, advise,
	} {
		recognised := diagnose(problem, o)
		if recognised {
			break
		}
	}
	return problem
}

// addressInText finds the object in the engine's complaints about a provider, which have it nowhere else.
var addressInText = regexp.MustCompile(
	`(?:for|to) ((?:module\.[\w-]+(?:\[[^\]]*\])?\.)*[\w-]+_[\w-]+\.[\w-]+(?:\[[^\]]*\])?)`)

// objectOf returns the address of the object that a diagnostic is about, or nothing.
func objectOf(d engine.Diagnostic, o *engine.Outcome) string {
	if d.Address != "" {
		return d.Address
	}
	if named := firstGroup(addressInText, d.Detail); named != "" && strings.HasPrefix(d.Summary, "Provider ") {
		return named
	}
	// An error from Delete has neither an address nor a place.
	mayBeFromDelete := d.Severity != tfjson.DiagnosticSeverityWarning && d.Range == nil
	if mayBeFromDelete && len(o.Errored) == 1 {
		return o.Errored[0].Resource.Address
	}
	return ""
}

// placeOf leaves the engine's own snippet out: that quotes tfvars files, and the values of sensitive variables.
func (e Explainer) placeOf(d engine.Diagnostic) report.Place {
	// The engine gives what is in no file a name such as <value for var.x>.
	if d.Range == nil || e.Config == nil || strings.HasPrefix(d.Range.Filename, "<") {
		return report.Place{}
	}
	start := hcl.Pos{Line: d.Range.Start.Line, Column: d.Range.Start.Column}
	return e.Config.Place(hcl.Range{Filename: d.Range.Filename, Start: start})
}

// isNamedIn reports whether the engine's words name this provider.
func (e Explainer) isNamedIn(text string) bool {
	return slices.ContainsFunc(e.Project.Addresses(), func(a tfaddr.Provider) bool {
		return strings.Contains(text, a.String())
	})
}

// owns reports whether an object is this provider's. Its type need not start with the provider's name.
func (e Explainer) owns(address string) bool {
	return strings.HasPrefix(typeOf(address), e.Project.Name+"_") || e.codeOf(address).Place(locate.Read).File != ""
}

// codeOf finds the provider's source for an object's type.
func (e Explainer) codeOf(address string) locate.Code {
	if tfconf.ParseAddress(address).IsData() {
		return locate.DataSource(e.Project.Root, typeOf(address))
	}
	return locate.Resource(e.Project.Root, typeOf(address))
}

func typeOf(address string) string { return tfconf.ParseAddress(address).Type() }
