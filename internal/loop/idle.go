package loop

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
)

// An idler runs a Cycle's idle work, once between two cycles.
type idler struct {
	cancel func()
	// done is nil unless the work has been started.
	done chan struct{}
}

// start starts the work, unless it has been. The end of ctx does not stop it, as leave would only start it again.
func (i *idler) start(ctx context.Context, c *cycle.Cycle) {
	if i.done != nil {
		return
	}
	ctx, cancel := context.WithCancel(proc.Patient(ctx))
	done := make(chan struct{})
	i.cancel, i.done = cancel, done
	go func() {
		defer close(done)
		// What has overtaken the build is a save, which has its own cycle.
		if err := c.Idle(ctx); ctx.Err() == nil && !errors.Is(err, build.ErrOvertaken) {
			warnNotInstalled(c, err)
		}
	}()
}

// stop cuts the work short, and returns once the Cycle is free.
func (i *idler) stop() {
	if i.done != nil {
		i.cancel()
		<-i.done
		i.done = nil
	}
}

// leave sees to it that the plugin path has the last build's code.
func (l *Loop) leave(ctx context.Context) {
	if l.cycle.Behind() {
		r := l.cycle.Tools().Reporter
		report.Notef(r, "finishing the whole build, for the plugin path; Ctrl+C again skips that")
		defer report.Building(r, "%s", l.cycle.Tools().Project.Name)()
		if l.idle.done != nil {
			<-l.idle.done
		}
	}
	l.idle.stop()
	warnNotInstalled(l.cycle, l.cycle.Settle(proc.Patient(ctx)))
}

func warnNotInstalled(c *cycle.Cycle, err error) {
	if err == nil {
		return
	}
	problem := &report.Problem{
		Warning: true,
		What:    "the whole provider was not installed, so the plugin path has an older build",
		Fix:     "Run `tfdev install` to bring it up to date.",
	}
	if !errors.Is(err, context.Canceled) {
		problem.Detail = err.Error()
	}
	c.Tools().Reporter.Report(problem)
}
