// Package check finds a provider's bugs from its workspace alone, with no test code.
package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Options are the flags of tfdev check.
type Options struct {
	// Update is the absolute path of a file of variable values.
	Update     string
	Against    string
	SchemaOnly bool
}

// A checker is one run in one workspace.
type checker struct {
	*workspace.Session
	tools *toolset.Tools
	trial *workspace.Trial
	// narrowed, if set, are the resources that later applies are aimed at.
	narrowed []string
	build    build.Build
	schema   *schema.Schema
	table    Table
	// findings word the table's failures, with their places.
	findings report.Problems
	code     map[string]locate.Code
	// importedBy is how each object was last imported.
	importedBy map[string]handle
}

// Run checks the provider, reports the results, and fails on any finding.
func Run(ctx context.Context, c *cycle.Cycle, opts Options) (err error) {
	tools := c.Tools()
	if err := checkInputs(tools.Project.Settings.Check, opts); err != nil {
		return err
	}
	var past *schema.Past
	var breaking error
	if opts.Against != "" {
		if past, err = schema.AtRef(ctx, tools.Project, tools.Engine, opts.Against, tools.Env, tools.Reporter); err != nil {
			return err
		}
		defer past.Close()
		compared, err := compare(ctx, tools, past)
		if err != nil {
			return err
		}
		tools.Reporter.Report(compared)
		if breaking = compared.finding(); opts.SchemaOnly {
			return breaking
		}
	}
	session, b, err := c.Prepare(ctx)
	if err != nil {
		return errors.Join(breaking, err)
	}
	k := &checker{Session: session, tools: tools, build: b, code: map[string]locate.Code{}, table: Table{Checks: opts.checks()}}
	err = k.run(ctx, opts, past)
	if n := session.Stranded(); n > 0 {
		report.Notef(tools.Reporter, "%s", report.StrandedLine(n))
	}
	return errors.Join(breaking, k.findings.Err(), err, session.Close())
}

func checkInputs(settings project.Check, opts Options) error {
	if _, err := os.Stat(opts.Update); err != nil && opts.Update != "" {
		return &report.Problem{What: "cannot read the file given by --update", Detail: err.Error(), Fix: "Name a .tfvars file that changes some of the workspace's variables."}
	}
	for _, entry := range settings.Resources {
		if strings.TrimSpace(entry.Match) == "" {
			return &report.Problem{What: "an entry of check.resources has no match", Fix: "Give it an address, a type or a glob."}
		}
		for _, name := range entry.Skip {
			if !slices.Contains(allChecks[1:], Check(name)) {
				return &report.Problem{What: fmt.Sprintf("check.resources skips %q, which is not a check", name), Fix: fmt.Sprintf("Use some of %v.", allChecks[1:])}
			}
		}
	}
	return nil
}

func (k *checker) run(ctx context.Context, opts Options, past *schema.Past) (err error) {
	if k.schema, err = k.tools.Schema(ctx, k.build); err != nil {
		return err
	}
	k.trial = k.StartTrial()
	steps := []func(context.Context) error{k.apply, k.secondPlan, k.importAgain}
	if opts.Update != "" {
		steps = append(steps, func(ctx context.Context) error { return k.update(ctx, opts.Update) })
	}
	for _, step := range steps {
		if err = errors.Join(err, ctx.Err()); err == nil {
			err = step(ctx)
		}
	}
	// Whatever has happened, what was made must go.
	destroyed, leftovers := k.destroy(proc.Patient(ctx))
	if err = errors.Join(err, ctx.Err()); err == nil {
		err = k.afterlife(ctx, destroyed)
	}
	if past != nil && err == nil && leftovers == nil {
		err = k.upgrade(ctx, past)
	}
	if len(k.table.Resources) == 0 && err == nil {
		return &report.Problem{What: "the workspace has none of this provider's resources, so there is nothing to check", Fix: "Add one of each type to " + k.Dir() + "."}
	}
	if len(k.table.Resources) > 0 {
		k.table.finish(slices.Sorted(maps.Keys(k.schema.ResourceSchemas)), errors.Join(err, leftovers) == nil)
		k.tools.Reporter.Report(k.table)
	}
	return errors.Join(err, leftovers)
}

// tuning gathers the settings for one object. Of two import ids, the later counts.
func (k *checker) tuning(address string) (all project.CheckResource) {
	for _, entry := range k.tools.Project.Settings.Check.Resources {
		if tfconf.NewPattern(entry.Match).Match(tfconf.ParseAddress(address)) {
			all.Ignore, all.Skip = append(all.Ignore, entry.Ignore...), append(all.Skip, entry.Skip...)
			if entry.ImportID != "" {
				all.ImportID = entry.ImportID
			}
		}
	}
	return all
}

// due returns those of the objects that have no result for a check yet.
func (k *checker) due(check Check, objects []*tfstate.Object) []*tfstate.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *tfstate.Object) bool {
		row := k.table.index[o.Address]
		if row != nil && slices.Contains(k.tuning(o.Address).Skip, string(check)) {
			k.skip(o.Address, check, "skipped by check.resources")
		}
		return row == nil || row.Results[check] != nil
	})
}

func (k *checker) pass(address string, check Check) {
	k.table.set(address, check, Result{Status: Passed})
}

func (k *checker) skip(address string, check Check, reason string) {
	k.table.set(address, check, Result{Status: Skipped, Reason: reason})
}

// fail records a finding, at the method to look at.
func (k *checker) fail(address string, check Check, result Result) {
	result.Status = Failed
	if !k.table.set(address, check, result) {
		return
	}
	resourceType := k.table.index[address].Type
	if _, found := k.code[resourceType]; !found {
		k.code[resourceType] = locate.Resource(k.tools.Project.Root, resourceType)
	}
	finding := &report.Problem{What: fmt.Sprintf("%s, %s: %s", address, check, result.Reason), Detail: result.Detail, Place: result.place}
	finding.Fix = strings.TrimSpace("Look at " + string(result.Method) + ". " + result.Fix)
	if !strings.HasSuffix(finding.File, ".go") {
		finding.Place = k.code[resourceType].Place(result.Method)
	}
	for _, d := range result.Differences {
		finding.Objects = append(finding.Objects, fmt.Sprintf("%s: %s → %s", d.Name, d.Before, d.After))
	}
	k.findings = append(k.findings, finding)
}

// failWith records an error of the provider's or the engine's as a finding.
func (k *checker) failWith(address string, check Check, method locate.Method, reason string, cause *report.Problem, fix string) {
	if cause.Fix != "" {
		fix = cause.Fix
	}
	k.fail(address, check, Result{Reason: strings.TrimPrefix(reason+": "+cause.What, ": "), Detail: cause.Detail, Method: method, Fix: fix, place: cause.Place})
}

// about returns the first error that names an address, or nil.
func about(problems report.Problems, address string) *report.Problem {
	for _, p := range problems {
		if !p.Warning && slices.Contains(p.Objects, address) {
			return p
		}
	}
	return nil
}

func firstError(problems report.Problems) *report.Problem {
	return problems[max(0, slices.IndexFunc(problems, func(p *report.Problem) bool { return !p.Warning }))]
}
