// Package check finds a provider's bugs from its workspace alone, with no test code.
//
// A run fills a Table, with a row for each object and a column for each Check. Each check is a method of checker
// in a file of its own, and checker.run gives their order. A cell keeps the first answer that it is given.
package check

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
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
	session *workspace.Session
	tools   *toolset.Tools
	trial   *workspace.Trial
	// narrowed, if set, are the resources that later applies are aimed at.
	narrowed []string
	build    build.Build
	schema   *schema.Schema
	table    Table
	// findings word the table's failures, with their places.
	findings report.Problems
	code     map[string]locate.Code
	// importedBy is how each object was last imported.
	importedBy map[string]importKey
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
		past, err = schema.AtRef(ctx, tools.Project, tools.Engine, opts.Against, tools.Env, tools.Reporter)
		if err != nil {
			return err
		}
		defer past.Close()
		compared, err := compare(ctx, tools, past)
		if err != nil {
			return err
		}
		tools.Reporter.Report(compared)
		breaking = compared.finding()
		if opts.SchemaOnly {
			return breaking
		}
	}
	session, b, err := c.Prepare(ctx)
	if err != nil {
		return errors.Join(breaking, err)
	}
	k := &checker{
		session:    session,
		tools:      tools,
		build:      b,
		table:      Table{Checks: opts.checks()},
		code:       map[string]locate.Code{},
		importedBy: map[string]importKey{},
	}
	err = k.run(ctx, opts, past)
	if n := session.Stranded(); n > 0 {
		report.Notef(tools.Reporter, "%s", report.StrandedLine(n))
	}
	return errors.Join(breaking, k.findings.Err(), err, session.Close())
}

// A step is one or more checks. It fails only if the run cannot go on: what it finds goes in the table.
type step func(context.Context) error

func (k *checker) run(ctx context.Context, opts Options, past *schema.Past) (err error) {
	k.schema, err = k.tools.Schema(ctx, k.build)
	if err != nil {
		return err
	}
	k.trial = k.session.StartTrial()

	whileObjectsExist := []step{k.checkApply, k.checkPlan, k.checkImport}
	if opts.Update != "" {
		update := func(ctx context.Context) error { return k.checkUpdate(ctx, opts.Update) }
		whileObjectsExist = append(whileObjectsExist, update)
	}
	err = runSteps(ctx, whileObjectsExist)

	// Whatever has happened, what was made must go.
	destroyed, leftovers := k.destroy(proc.Patient(ctx))
	err = errors.Join(err, ctx.Err())
	if err == nil {
		err = k.checkDestroyed(ctx, destroyed)
	}
	if past != nil && err == nil && leftovers == nil {
		err = k.checkUpgrade(ctx, past)
	}

	if len(k.table.Resources) == 0 && err == nil {
		return &report.Problem{
			What: "the workspace has none of this provider's resources, so there is nothing to check",
			Fix:  "Add one of each type to " + k.session.Dir() + ".",
		}
	}
	err = errors.Join(err, leftovers)
	if len(k.table.Resources) > 0 {
		k.table.finish(slices.Sorted(maps.Keys(k.schema.ResourceSchemas)), err == nil)
		k.tools.Reporter.Report(k.table)
	}
	return err
}

func runSteps(ctx context.Context, steps []step) error {
	for _, run := range steps {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := run(ctx); err != nil {
			return err
		}
	}
	return nil
}
