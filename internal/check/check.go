// Package check finds a provider's bugs from its workspace alone, with no test code.
//
// A run fills a Table, with a row for each object and a column for each check. Each check is a method of checker
// in a file of its own, and checker.run gives their order. A cell keeps the first answer that it is given.
// Package deep then tries other values than the author's.
package check

import (
	"context"
	"errors"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/check/deep"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/report"
)

// Options are the flags of tfdev check. Paths are absolute.
type Options struct {
	// Updates are files of variable values, one for each step.
	Updates    []string
	Against    string
	SchemaOnly bool
	// Types are globs. With none, every type is checked.
	Types []string

	Deep, DryRun, Yes bool
	// Learn, if set, is called after the deep check, which is then repeated for as long as that changes the provider.
	Learn Learner
	// Seed is nil for a new one.
	Seed *int
	// Confirm asks a question. It is nil without a terminal.
	Confirm func(ctx context.Context, question string, objects []string) bool

	// Examples checks those in place of the workspace. Pick is a glob for the ones to apply as well.
	Examples bool
	Pick     string

	Baseline, WriteBaseline string
}

// A run is one tfdev check, of the workspace or of any number of examples.
type run struct {
	Options
	baseline finding.Baseline
	findings finding.List
	// looked holds each subject and check that has had its answer, in entries with no cause.
	looked map[finding.Entry]bool

	// The rest is for learning: what the present pass is to try, what it has seen, and its table.
	only     map[string][]string
	outcomes []probe.Outcome
	table    *Table
}

// Run checks the provider, reports the results, and fails on any finding that is an error.
func Run(ctx context.Context, c *cycle.Cycle, opts Options) error {
	if err := checkInputs(c.Tools().Project.Settings.Check, opts); err != nil {
		return err
	}
	r := &run{Options: opts, looked: map[finding.Entry]bool{}}
	if err := r.readBaseline(); err != nil {
		return err
	}
	var err error
	if opts.Examples {
		err = r.checkExamples(ctx, c)
	} else {
		err = r.checkProvider(ctx, c)
	}
	reporter := c.Tools().Reporter
	if err == nil && !opts.DryRun {
		err = r.keepBaseline(reporter)
	}
	r.findings.Sort()
	problems := r.findings.Problems()
	if err != nil || problems.Err() != nil {
		return errors.Join(problems.Join(), err)
	}
	for _, warning := range problems {
		reporter.Report(warning)
	}
	return nil
}

func (r *run) checkProvider(ctx context.Context, c *cycle.Cycle) error {
	if r.Learn != nil && !r.DryRun {
		return r.learn(ctx, c)
	}
	if r.Against == "" || r.DryRun {
		return r.checkWorkspace(ctx, c, nil, "")
	}
	return r.checkAgainst(ctx, c)
}

// checkWorkspace reports one table. past is nil without --against, and example empty for the author's own workspace.
func (r *run) checkWorkspace(ctx context.Context, c *cycle.Cycle, past *earlier, example string) (err error) {
	tools := c.Tools()
	var outline deep.Outline
	if r.Deep {
		if outline, err = outlineDeep(ctx, tools, r.Options, r.only); err != nil || r.DryRun {
			return err
		}
		if err := r.approve(ctx, outline); err != nil {
			return err
		}
		// A deep check starts the engine and the provider many times, and each is short-lived.
		tools.Engine.Defaults = build.CollectLess(400, build.Memory()/4)
	}
	session, b, err := c.Prepare(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	l, err := lab.New(ctx, session, tools, b)
	if err != nil {
		return err
	}
	k := &checker{Lab: l, opts: r.Options, outline: outline, seen: map[string]*sightings{}}
	k.table = Table{Checks: r.columns(), Example: example}
	err = k.run(ctx, past)
	if len(k.table.Resources) > 0 {
		r.takeIn(k, err)
		if r.outcomes, r.table = k.outcomes, &k.table; r.Learn == nil {
			tools.Reporter.Report(k.table)
		}
	}
	if n := session.Stranded(); n > 0 {
		report.Notef(tools.Reporter, "%s", report.StrandedLine(n))
	}
	return err
}

// takeIn finishes a checker's table, and adds its findings to the run's.
func (r *run) takeIn(k *checker, err error) {
	r.mark(k.table.Findings)
	k.table.otherErrors = len(slices.DeleteFunc(report.ProblemsOf(err), func(p *report.Problem) bool { return p.Warning }))
	k.sumUpExercise()
	k.table.finish(k.types())
	if k.table.Example != "" {
		k.table.Uncovered = nil
	}
	for _, f := range k.table.Findings {
		r.findings.Add(f)
	}
	r.noteLooked(k)
}
