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

// A Loop runs a cycle at the start and on every save.
type Loop struct {
	Cycle *cycle.Cycle
	// After, if set, runs after each good cycle. A save waits for it.
	After func(context.Context)
	// Tests makes a cycle stop after the build, leaves the workspace out, and makes test files count.
	Tests bool
	// Rerun asks for a cycle with no save.
	Rerun <-chan struct{}

	watcher *watch.Watcher
	// saved and destroyed add up over cycles that a save cut short.
	saved, destroyed []string
	// force says that the next cycle must apply, whatever the build turns out to be.
	force bool
}

type outcome struct {
	result report.Cycle
	err    error
}

// Run loops until ctx ends, and returns only once the engine has stopped.
// It fails only if the workspace is refused at the start.
func (l *Loop) Run(ctx context.Context) error {
	r := l.Cycle.Tools().Reporter
	l.watcher, l.force = watch.Start(ctx, r), true
	r.Report(report.Watching{Provider: l.Cycle.Tools().Project.String(), Engine: l.Cycle.Tools().Engine.String(), Files: l.watcher.Follow(ctx, l.rules(), time.Now())})
	var quiet time.Time
	for first := true; ; first = false {
		began := time.Now()
		done, news := l.runOnce(ctx, quiet)
		if first && errors.Is(done.err, workspace.ErrRefused) {
			r.Report(done.result)
			return report.ErrReported
		}
		l.watcher.Follow(ctx, l.rules(), began)
		again := l.finish(ctx, done)
		for !l.add(news.saved) && !again && ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-l.Rerun:
				l.force, again = true, true
			case news.saved = <-l.watcher.Changes:
				news.at = time.Now()
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if quiet = news.at.Add(quietAfterMany); len(l.saved) == 1 && !l.isSource(l.saved[0]) {
			quiet = news.at.Add(quietAfterOne)
		}
	}
}

// news is what was saved during a cycle, and when last.
type news struct {
	saved []string
	at    time.Time
}

// runOnce runs a cycle. A save ends its context, which cancels a build and nothing else.
func (l *Loop) runOnce(ctx context.Context, quiet time.Time) (outcome, news) {
	turn, supersede := context.WithCancel(ctx)
	defer supersede()
	trigger := cycle.Trigger{Saved: slices.Clone(l.saved), IfRebuilt: !l.force, Quiet: quiet, BuildOnly: l.Tests}
	done := make(chan outcome)
	go func() {
		result, err := l.Cycle.Run(turn, trigger)
		done <- outcome{result, err}
	}()
	var n news
	for {
		select {
		case o := <-done:
			return o, n
		case saved := <-l.watcher.Changes:
			n = news{append(n.saved, saved...), time.Now()}
			supersede()
		}
	}
}

// finish reports a cycle. It returns true if the cycle was cut short, and is still owed.
func (l *Loop) finish(ctx context.Context, o outcome) (again bool) {
	r := l.Cycle.Tools().Reporter
	o.result.Destroyed = append(l.destroyed, o.result.Destroyed...)
	switch {
	case errors.Is(o.err, context.Canceled):
		l.destroyed = o.result.Destroyed
		if l.force = l.force || len(l.destroyed) > 0; ctx.Err() != nil && len(l.destroyed) > 0 {
			r.Report(o.result)
		}
		return true
	case errors.Is(o.err, cycle.ErrUnchanged):
		r.Report(report.Unchanged{Changed: l.saved})
	case !l.Tests || o.err != nil:
		r.Report(o.result)
	}
	l.saved, l.destroyed, l.force = nil, nil, l.Tests || o.err != nil && !errors.Is(o.err, cycle.ErrUnchanged)
	if o.err == nil && l.After != nil && ctx.Err() == nil {
		l.After(ctx)
	}
	return false
}

// add notes saved files, and reports whether any of them calls for a cycle.
func (l *Loop) add(saved []string) (matters bool) {
	for _, path := range saved {
		if !l.Cycle.Reads().Written(path) {
			matters, l.saved = true, append(l.saved, path)
			l.force = l.force || !l.isSource(path)
		}
	}
	slices.Sort(l.saved)
	l.saved = slices.Compact(l.saved)
	return matters
}
