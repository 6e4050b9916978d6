package cycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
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

// Run runs one cycle, and leaves reporting its result to the caller. When ctx
// ends, a build is cancelled, but an engine command is waited for; the error is then ctx's, unless the apply was reached.
func (c *Cycle) Run(ctx context.Context, trigger Trigger) (report.Cycle, error) {
	start := time.Now()
	r := &run{Cycle: c, Trigger: trigger, result: report.Cycle{Changed: trigger.Saved, PlanOnly: c.PlanOnly}}
	err := r.steps(ctx)
	if r.session != nil {
		err = errors.Join(err, r.session.Close())
	}
	// What failed in the middle of a branch switch is no news.
	if err != nil && (r.result.Failed == report.Inspect || r.result.Failed == report.Build) && r.settle(ctx) != nil {
		err = ctx.Err()
	}
	result := r.result
	result.OK, result.Seconds, result.Installed = err == nil, time.Since(start).Seconds(), c.installedAt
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
		return errors.Join(r.phase(report.Build, func() error { _, err := r.build(ctx, r.Saved, nil); return err }), r.settle(ctx))
	}
	b, reset, err := r.buildAndReset(ctx)
	if err != nil {
		return err
	}
	if r.IfRebuilt && b.ID == r.applied && !reset {
		return errors.Join(ErrUnchanged, r.settle(ctx))
	}
	r.applied = ""
	if err := r.settle(ctx); err != nil {
		return err
	}
	if err := r.phase(report.Install, func() error { _, err := r.Install(b); return err }); err != nil {
		return err
	}
	if err := r.phase(report.Inspect, r.session.Explainer().Addresses().Err); err != nil {
		return err
	}
	if !reset {
		if r.result.Rebuilt = r.session.Rebuilt(b); r.result.Rebuilt && r.fresh(ctx) {
			if err := r.reset(ctx, func() (build.Build, error) { return b, nil }); err != nil {
				return err
			}
		}
	}
	if err := r.apply(ctx, b); err != nil {
		return err
	}
	r.applied = b.ID
	return nil
}

func (r *run) open(ctx context.Context) (err error) {
	if r.Reload != nil {
		p, err := r.Reload()
		if err != nil {
			return err
		}
		// A folder whose last .tf file is gone for a moment must not hand the cycle to another workspace.
		if last := r.Project(); last.Here {
			p.Workspace, p.Here = last.Workspace, true
		}
		if err := r.use(ctx, p); err != nil {
			return err
		}
	}
	if r.BuildOnly {
		return nil
	}
	r.session, err = r.Open(ctx)
	return err
}

// buildAndReset builds. When the builder can tell early that the code compiles
// and has changed, the old build destroys its objects during the link.
func (r *run) buildAndReset(ctx context.Context) (b build.Build, reset bool, err error) {
	var (
		early    sync.WaitGroup
		resetErr error
		linked   = make(chan struct{})
	)
	compiled := func() {
		early.Go(func() {
			if reset = r.settle(ctx) == nil && r.session.Explainer().Addresses() == nil && r.fresh(ctx); reset {
				resetErr = r.reset(ctx, func() (build.Build, error) { <-linked; return b, err })
			}
		})
	}
	err = r.phase(report.Build, func() error {
		var buildErr error
		b, buildErr = r.build(ctx, r.Saved, compiled)
		return buildErr
	})
	close(linked)
	early.Wait()
	r.result.Rebuilt = reset
	if err != nil {
		r.result.Failed = report.Build
		return b, reset, err
	}
	return b, reset, resetErr
}

// fresh reports whether a new build should reset first, asking once in a workspace that is new to tfdev.
func (r *run) fresh(ctx context.Context) bool {
	return !r.PlanOnly && r.Project().Settings.State == project.Fresh && r.mayDestroy(ctx)
}

func (r *run) mayDestroy(ctx context.Context) bool {
	if r.declined || r.Confirm == nil || r.session.Trusted() {
		return !r.declined
	}
	doomed := r.session.Doomed(workspace.Rebuild)
	if len(doomed) == 0 {
		return true
	}
	question := fmt.Sprintf("A rebuild destroys what tfdev created in %s, and creates it again. Do that now and from now on?", r.Project().Workspace)
	if r.Confirm(ctx, question, tfstate.Addresses(doomed)) {
		_ = workspace.Trust(r.session.Files.Dir) // At worst, it asks again.
		return true
	}
	if r.declined = ctx.Err() == nil; r.declined {
		report.Notef(r.Reporter, "keeping them, and applying over the state; `state: keep` in tfdev.yaml makes that the rule")
	}
	return false
}

func (r *run) reset(ctx context.Context, newer func() (build.Build, error)) error {
	if len(r.session.State.Raw) == 0 {
		return nil
	}
	return r.phase(report.Reset, func() error {
		destroyed, err := r.session.Destroy(ctx, workspace.Rebuild, newer)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.result.Destroyed, r.result.Kept = append(r.result.Destroyed, destroyed...), r.session.Kept(workspace.Rebuild)
		return err
	})
}

func (r *run) apply(ctx context.Context, b build.Build) error {
	if err := r.init(ctx); err != nil {
		return err
	}
	phase, step := report.Apply, r.session.Apply
	if r.PlanOnly {
		phase, step = report.Plan, r.session.Plan
	}
	attempt := func() error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return r.phase(phase, func() error {
			result, err := step(ctx, b)
			r.result.Changes, r.result.Outputs, r.result.Problems = result.Changes, result.Outputs, result.Warnings
			return err
		})
	}
	err := attempt()
	curable := errors.Is(err, workspace.ErrMisfit) || errors.Is(err, workspace.ErrMoved)
	if !curable || r.PlanOnly || len(r.session.Doomed(workspace.Rebuild)) == 0 || !r.mayDestroy(ctx) {
		return err
	}
	if errors.Is(err, workspace.ErrMoved) {
		report.Notef(r.Reporter, "the provider block now points elsewhere; destroying through the old one first")
	} else {
		report.Notef(r.Reporter, "the state no longer fits the schema; destroying with the old build first")
	}
	r.result.Failed = ""
	if err := r.reset(ctx, func() (build.Build, error) { return b, nil }); err != nil {
		return err
	}
	return attempt()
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

// settle waits until the saves have stopped.
func (r *run) settle(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(r.Quiet)):
	}
	return ctx.Err()
}

func (r *run) phase(phase report.Phase, work func() error) error {
	start := time.Now()
	err := work()
	r.note(phase, start, err)
	return err
}

func (r *run) note(phase report.Phase, start time.Time, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		r.result.Failed = phase
	}
	i := slices.IndexFunc(r.result.Phases, func(t report.Timing) bool { return t.Phase == phase })
	if i < 0 {
		i, r.result.Phases = len(r.result.Phases), append(r.result.Phases, report.Timing{Phase: phase})
	}
	r.result.Phases[i].Seconds += time.Since(start).Seconds()
}
