package cycle

import (
	"context"
	"fmt"
	"sync"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/store"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// A newBuild gives the build of the present source, which gets to destroy if the old one cannot.
type newBuild = func() (build.Build, error)

func ready(b build.Build) newBuild { return func() (build.Build, error) { return b, nil } }

// buildAndReset builds. When the builder can tell early that the code compiles
// and has changed, the old build destroys its objects during the link.
func (r *run) buildAndReset(ctx context.Context) (b build.Build, didReset bool, err error) {
	var (
		early              sync.WaitGroup
		buildErr, resetErr error
		linked             = make(chan struct{})
	)
	onceLinked := func() (build.Build, error) {
		<-linked
		return b, buildErr
	}
	resetEarly := func() {
		didReset = r.mayResetEarly(ctx)
		if didReset {
			resetErr = r.destroyLastCycle(ctx, onceLinked)
		}
	}
	_ = r.phase(report.Build, func() error { // It is buildErr.
		if r.session.Outgrown() {
			_ = r.Settle(ctx) // Without the whole build of the old source, the new build gets to destroy.
		}
		b, buildErr = r.build(ctx, r.focus(), r.Saved, func() { early.Go(resetEarly) })
		return buildErr
	})
	close(linked)
	early.Wait()
	r.result.Rebuilt, r.result.Focused = didReset, b.Focused()
	if buildErr != nil {
		r.result.Failed = report.Build
		return b, didReset, buildErr
	}
	return b, didReset, resetErr
}

// mayResetEarly makes the checks that otherwise come between the build and the reset.
func (r *run) mayResetEarly(ctx context.Context) bool {
	if r.awaitQuiet(ctx) != nil {
		return false
	}
	addressesFit := r.session.Explainer().CheckProviderSources() == nil
	return addressesFit && r.wantsReset(ctx)
}

// wantsReset reports whether a new build should destroy the last one's objects first.
func (r *run) wantsReset(ctx context.Context) bool {
	return !r.opts.PlanOnly && r.tools.Project.Settings.State == project.Fresh && r.mayDestroy(ctx)
}

// mayDestroy asks the user, once, in a workspace that is new to tfdev. Without a terminal the answer is yes.
func (r *run) mayDestroy(ctx context.Context) bool {
	if r.declined {
		return false
	}
	if r.opts.Confirm == nil || store.Trusted(r.session.Dir()) {
		return true
	}
	doomed := r.session.Doomed(workspace.Rebuild)
	if len(doomed) == 0 {
		return true
	}
	question := fmt.Sprintf("A rebuild destroys what tfdev created in %s, and creates it again. "+
		"Do that now and from now on?", r.tools.Project.Workspace)
	if r.opts.Confirm(ctx, question, tfstate.Addresses(doomed)) {
		_ = store.Trust(r.session.Dir()) // At worst, it asks again.
		return true
	}
	// A save takes the question away, which is no answer.
	r.declined = ctx.Err() == nil
	if r.declined {
		report.Notef(r.tools.Reporter,
			"keeping them, and applying over the state; `state: keep` in tfdev.yaml makes that the rule")
	}
	return false
}

// destroyLastCycle is the cycle's reset phase. Unlike tfdev reset, it leaves other providers' objects alone.
func (r *run) destroyLastCycle(ctx context.Context, newer newBuild) error {
	if len(r.session.State().Raw) == 0 {
		return nil
	}
	return r.phase(report.Reset, func() error {
		destroyed, err := r.session.Destroy(ctx, workspace.Rebuild, newer)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.result.Destroyed = append(r.result.Destroyed, destroyed...)
		r.result.Kept = r.session.Verdicts(workspace.Rebuild).Kept()
		return err
	})
}
