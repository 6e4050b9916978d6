// Package toolset gives a command the provider's builder and the engine, with the environment to run them in.
package toolset

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/secret"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// Options are the parts of a command line that outlast a change of settings.
type Options struct {
	// Command is the subcommand's name, for another tfdev that has to wait.
	Command  string
	Reporter report.Reporter
	// Verbose says that raw output is shown, so secrets must be known before the engine speaks.
	Verbose bool
	// Arguments are the --var and --var-file flags, which outrank the settings.
	Arguments []tfconf.Var
	// AfterSetup says that the setup hook has run. Until it has, an env file that it may write need not exist.
	AfterSetup bool
	// Reload, if set, reads the project again, for a command that builds many times.
	// It may return the project beside an error, if that was read but cannot be used yet.
	Reload func() (*project.Project, error)
}

// Tools are those of one provider. Only this package sets their fields.
type Tools struct {
	Options
	Project *project.Project
	Engine  *engine.Engine
	Env     project.Env
	// Vars are all the workspace's variables that are not in its own files.
	Vars []tfconf.Var

	// refused is the project that the last Refresh read, if it could not take it on.
	refused *project.Project
	builder *build.Builder
	target  build.Target
	// schema is that of the build whose id is schemaOf.
	schema    *schema.Schema
	schemaOf  string
	installed installation
}

// New finds the engine, downloading it if need be, and reads the env files. Close the Tools after use.
func New(ctx context.Context, p *project.Project, opts Options) (*Tools, error) {
	endOrphans(p, opts.Reporter)
	private.SweepTemp()
	t := &Tools{Options: opts}
	if err := t.use(ctx, p); err != nil {
		return nil, err
	}
	return t, nil
}

// Close removes the builds.
func (t *Tools) Close() error {
	// The engine of a killed run may have ended since New.
	endOrphans(t.Project, t.Reporter)
	return t.builder.Close()
}

// Refresh takes in any change to the settings, if the Tools have a way to read them again.
func (t *Tools) Refresh(ctx context.Context) error {
	if t.Reload == nil {
		return nil
	}
	p, err := t.Reload()
	t.refused = p
	if err != nil {
		return err
	}
	// A folder whose last .tf file is gone for a moment must not hand the cycle to another workspace.
	if t.Project.Here {
		p.Workspace, p.Here = t.Project.Workspace, true
	}
	if err := t.use(ctx, p); err != nil {
		return err
	}
	t.refused = nil
	return nil
}

// SettingsInputs lists the settings files and the files that they name. It has those of
// settings that Refresh failed on too, as the save that mends them may be of one of those.
func (t *Tools) SettingsInputs() (files []string) {
	for _, p := range []*project.Project{t.Project, t.refused} {
		if p != nil {
			files = slices.Concat(files, p.SettingsFiles, p.Settings.EnvFile)
		}
	}
	return files
}

// use takes on a project, and keeps the engine and the builder if they still fit it.
func (t *Tools) use(ctx context.Context, p *project.Project) error {
	settings := p.Settings
	if !t.AfterSetup && len(settings.Hooks.Setup) > 0 {
		settings = settings.WithoutMissingEnvFiles()
	}
	env, err := settings.Env(t.Reporter)
	if err != nil {
		return err
	}
	engineFits := t.Engine != nil && t.Project.Settings.Engine == p.Settings.Engine &&
		t.Engine.Suits(p.Workspace) == nil
	if !engineFits {
		found, err := engine.Find(ctx, p.Settings, p.Workspace, t.Reporter)
		if err != nil {
			return err
		}
		t.Engine = found
	}
	t.Project, t.Env, t.Vars = p, env, Vars(p.Settings, t.Arguments)

	target := build.For(p, t.Engine.Platform)
	if t.builder != nil && reflect.DeepEqual(target, t.target) {
		return nil
	}
	builder, err := build.New(target, t.Reload != nil, t.Reporter)
	if err != nil {
		return err
	}
	if t.builder != nil {
		_ = t.builder.Close() // A later run sweeps up what this leaves.
	}
	t.builder, t.target = builder, target
	return nil
}

// Vars lists the variables in the settings, and then the arguments.
func Vars(settings project.Settings, arguments []tfconf.Var) (vars []tfconf.Var) {
	for _, path := range settings.VarFile {
		vars = append(vars, tfconf.Var{File: path})
	}
	for _, assignment := range settings.Var {
		name, value, _ := strings.Cut(assignment, "=")
		vars = append(vars, tfconf.Var{Name: name, Value: value})
	}
	return append(vars, arguments...)
}

// ForNewWorkspace returns the Tools for another folder, where the first one's arguments and
// choice of state mean nothing. They share the builder, so only the first are to be closed.
func (t *Tools) ForNewWorkspace(dir string, vars ...tfconf.Var) *Tools {
	other, p := *t, *t.Project
	p.Workspace = dir
	other.Project, other.Vars, other.Env = &p, vars, t.Env.Without("TF_CLI_ARGS", "TF_WORKSPACE", "TF_DATA_DIR")
	return &other
}

// Build returns the build of the present source.
func (t *Tools) Build(ctx context.Context) (build.Build, error) { return t.Rebuild(ctx, nil, nil, nil) }

// Rebuild is Build after a save. Its arguments are those of build.Builder.BuildFor: with no types, the build is whole.
func (t *Tools) Rebuild(ctx context.Context, types, saved []string, compiled func()) (build.Build, error) {
	defer report.Building(t.Reporter, "%s", t.Project.Name)()
	return t.builder.BuildFor(ctx, types, saved, compiled)
}

// Verify fails if the present source does not compile. It may make no build.
func (t *Tools) Verify(ctx context.Context, saved []string) error {
	defer report.Building(t.Reporter, "%s", t.Project.Name)()
	return t.builder.Verify(ctx, saved)
}

// Prepare gets ready for the next focused build.
func (t *Tools) Prepare(ctx context.Context) { t.builder.Prepare(ctx) }

// Complete returns the whole build of the last build's source.
func (t *Tools) Complete(ctx context.Context) (build.Build, error) { return t.builder.Complete(ctx) }

// Inputs returns what the last build read.
func (t *Tools) Inputs() build.Inputs { return t.builder.Inputs() }

// Schema returns b's schema, which takes one engine command per build.
func (t *Tools) Schema(ctx context.Context, b build.Build) (*schema.Schema, error) {
	if t.schemaOf == b.ID {
		return t.schema, nil
	}
	loaded, err := schema.Load(ctx, t.Engine, t.Project.Name, b.Path, t.Env, report.Discard)
	if err != nil {
		return nil, diagnose.Explainer{Project: t.Project}.Error(err)
	}
	t.schema, t.schemaOf = loaded, b.ID
	return loaded, nil
}

// Secrets finds them as far as the last schema that was loaded tells.
func (t *Tools) Secrets() secret.Finder { return secret.Finder{Schema: t.schema} }

// ConfigOptions says how the engine would read the workspace.
func (t *Tools) ConfigOptions() tfconf.Options {
	tofu := t.Engine.Kind == engine.Tofu
	return tfconf.Options{Tofu: tofu, Env: t.Env, Piped: t.Project.Settings.PipedNames(), Vars: t.Vars}
}

// ReadConfig reads the workspace without taking a turn at it, and hides its secrets. It is empty if there is none.
func (t *Tools) ReadConfig() (*tfconf.Config, error) {
	config, err := tfconf.Load(t.Project.Workspace, t.ConfigOptions())
	t.Reporter.Hide(t.Secrets().InConfig(config, nil).Values...)
	return config, err
}
