package check

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/report"
)

// A Learner changes the provider to fit what a pass of the deep check has seen.
type Learner func(context.Context, probe.Pass) (probe.Next, error)

// mostPasses is enough for three ways to clear an argument, and for a chain of parents that each fail a pass.
const mostPasses = 8

// learn checks and lets the learner act, until a pass over everything teaches nothing new. Only that pass is reported.
func (r *run) learn(ctx context.Context, c *cycle.Cycle) error {
	tools := c.Tools()
	for pass := 1; ; pass++ {
		r.findings, r.looked, r.outcomes, r.table = nil, map[finding.Entry]bool{}, nil, nil
		err := r.checkWorkspace(ctx, c, nil, "")
		if ctx.Err() != nil || r.table == nil {
			return err
		}
		next, learnErr := r.Learn(ctx, probe.Pass{Outcomes: r.outcomes, Findings: r.findings, IsPartial: r.only != nil})
		if err = errors.Join(err, learnErr); err != nil || !next.HasChanged && r.only == nil {
			tools.Reporter.Report(*r.table)
			return err
		}
		if pass == mostPasses {
			r.findings = nil
			return &report.Problem{
				What: "there was still more to learn after " + report.Count(mostPasses, "check"),
				Fix:  "What was learned so far is in api.yaml. Run `tfdev check --learn` again.",
			}
		}
		// The user has agreed to the first pass, and no later one is larger.
		r.only, r.Yes = next.Only, true
		if err := tools.Refresh(ctx); err != nil {
			return err
		}
	}
}

// noteOutcomes keeps those of the workspace's own objects, which are all there is of a type that cannot be copied.
func (k *checker) noteOutcomes(context.Context) error {
	if k.opts.Learn == nil {
		return nil
	}
	for _, seed := range k.Seeds(k.objects(), k.applied) {
		o := seed.Object
		var failure *report.Problem
		if result := k.table.result(o.Address, finding.Apply); result != nil && result.Status == Failed {
			failure = &report.Problem{What: result.Reason, Detail: result.Detail}
		}
		outcome := k.Outcome(o, k.applied.Find(o.Address), k.of(o.Address).imported, failure)
		outcome.Sent = probe.ToJSON(seed.Values, "")
		k.outcomes = append(k.outcomes, outcome)
	}
	return nil
}
