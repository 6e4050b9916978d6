package check

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/example"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Validated is what became of the examples before any was applied.
type Validated struct {
	OK         bool         `json:"ok"`
	Valid      []string     `json:"valid"`
	Invalid    []string     `json:"invalid"`
	PassedOver []PassedOver `json:"passed_over"`
	// Picked are those that are applied and checked next.
	Picked   []string     `json:"picked"`
	Findings finding.List `json:"findings"`
}

// PassedOver is an example that was not validated or, if it was picked, is not applied.
type PassedOver struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

func (Validated) Type() string { return "examples" }

func (v Validated) Lines() (lines []report.Line) {
	for _, over := range v.PassedOver {
		lines = append(lines, report.Dim.Linef("  passed over %s: it %s", over.Path, over.Why))
	}
	tone := report.Bad
	if v.OK {
		tone = report.Good
	}
	const summary = "examples: %d valid, %d invalid, %d passed over"
	return append(lines, tone.Linef(summary, len(v.Valid), len(v.Invalid), len(v.PassedOver)))
}

// checkExamples validates every example, and checks those that are picked.
func (r *run) checkExamples(ctx context.Context, c *cycle.Cycle) error {
	tools := c.Tools()
	examples, err := r.findExamples(tools)
	if err != nil {
		return err
	}
	b, err := tools.Build(ctx)
	if err != nil {
		return err
	}
	validator := example.Validator{
		Project: tools.Project, Engine: tools.Engine, Binary: b.Path, Env: tools.Env, Reporter: tools.Reporter,
	}
	results, err := validator.Validate(ctx, examples)
	if err != nil {
		return err
	}
	validated, picked := r.sortExamples(tools, results)
	tools.Reporter.Report(validated)
	var failures error
	for _, e := range picked {
		if ctx.Err() != nil {
			return errors.Join(failures, ctx.Err())
		}
		failures = errors.Join(failures, r.checkExample(ctx, tools, e))
	}
	return failures
}

func (r *run) findExamples(tools *toolset.Tools) ([]example.Example, error) {
	examples := slices.DeleteFunc(example.Find(tools.Project, tools.Engine.Kind), func(e example.Example) bool {
		return len(r.Types) > 0 && !slices.ContainsFunc(e.Uses, func(use example.Use) bool { return r.wants(use.Name) })
	})
	switch {
	case len(examples) == 0 && len(r.Types) > 0:
		return nil, &report.Problem{What: "no example uses a type that --type picks", Fix: "Add one under examples/."}
	case len(examples) == 0:
		return nil, &report.Problem{What: "the provider has no examples to check", Fix: "Put .tf files under examples/."}
	case r.Pick != "" && !slices.ContainsFunc(examples, func(e example.Example) bool { return picks(r.Pick, e.Name) }):
		return nil, &report.Problem{
			What: fmt.Sprintf("--examples=%s picks no example", r.Pick),
			Fix:  "It must match a path or some of its steps, such as " + path.Base(examples[0].Name) + ".",
		}
	}
	return examples, nil
}

// picks reports whether a glob matches some steps in a row of an example's path.
func picks(glob, name string) bool {
	steps := strings.Split(name, "/")
	glob = path.Clean(filepath.ToSlash(glob))
	for first := range steps {
		for last := first; last < len(steps); last++ {
			if matches, _ := path.Match(glob, path.Join(steps[first:last+1]...)); matches {
				return true
			}
		}
	}
	return false
}

func (r *run) sortExamples(tools *toolset.Tools, results []example.Result) (v Validated, picked []example.Example) {
	isWarning := slices.Contains(tools.Project.Settings.Check.Warn, string(finding.Examples))
	for _, result := range results {
		e := result.Example
		if result.PassedOver != "" {
			v.PassedOver = append(v.PassedOver, PassedOver{e.Name, result.PassedOver})
			continue
		}
		r.looked[finding.Entry{Subject: e.Name, Check: finding.Examples}] = true
		if result.Problems.Err() != nil {
			v.Invalid, v.Findings = append(v.Invalid, e.Name), append(v.Findings, invalid(result, isWarning)...)
			continue
		}
		v.Valid = append(v.Valid, e.Name)
		if r.Pick == "" || !picks(r.Pick, e.Name) {
			continue
		}
		if why := r.whyNotApply(tools, e); why != "" {
			v.PassedOver = append(v.PassedOver, PassedOver{e.Name, why + ", so it is only validated"})
		} else {
			v.Picked, picked = append(v.Picked, e.Name), append(picked, e)
		}
	}
	r.mark(v.Findings)
	r.findings = append(r.findings, v.Findings...)
	v.OK = !slices.ContainsFunc(v.Findings, (*finding.Finding).Fails)
	return v, picked
}

func invalid(result example.Result, isWarning bool) (findings finding.List) {
	for _, p := range result.Problems {
		if !p.Warning {
			findings = append(findings, &finding.Finding{
				Subject: result.Example.Name, Check: finding.Examples, Cause: finding.Invalid, Warning: isWarning,
				Reason: p.What, Detail: p.Detail, Fix: p.Fix, Place: p.Place,
			})
		}
	}
	return findings
}

func (r *run) whyNotApply(tools *toolset.Tools, e example.Example) string {
	hasResource := slices.ContainsFunc(e.Uses, func(use example.Use) bool {
		return use.Kind == example.Resource && r.wants(use.Name)
	})
	isSet := func(name string) bool { return tools.Env["TF_VAR_"+name] != "" }
	unset := slices.DeleteFunc(slices.Clone(e.Variables), isSet)
	switch why := e.WhyNotApply(tools.Engine); {
	case why != "":
		return why
	case !hasResource:
		return "has no resource"
	case len(unset) > 0:
		return "needs a value for TF_VAR_" + strings.Join(unset, ", TF_VAR_")
	}
	return ""
}

// checkExample checks one in a workspace of its own, which stays, so that its ledger outlasts a kill.
func (r *run) checkExample(ctx context.Context, tools *toolset.Tools, e example.Example) error {
	name := strings.ReplaceAll(strings.TrimPrefix(e.Name, "examples/"), "/", "-")
	dir, err := private.Dir(tools.Project.Root, "examples", name)
	if err != nil {
		return err
	}
	own, err := workspace.StartBeside(tools, filepath.Join(tools.Project.Root, filepath.FromSlash(e.Name)), dir)
	if err != nil {
		return err
	}
	return r.checkWorkspace(ctx, cycle.New(own, cycle.Options{}), nil, e.Name)
}
