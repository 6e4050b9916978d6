// Package loop decides what a save does to a running cycle.
package loop

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/watch"
	"github.com/tfdev/tfdev/internal/workspace"
)

// How long after a save nothing but the build may start, in case more files follow.
// A lone workspace file gets the short time, as no build hides the wait.
const (
	quietAfterOne  = 15 * time.Millisecond
	quietAfterMany = 150 * time.Millisecond
)

// Options say what a Loop does beside its cycles.
type Options struct {
	// After, if set, runs after each good cycle. A save waits for it.
	After func(context.Context)
	// Tests makes a cycle stop after the build, leaves the workspace out, and makes test files count.
	Tests bool
	// Rerun asks for a cycle with no save.
	Rerun <-chan struct{}
}

// A Loop runs a cycle at the start and on every save.
type Loop struct {
	cycle   *cycle.Cycle
	opts    Options
	watcher *watch.Watcher
	idle    idler
	// saved and destroyed add up over cycles that a save cut short.
	saved, destroyed []string
	// unbuilt are the saves of cycles that failed before the build. The builder must still hear
	// of them, as it cannot see a save that left the file's size and time as they were.
	unbuilt []string
	// force says that the next cycle must apply, whatever the build turns out to be.
	force bool
}

// New returns a Loop. Its first cycle always applies.
func New(c *cycle.Cycle, opts Options) *Loop { return &Loop{cycle: c, opts: opts, force: true} }

type outcome struct {
	result report.Cycle
	err    error
}

// Run loops until ctx ends, and returns only once the engine has stopped.
// It fails only if the workspace is refused at the start.
func (l *Loop) Run(ctx context.Context) error {
	tools := l.cycle.Tools()
	l.watcher = watch.Start(ctx, tools.Reporter)
	files := l.watcher.Follow(ctx, l.rules(), time.Now())
	tools.Reporter.Report(report.Watching{Provider: tools.Project.String(), Engine: tools.Engine.String(), Files: files})
	var quiet time.Time
	for first := true; ; first = false {
		began := time.Now()
		done, meanwhile := l.runOnce(ctx, quiet)
		if first && errors.Is(done.err, workspace.ErrRefused) {
			tools.Reporter.Report(done.result)
			return report.ErrReported
		}
		l.watcher.Follow(ctx, l.rules(), began)
		owed := l.finish(ctx, done)
		lastSave := l.await(ctx, meanwhile, owed)
		if ctx.Err() != nil {
			l.leave(ctx)
			return ctx.Err()
		}
		l.idle.stop()
		quiet = lastSave.Add(l.quietPeriod())
	}
}

// await returns once another cycle is called for, with the time of the last save.
func (l *Loop) await(ctx context.Context, latest saves, owed bool) time.Time {
	for {
		matters := l.add(latest.paths)
		if matters || owed || ctx.Err() != nil {
			return latest.at
		}
		l.idle.start(ctx, l.cycle)
		select {
		case <-ctx.Done():
		case <-l.opts.Rerun:
			l.force, owed = true, true
		case paths := <-l.watcher.Changes:
			latest = saves{paths, time.Now()}
		}
	}
}

func (l *Loop) quietPeriod() time.Duration {
	if len(l.saved) == 1 && !l.isSource(l.saved[0]) {
		return quietAfterOne
	}
	return quietAfterMany
}

// saves are the files that were saved, and when the last one was.
type saves struct {
	paths []string
	at    time.Time
}

// runOnce runs a cycle. A save ends its context. That cancels a build or a question, lets a
// running engine command finish, and leaves the later steps to the next cycle.
func (l *Loop) runOnce(ctx context.Context, quiet time.Time) (outcome, saves) {
	turn, supersede := context.WithCancel(ctx)
	defer supersede()
	saved := slices.Concat(l.saved, l.unbuilt)
	trigger := cycle.Trigger{Saved: saved, IfRebuilt: !l.force, Quiet: quiet, BuildOnly: l.opts.Tests}
	done := make(chan outcome)
	go func() {
		result, err := l.cycle.Run(turn, trigger)
		done <- outcome{result, err}
	}()
	var meanwhile saves
	for {
		select {
		case o := <-done:
			return o, meanwhile
		case paths := <-l.watcher.Changes:
			meanwhile = saves{append(meanwhile.paths, paths...), time.Now()}
			supersede()
		}
	}
}

// finish reports a cycle. It returns true if the cycle was cut short, and is still owed.
func (l *Loop) finish(ctx context.Context, o outcome) (owed bool) {
	r := l.cycle.Tools().Reporter
	o.result.Changed = l.saved
	o.result.Destroyed = append(l.destroyed, o.result.Destroyed...)
	switch {
	case errors.Is(o.err, context.Canceled):
		l.destroyed = o.result.Destroyed
		if len(l.destroyed) > 0 {
			// They must be made again, even if the next build turns out to be the same.
			l.force = true
		}
		// When tfdev is ending, no later cycle will say what was destroyed.
		if ctx.Err() != nil && len(l.destroyed) > 0 {
			r.Report(o.result)
		}
		return true
	case errors.Is(o.err, cycle.ErrUnchanged):
		r.Report(report.Unchanged{Changed: l.saved, Focused: o.result.Focused})
	case !l.opts.Tests || o.err != nil:
		r.Report(o.result)
	}
	failed := o.err != nil && !errors.Is(o.err, cycle.ErrUnchanged)
	l.unbuilt = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.unbuilt, l.saved))))
	if slices.ContainsFunc(o.result.Phases, func(t report.Timing) bool { return t.Phase == report.Build }) {
		l.unbuilt = nil
	}
	l.saved, l.destroyed = nil, nil
	l.force = failed || l.opts.Tests
	if o.err == nil && l.opts.After != nil && ctx.Err() == nil {
		l.opts.After(ctx)
	}
	return false
}

// add notes saved files, and reports whether any of them calls for a cycle.
func (l *Loop) add(saved []string) (matters bool) {
	for _, path := range saved {
		if !l.cycle.Reads().Written(path) {
			matters, l.saved = true, append(l.saved, path)
			l.force = l.force || !l.isSource(path)
		}
	}
	slices.Sort(l.saved)
	l.saved = slices.Compact(l.saved)
	return matters
}
