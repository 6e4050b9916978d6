// Package cycle takes a provider from its source to applied objects: build, install, reset, init, apply.
package cycle

import (
	"context"
	"sync/atomic"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Options say how a Cycle runs.
type Options struct {
	PlanOnly bool
	// Focus lets a run leave out of its build the types that the workspace does not use, unless the settings forbid it.
	// Such a build is not installed, so the caller must call Idle between runs, and Settle at the end.
	Focus bool
	// Confirm asks a question about some objects. It is nil without a terminal.
	Confirm func(ctx context.Context, question string, objects []string) bool
	// Attached, if set, is a running provider that is used in place of a new build, and is not installed.
	Attached *workspace.Attached
}

// A Cycle is one provider and its workspace, ready to be run any number of times.
type Cycle struct {
	tools     *toolset.Tools
	opts      Options
	workspace *workspace.Workspace
	// applied is the build that the last run applied, if it did.
	applied build.Build
	// behind says that the last build was focused, and that its whole one is not yet installed.
	behind atomic.Bool
	// declined says that the user has answered no to destroying on a rebuild.
	declined bool
}

// New returns the Cycle of the tools' project.
func New(tools *toolset.Tools, opts Options) *Cycle {
	return &Cycle{tools: tools, opts: opts, workspace: workspace.New(tools, opts.Attached)}
}

// Tools returns those that the Cycle runs with.
func (c *Cycle) Tools() *toolset.Tools { return c.tools }

// Reads returns what the last run read in the workspace.
func (c *Cycle) Reads() workspace.Reads { return c.workspace.Reads() }

// Open takes a turn at the workspace, with the access that the settings give a cycle.
func (c *Cycle) Open(ctx context.Context) (*workspace.Session, error) {
	switch {
	case c.opts.PlanOnly:
		return c.workspace.Open(ctx, workspace.Visit)
	case c.tools.Project.Settings.State == project.Keep:
		return c.workspace.Open(ctx, workspace.Adopt)
	}
	return c.workspace.Open(ctx, workspace.Own)
}

func (c *Cycle) build(ctx context.Context, types, saved []string, compiled func()) (build.Build, error) {
	if c.opts.Attached != nil {
		return c.opts.Attached.Build, nil
	}
	b, err := c.tools.Rebuild(ctx, types, saved, compiled)
	if b.Focused() {
		c.behind.Store(!c.tools.HasInstalled(b.Source))
	}
	return b, err
}

func (c *Cycle) install(b build.Build) error {
	if c.opts.Attached != nil || b.Focused() {
		return nil
	}
	_, err := c.tools.Install(b)
	c.behind.Store(false)
	return err
}
