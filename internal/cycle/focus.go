package cycle

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
)

func (c *Cycle) mayFocus() bool { return c.opts.Focus && c.tools.Project.Settings.Focus }

// focus returns the types that the run's build must serve, or nil for a whole build.
func (r *run) focus() []string {
	if !r.mayFocus() || r.session == nil {
		return nil
	}
	if types, known := r.session.Types(); known {
		return types
	}
	return nil
}

// widened returns b, or its whole build if the workspace has gained a type since, as init may bring in a module.
func (r *run) widened(ctx context.Context, b build.Build) (_ build.Build, err error) {
	if types, known := r.session.Types(); !b.Focused() || known && b.Serves(types) {
		return b, nil
	}
	err = r.phase(report.Build, func() error {
		defer report.Building(r.tools.Reporter, "%s", r.tools.Project.Name)()
		b, err = r.tools.Complete(ctx)
		return err
	})
	if err != nil {
		return b, err
	}
	return b, r.install(b)
}

// Idle does the work that a focused cycle leaves for later. It stops when ctx ends, and may be called again.
func (c *Cycle) Idle(ctx context.Context) error {
	if c.mayFocus() {
		c.tools.Prepare(ctx)
	}
	return c.Settle(ctx)
}

// Behind reports whether the plugin path lacks the last build's code, as that build was focused.
func (c *Cycle) Behind() bool { return c.behind.Load() }

// caughtUp says, under --json alone, that the whole build is now on the plugin path.
type caughtUp toolset.Installed

func (caughtUp) Type() string { return toolset.Installed{}.Type() }

// Settle makes and installs the whole build that a focused one stands for, if the Cycle is Behind.
func (c *Cycle) Settle(ctx context.Context) error {
	if !c.Behind() {
		return nil
	}
	whole, err := c.tools.Complete(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	c.behind.Store(errors.Is(err, build.ErrOvertaken))
	if err != nil {
		return err
	}
	installed, err := c.tools.Install(whole)
	if err != nil {
		return err
	}
	err = c.workspace.KeepWhole(whole)
	c.tools.Reporter.Report(caughtUp(installed))
	return err
}
