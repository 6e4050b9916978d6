package example

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A Validator has the engine validate examples against one build. The provider is never configured,
// so it needs no credentials and makes nothing.
type Validator struct {
	Project *project.Project
	Engine  *engine.Engine
	// Binary is the build's path.
	Binary   string
	Env      project.Env
	Reporter report.Reporter
}

// A Result is what became of one example. It is valid if it was not passed over and no problem is an error.
type Result struct {
	Example Example
	// PassedOver says why it was not validated, in words that follow its name.
	PassedOver string
	// Problems are its errors and warnings, placed in its own files.
	Problems report.Problems
}

// Validate returns a result for each example, in their order. Its error is never one example's.
//
// What an example leaves to its reader counts as unknown: a reference that it does not declare, a module's output,
// a file's content. Its terraform, import, moved, removed and module blocks are left out.
func (v Validator) Validate(ctx context.Context, examples []Example) ([]Result, error) {
	defer report.Running(v.Reporter, "validating %s", report.Count(len(examples), "example"))()
	temp, err := private.NewTemp()
	if err != nil {
		return nil, err
	}
	defer temp.Close()
	run := validation{Validator: v, batch: batch{dir: temp.Dir, provider: v.Project.Local()}}

	results := make([]Result, len(examples))
	var members []member
	for i, e := range examples {
		results[i] = Result{Example: e, Problems: e.unreadable}
		if len(e.unreadable) > 0 {
			continue
		}
		results[i].PassedOver = e.WhyNotValidate(v.Engine)
		if results[i].PassedOver == "" && e.isEmptyModule() {
			results[i].PassedOver = "has no block to validate"
		}
		if results[i].PassedOver == "" {
			m, err := run.batch.add(i, &results[i])
			if err != nil {
				return nil, err
			}
			members = append(members, m)
		}
	}
	if len(members) == 0 {
		return results, nil
	}
	if err := run.serve(); err != nil {
		return nil, err
	}
	if err := run.settle(ctx, members); err != nil {
		return nil, err
	}
	return results, run.settleProviderBlocks(ctx, members)
}

// A validation is one call of Validate.
type validation struct {
	Validator
	batch  batch
	runner *engine.Runner
	// providerLoads says that a batch with no example has been seen to pass.
	providerLoads bool
}

func (v *validation) serve() error {
	dir := v.batch.dir
	served := filepath.Join(dir, "bin", v.Engine.Platform.Exe(plugin.Prefix+v.Project.Name))
	if err := plugin.Link(v.Binary, served); err != nil {
		return err
	}
	v.runner = v.Engine.In(dir, dir, v.Env.Without("TF_WORKSPACE", "TF_DATA_DIR"), v.Reporter)
	return v.runner.Serve(served, []tfaddr.Provider{v.batch.provider})
}

// settle gives each member its result. One example's error can keep the engine from looking at the others,
// so an example is valid only once it has been in a run with no error at all.
func (v *validation) settle(ctx context.Context, members []member) error {
	for len(members) > 0 {
		outcome, err := v.run(ctx, members)
		if err != nil {
			return err
		}
		if v.crashed(outcome) {
			// The engine blames whichever examples were under way.
			return v.narrow(ctx, members, outcome)
		}
		var rest []member
		for _, m := range members {
			if !m.take(outcome.Diagnostics) {
				rest = append(rest, m)
			}
		}
		if outcome.Err == nil {
			return nil
		}
		if len(rest) == len(members) {
			return v.narrow(ctx, members, outcome)
		}
		members = rest
	}
	return nil
}

// settleProviderBlocks comes after the rest has passed, so that the probes' own errors can hide nothing.
func (v *validation) settleProviderBlocks(ctx context.Context, members []member) error {
	var probed []member
	for _, m := range members {
		if m.result.PassedOver != "" || m.result.Problems.Err() != nil {
			continue
		}
		added, err := v.batch.addProbes(m)
		if err != nil {
			return err
		}
		if added {
			probed = append(probed, m)
		}
	}
	return v.settle(ctx, probed)
}

// narrow finds by halves the examples behind a failure that names none.
func (v *validation) narrow(ctx context.Context, members []member, failed *engine.Outcome) error {
	if !v.providerLoads {
		bare, err := v.run(ctx, nil)
		if err != nil {
			return err
		}
		if bare.Err != nil {
			return v.explain(bare)
		}
		v.providerLoads = true
	}
	if half := len(members) / 2; half > 0 {
		if err := v.settle(ctx, members[:half]); err != nil {
			return err
		}
		return v.settle(ctx, members[half:])
	}
	result := members[0].result
	result.Problems = v.explain(failed)
	for _, problem := range result.Problems {
		if problem.File == "" {
			problem.File = result.Example.Files[0]
		}
	}
	return nil
}

func (v *validation) run(ctx context.Context, members []member) (*engine.Outcome, error) {
	if err := errors.Join(ctx.Err(), v.batch.call(members)); err != nil {
		return nil, err
	}
	out, err := v.runner.Output(ctx, "validate", "-json", "-no-color")
	outcome := &engine.Outcome{}
	if failure, failed := errors.AsType[*engine.Failure](err); failed {
		outcome = failure.Outcome
	}
	var answer struct{ Diagnostics []engine.Diagnostic }
	// Without an answer, the exit code and stderr still tell.
	_ = json.NewDecoder(bytes.NewReader(out)).Decode(&answer)
	outcome.Diagnostics = slices.DeleteFunc(slices.Clone(answer.Diagnostics), isAboutProbe)
	onlyProbesFailed := slices.ContainsFunc(answer.Diagnostics, isAboutProbe) &&
		!slices.ContainsFunc(outcome.Diagnostics, isError)
	if onlyProbesFailed {
		outcome.Err = nil
	}
	return outcome, nil
}

func isAboutProbe(d engine.Diagnostic) bool {
	return d.Range != nil && filepath.Base(d.Range.Filename) == probes
}

func isError(d engine.Diagnostic) bool { return d.Severity != tfjson.DiagnosticSeverityWarning }

func (v *validation) explain(outcome *engine.Outcome) report.Problems {
	return diagnose.Explainer{Project: v.Project}.Explain(outcome)
}

func (v *validation) crashed(outcome *engine.Outcome) bool {
	isCrash := func(p *report.Problem) bool { return p.Kind == report.ProviderCrashed }
	return outcome.Err != nil && slices.ContainsFunc(v.explain(outcome), isCrash)
}

// take makes the diagnostics in a member's files its result, and reports whether one is an error.
func (m member) take(diagnostics []engine.Diagnostic) (hasError bool) {
	var problems report.Problems
	excuse := ""
	for _, d := range diagnostics {
		if d.Range == nil {
			continue
		}
		f, isOurs := m.original(d.Range.Filename)
		if !isOurs {
			continue
		}
		hasError = hasError || isError(d)
		if why := excuseFor(d); why != "" && isError(d) {
			excuse = why
			continue
		}
		problems = append(problems, &report.Problem{
			Warning: !isError(d),
			What:    d.Summary,
			Detail:  strings.ReplaceAll(d.Detail, m.key+string(filepath.Separator), ""),
			Place:   report.At(f.path, f.src, d.Range.Start.Line, d.Range.Start.Column),
		})
	}
	m.result.Problems = problems
	if problems.Err() == nil {
		m.result.PassedOver = excuse
	}
	return hasError
}

// excuseFor says why an error may be no fault of the example's, or nothing.
func excuseFor(d engine.Diagnostic) string {
	inProviderBlock := d.Snippet != nil && d.Snippet.Context != nil && strings.HasPrefix(*d.Snippet.Context, "provider ")
	switch {
	case inProviderBlock && d.Summary == "Missing required argument":
		// SDKv2 requires an argument only while the variable that gives its default is not set.
		return "leaves out an argument of the provider, which may come from the environment"
	case strings.EqualFold(strings.ReplaceAll(d.Summary, "-", ""), "WriteOnly Attribute Not Allowed"):
		return "sets a write-only argument, which this engine cannot"
	}
	return ""
}
