// Package diagnose turns what the engine said into problems with a place and a next step.
// A failure that it does not know keeps the engine's own words.
package diagnose

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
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

// ownDoing starts the warnings that come from the way tfdev runs the engine.
var ownDoing = regexp.MustCompile(`^(Provider development overrides|Deprecated flag: -state|Resource targeting is in effect|Applied changes may be incomplete|Unable to open CLI configuration)`)

// addressInText finds the object in the engine's complaints about a provider, which have it nowhere else.
var addressInText = regexp.MustCompile(`(?:for|to) ((?:module\.[\w-]+(?:\[[^\]]*\])?\.)*[\w-]+_[\w-]+\.[\w-]+(?:\[[^\]]*\])?)`)

// Explain returns the errors and warnings of a command. If it failed, at least one is an error.
func (s Explainer) Explain(o *engine.Outcome) (problems report.Problems) {
	diagnostics := o.Diagnostics
	if o.Err != nil && len(diagnostics) == 0 {
		diagnostics = parseText(o.Stderr)
	}
	death := s.death(o, diagnostics)
	if death != nil {
		problems = append(problems, death)
	}
	seen := map[string]bool{}
	for _, d := range diagnostics {
		if ownDoing.MatchString(d.Summary) || death != nil && aftermath(d) {
			continue
		}
		problem := s.problem(d, o)
		// A warning comes once from the plan and again from the apply.
		if key := problem.Error() + problem.Detail + d.Address; !seen[key] {
			seen[key] = true
			problems = append(problems, problem)
		}
	}
	if o.Err != nil && problems.Err() == nil {
		problems = append(problems, &report.Problem{What: o.Command + " failed", Detail: cmp.Or(o.Stderr, strings.TrimSpace(o.Err.Error()))})
	}
	return problems
}

// names reports whether the engine's words name this provider.
func (s Explainer) names(text string) bool {
	return slices.ContainsFunc(s.Project.Addresses(), func(a tfaddr.Provider) bool { return strings.Contains(text, a.String()) })
}

// owns reports whether an object is this provider's. Its type need not start with the provider's name.
func (s Explainer) owns(address string) bool {
	return strings.HasPrefix(typeOf(address), s.Project.Name+"_") || s.code(address).Place(locate.Read).File != ""
}

func (s Explainer) code(address string) locate.Code {
	if a := tfconf.ParseAddress(address); a.IsData() {
		return locate.DataSource(s.Project.Root, a.Type())
	}
	return locate.Resource(s.Project.Root, typeOf(address))
}

// Error explains an error if it is an engine's failure, and returns any other as it is.
func (s Explainer) Error(err error) error {
	if failure, ok := errors.AsType[*engine.Failure](err); ok {
		return s.Explain(failure.Outcome)
	}
	return err
}

func (s Explainer) problem(d engine.Diagnostic, o *engine.Outcome) *report.Problem {
	// OpenTofu puts some whole errors in the summary.
	summary, more, _ := strings.Cut(d.Summary, "\n")
	problem := &report.Problem{Warning: d.Severity == tfjson.DiagnosticSeverityWarning, What: summary, Detail: strings.TrimSpace(more + "\n" + d.Detail)}
	if d.Address != "" {
		problem.Objects = []string{d.Address}
	} else if named := group(addressInText, d.Detail); named != "" && strings.HasPrefix(d.Summary, "Provider ") {
		problem.Objects = []string{named}
	} else if len(o.Errored) == 1 && !problem.Warning && d.Range == nil {
		// An error from Delete has no address of its own.
		problem.Objects = []string{o.Errored[0].Resource.Address}
	}
	// The engine's own snippet is left out: it quotes tfvars files, and the values of sensitive variables.
	if r := d.Range; r != nil && s.Config != nil && !strings.HasPrefix(r.Filename, "<") {
		problem.Place = s.Config.Place(hcl.Range{Filename: r.Filename, Start: hcl.Pos{Line: r.Start.Line, Column: r.Start.Column}})
	}
	for _, known := range []func(*report.Problem, *engine.Outcome) bool{s.inconsistent, s.conversion, s.handshake, s.muxed, s.advise} {
		if known(problem, o) {
			break
		}
	}
	return problem
}

var (
	textHeading = regexp.MustCompile(`(?m)^(Error|Warning): (.*)$`)
	textSnippet = regexp.MustCompile(`(?m)^  on (.+) line (\d+).*:\n(?:[ \d].*\n)*`)
)

// parseText reads diagnostics in the form that init prints.
func parseText(text string) (diagnostics []engine.Diagnostic) {
	bodies := textHeading.Split(text+"\n", -1)[1:]
	for i, heading := range textHeading.FindAllStringSubmatch(text, -1) {
		d := tfjson.Diagnostic{Severity: tfjson.DiagnosticSeverity(strings.ToLower(heading[1])), Summary: heading[2], Detail: textSnippet.ReplaceAllString(bodies[i], "")}
		if at := textSnippet.FindStringSubmatch(bodies[i]); at != nil {
			line, _ := strconv.Atoi(at[2])
			d.Range = &tfjson.Range{Filename: at[1], Start: tfjson.Pos{Line: line}}
		}
		diagnostics = append(diagnostics, engine.Diagnostic{Diagnostic: d})
	}
	return diagnostics
}
