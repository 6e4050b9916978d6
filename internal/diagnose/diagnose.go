// Package diagnose turns what the engine said into problems with a place and a next step.
// A failure that it does not know keeps the engine's own words.
package diagnose

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Scene is where a command ran.
type Scene struct {
	Project *project.Project
	Config  *tfconf.Config
}

// ownDoing starts the warnings that come from the way tfdev runs the engine.
var ownDoing = regexp.MustCompile(`^(Provider development overrides|Deprecated flag: -state|Resource targeting is in effect|Applied changes may be incomplete|Unable to open CLI configuration)`)

// Explain returns the errors and warnings of a command. If it failed, at least one is an error.
func (s Scene) Explain(o *engine.Outcome) (problems report.Problems) {
	diagnostics := o.Diagnostics
	if o.Err != nil && len(diagnostics) == 0 {
		diagnostics = parseText(o.Stderr)
	}
	seen := map[string]bool{}
	for _, d := range diagnostics {
		problem := s.problem(d)
		// A warning comes once from the plan and again from the apply.
		if key := problem.Error() + problem.Detail + d.Address; !seen[key] && !ownDoing.MatchString(d.Summary) {
			seen[key] = true
			problems = append(problems, problem)
		}
	}
	if o.Err != nil && problems.Err() == nil {
		problems = append(problems, &report.Problem{What: o.Command + " failed", Detail: cmp.Or(o.Stderr, strings.TrimSpace(o.Err.Error()))})
	}
	return problems
}

func (s Scene) problem(d engine.Diagnostic) *report.Problem {
	problem := &report.Problem{Warning: d.Severity == tfjson.DiagnosticSeverityWarning, What: d.Summary, Detail: strings.TrimSpace(d.Detail)}
	if d.Address != "" {
		problem.Objects = []string{d.Address}
	}
	// The engine's own snippet is left out: it quotes tfvars files, and the values of sensitive variables.
	if r := d.Range; r != nil && !strings.HasPrefix(r.Filename, "<") {
		problem.Place = s.Config.Place(hcl.Range{Filename: r.Filename, Start: hcl.Pos{Line: r.Start.Line, Column: r.Start.Column}})
	}
	s.advise(problem)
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
