// Package cycle takes a provider from its source to applied objects: build, install, reset, init, apply.
package cycle

import (
	"context"
	"reflect"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Options are the parts of a command line that outlast a change of settings.
type Options struct {
	// Command is the subcommand's name, for another tfdev that has to wait.
	Command  string
	Reporter report.Reporter
	// Reload, if set, reads the project again. It makes the Cycle one that is run many times.
	Reload func() (*project.Project, error)
	// Vars come after those in the settings.
	Vars     []tfconf.Var
	PlanOnly bool
	Verbose  bool
	// Confirm asks a question about some objects. It is nil without a terminal.
	Confirm func(ctx context.Context, question string, objects []string) bool
}

// A Cycle is one provider, its engine and its workspace, ready to be run.
type Cycle struct {
	Options
	// Workspace also holds the project, the engine and the engine's environment.
	Workspace *workspace.Workspace
	// Prebuilt, if set, is used in place of a new build, and is not installed.
	Prebuilt *build.Build

	builder     *build.Builder
	target      build.Target
	applied     string
	installed   string
	installedAt time.Time
	declined    bool
}

// New finds the engine, downloading it if need be, and reads the env files. Close the Cycle after use.
func New(ctx context.Context, p *project.Project, opts Options) (*Cycle, error) {
	c := &Cycle{Options: opts, Workspace: &workspace.Workspace{Reporter: opts.Reporter, Verbose: opts.Verbose}}
	return c, c.use(ctx, p)
}

// Project is the project as last read.
func (c *Cycle) Project() *project.Project { return c.Workspace.Project }

// Close removes the Cycle's builds.
func (c *Cycle) Close() error {
	if c.builder == nil {
		return nil
	}
	return c.builder.Close()
}

// use takes on a project, and keeps the engine and the builder if they still fit it.
func (c *Cycle) use(ctx context.Context, p *project.Project) error {
	w := c.Workspace
	env, err := p.Settings.Env(c.Reporter)
	if err != nil {
		return err
	}
	if w.Engine == nil || w.Project.Settings.Engine != p.Settings.Engine || w.Engine.Suits(p.Workspace) != nil {
		found, err := engine.Find(ctx, p.Settings, p.Workspace, c.Reporter)
		if err != nil {
			return err
		}
		w.Engine = found
	}
	w.Project, w.Env, w.Vars = p, env, nil
	for _, path := range p.Settings.VarFile {
		w.Vars = append(w.Vars, tfconf.Var{File: path})
	}
	for _, assignment := range p.Settings.Var {
		name, value, _ := strings.Cut(assignment, "=")
		w.Vars = append(w.Vars, tfconf.Var{Name: name, Value: value})
	}
	w.Vars = append(w.Vars, c.Vars...)

	target := build.For(p, w.Engine.Platform)
	if c.builder != nil && reflect.DeepEqual(target, c.target) {
		return nil
	}
	builder, err := build.New(target, c.Reporter)
	if err != nil {
		return err
	}
	_ = c.Close() // A later run sweeps up what this leaves.
	builder.Repeated = c.Reload != nil
	c.builder, c.target = builder, target
	return nil
}

// Open takes a turn at the workspace, with the access that the settings give a cycle.
func (c *Cycle) Open(ctx context.Context) (*workspace.Session, error) {
	access := workspace.Own
	if c.PlanOnly {
		access = workspace.Visit
	} else if c.Project().Settings.State == project.Keep {
		access = workspace.Adopt
	}
	return c.Workspace.Open(ctx, access, c.Command)
}

// Build returns the build of the present source.
func (c *Cycle) Build(ctx context.Context, saved ...string) (build.Build, error) {
	return c.build(ctx, saved, nil)
}

func (c *Cycle) build(ctx context.Context, saved []string, compiled func()) (build.Build, error) {
	if c.Prebuilt != nil {
		return *c.Prebuilt, nil
	}
	defer report.Busy(c.Reporter, "building %s", c.Project().Name)()
	return c.builder.Build(ctx, saved, compiled)
}

// Inputs returns what the last build read.
func (c *Cycle) Inputs() build.Inputs { return c.builder.Inputs() }

// Reads returns what the last run read in the workspace.
func (c *Cycle) Reads() workspace.Reads { return c.Workspace.Reads }
