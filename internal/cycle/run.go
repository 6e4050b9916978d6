package cycle

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/workspace"
)

// A Trigger is the reason for one run.
type Trigger struct {
	// Saved are the files that changed.
	Saved []string
	// IfRebuilt makes the run stop, with ErrUnchanged, if the build is the one last applied.
	IfRebuilt bool
	// Quiet is when no more saves are expected. Only the build starts before then.
	Quiet time.Time
	// BuildOnly makes the run stop after the build. It needs no workspace.
	BuildOnly bool
}

// ErrUnchanged is how a run says that there was nothing to do.
var ErrUnchanged = errors.New("the build has not changed")

// A run is one pass through the cycle.
type run struct {
	*Cycle
	Trigger
	session *workspace.Session
	// mu guards result while the reset runs beside the link.
	mu     sync.Mutex
	result report.Cycle
}

// Run runs one cycle, and leaves reporting its result to the caller. When ctx ends, a build is
// cancelled, but an engine command is waited for; the error is then ctx's, unless the apply was reached.
func (c *Cycle) Run(ctx context.Context, trigger Trigger) (report.Cycle, error) {
	start := time.Now()
	r := &run{Cycle: c, Trigger: trigger, result: report.Cycle{Changed: trigger.Saved, PlanOnly: c.opts.PlanOnly}}
	err := r.steps(ctx)
	if r.session != nil {
		r.result.Stranded = r.session.Stranded()
		r.session.WarnOfExposedState(ctx)
		err = errors.Join(err, r.session.Close())
	}
	// What failed in the middle of a branch switch is no news.
	failedEarly := r.result.Failed == report.Inspect || r.result.Failed == report.Build
	if err != nil && failedEarly && r.awaitQuiet(ctx) != nil {
		err = ctx.Err()
	}
	result := r.result
	result.OK, result.Seconds, result.Installed = err == nil, time.Since(start).Seconds(), c.tools.InstalledAt()
	if errors.Is(err, context.Canceled) {
		result.Problems = append(result.Problems, &report.Problem{What: "interrupted"})
	} else {
		result.Problems = append(result.Problems, report.ProblemsOf(err)...)
	}
	return result, err
}

func (r *run) steps(ctx context.Context) error {
	if err := r.phase(report.Inspect, func() error { return r.open(ctx) }); err != nil {
		return err
	}
	if r.BuildOnly {
		return r.buildOnly(ctx)
	}
	b, didReset, err := r.buildAndReset(ctx)
	if err != nil {
		return err
	}
	if r.IfRebuilt && b.ActsAs(r.applied) && !didReset {
		return r.unchanged(ctx, b)
	}
	r.applied = build.Build{}
	if err := r.awaitQuiet(ctx); err != nil {
		return err
	}
	if err := r.phase(report.Install, func() error { return r.install(b) }); err != nil {
		return err
	}
	if err := r.phase(report.Inspect, r.session.Explainer().CheckProviderSources().Err); err != nil {
		return err
	}
	if !didReset {
		if err := r.resetIfRebuilt(ctx, b); err != nil {
			return err
		}
	}
	if err := r.init(ctx); err != nil {
		return err
	}
	if b, err = r.widened(ctx, b); err != nil {
		return err
	}
	r.result.Focused = b.Focused()
	if err := r.apply(ctx, b); err != nil {
		return err
	}
	r.applied = b
	return nil
}

// unchanged ends a run whose build acts as the last one did.
func (r *run) unchanged(ctx context.Context, b build.Build) error {
	// It may be the whole build that a focused one stood for.
	if err := r.phase(report.Install, func() error { return r.install(b) }); err != nil {
		return err
	}
	r.applied = b
	if err := r.session.Succeed(b); err != nil {
		return err
	}
	return errors.Join(ErrUnchanged, r.awaitQuiet(ctx))
}

func (r *run) open(ctx context.Context) (err error) {
	if err := r.tools.Refresh(ctx); err != nil || r.BuildOnly {
		return err
	}
	if !tfconf.HasFiles(r.tools.Project.Workspace) {
		return workspace.Missing(ctx, r.tools)
	}
	r.session, err = r.Open(ctx)
	return err
}

func (r *run) buildOnly(ctx context.Context) error {
	err := r.phase(report.Build, func() error {
		if r.mayFocus() {
			return r.tools.Verify(ctx, r.Saved)
		}
		_, err := r.build(ctx, nil, r.Saved, nil)
		return err
	})
	return errors.Join(err, r.awaitQuiet(ctx))
}

func (r *run) resetIfRebuilt(ctx context.Context, b build.Build) error {
	r.result.Rebuilt = r.session.Rebuilt(b)
	if r.result.Rebuilt && r.wantsReset(ctx) {
		return r.destroyLastCycle(ctx, ready(b))
	}
	return nil
}

func (r *run) init(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	start := time.Now()
	ran, err := r.session.Init(ctx)
	if ran || err != nil {
		r.note(report.Init, start, err)
	}
	return err
}

// apply applies or plans. If only the old objects stand in the way, it destroys them and tries again.
func (r *run) apply(ctx context.Context, b build.Build) error {
	err := r.applyOnce(ctx, b)
	misfit, isMisfit := errors.AsType[*workspace.Misfit](err)
	var cure string
	switch {
	case errors.Is(err, workspace.ErrRerouted):
		cure = "the provider block now points elsewhere; destroying through the old one first"
	case isMisfit:
		cure = "the state no longer fits the schema; destroying with the old build first"
	default:
		return err
	}
	if r.opts.PlanOnly || len(r.session.Doomed(workspace.Rebuild)) == 0 || !r.mayDestroy(ctx) {
		return err
	}
	if isMisfit {
		// Users who upgrade would meet the same, and could not start afresh.
		workspace.Warn(r.tools.Reporter, misfit.Problems)
	}
	report.Notef(r.tools.Reporter, "%s", cure)
	r.result.Failed = ""
	if err := r.destroyLastCycle(ctx, ready(b)); err != nil {
		return err
	}
	return r.applyOnce(ctx, b)
}

func (r *run) applyOnce(ctx context.Context, b build.Build) (err error) {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var result workspace.Result
	start := time.Now()
	if r.opts.PlanOnly {
		result, err = r.session.Plan(ctx, b)
		r.note(report.Plan, start, err)
	} else {
		result, err = r.session.Apply(ctx, b, workspace.ApplyOptions{})
		r.note(report.Apply, start, err)
	}
	r.result.Changes, r.result.Outputs, r.result.Problems = result.Changes, result.Outputs, result.Warnings
	return err
}

// awaitQuiet waits until the saves have stopped.
func (r *run) awaitQuiet(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(r.Quiet)):
	}
	return ctx.Err()
}
