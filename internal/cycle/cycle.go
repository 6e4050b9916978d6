// Package cycle takes a provider from its source to applied objects: build, install, reset, init, apply.
package cycle

import (
	"context"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Options say how a Cycle runs.
type Options struct {
	PlanOnly bool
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
	// applied is the id of the build that the last run applied, if it did.
	applied string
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

func (c *Cycle) build(ctx context.Context, saved []string, compiled func()) (build.Build, error) {
	if c.opts.Attached != nil {
		return c.opts.Attached.Build, nil
	}
	return c.tools.Rebuild(ctx, saved, compiled)
}

func (c *Cycle) install(b build.Build) error {
	if c.opts.Attached != nil {
		return nil
	}
	_, err := c.tools.Install(b)
	return err
}
