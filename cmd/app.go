package cmd

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/service"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/ui"
	"github.com/tfdev/tfdev/scaffold"
)

// app is what the commands share. The project is read only by those that need one.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	stop           context.CancelFunc

	chdir         string
	json, verbose bool
	vars          []tfconf.Var

	// These are set once a command runs.
	dir     string
	command *cobra.Command
	ui      *ui.UI
}

// run makes a command's RunE: it changes folder and opens the UI first.
func (a *app) run(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if a.chdir != "" {
			if err := os.Chdir(a.chdir); err != nil {
				return &report.Problem{What: "cannot change to the folder given by -C", Detail: err.Error(), Usage: true}
			}
		}
		a.command = command
		a.openUI()
		err := work(command.Context(), args)
		if refusal, ok := errors.AsType[*scaffold.Error](err); ok {
			return &report.Problem{What: refusal.What, Fix: refusal.Fix}
		}
		return err
	}
}

func (a *app) openUI() {
	// With links resolved, it is the same path that go and the engine report.
	a.dir, _ = os.Getwd()
	if real, err := filepath.EvalSymlinks(a.dir); err == nil {
		a.dir = real
	}
	a.ui = ui.New(ui.Options{
		In:      a.stdin,
		Out:     a.stdout,
		Err:     a.stderr,
		JSON:    a.json,
		Verbose: a.verbose,
		Dir:     a.dir,
		Gone:    a.stop,
	})
}

func (a *app) flags() *pflag.FlagSet { return a.command.Flags() }

// project reads the settings and finds the provider.
func (a *app) project() (*project.Project, error) { return a.projectIn(a.dir) }

func (a *app) projectIn(dir string) (*project.Project, error) {
	p, err := project.Load(dir, a.flags())
	if err != nil {
		return nil, err
	}
	for _, warning := range p.Settings.Distrust() {
		a.ui.Report(warning)
	}
	return p, nil
}

// arguments returns the --var and --var-file flags, with absolute paths.
func (a *app) arguments() (vars []tfconf.Var) {
	for _, v := range a.vars {
		v.File = project.Abs(a.dir, v.File)
		vars = append(vars, v)
	}
	return vars
}

// needs is what a command asks for beside the builder and the engine.
type needs struct {
	envFiles bool
	// hooks runs it with the user's service up, between the setup and the teardown.
	hooks bool
	// reload makes it follow the settings as they change.
	reload bool
}

var (
	// toBuild is for a command that talks to no API.
	toBuild = needs{}
	// toCallAPI is for one that does.
	toCallAPI = needs{envFiles: true, hooks: true}
	// toWatch is for one that does so on every save.
	toWatch = needs{envFiles: true, hooks: true, reload: true}
)

// withTools runs work with the builder and the engine of the project here.
func (a *app) withTools(ctx context.Context, n needs, work func(*toolset.Tools) error) error {
	load := a.project
	if n.hooks {
		// Half of a rename must not reach the API.
		load = func() (*project.Project, error) { return a.projectToEdit(false) }
	}
	p, err := load()
	if err != nil {
		return err
	}
	return a.withToolsOf(ctx, p, n, work)
}

func (a *app) withToolsOf(ctx context.Context, p *project.Project, n needs, work func(*toolset.Tools) error) error {
	opts := toolset.Options{Command: a.command.Name(), Reporter: a.ui, Verbose: a.verbose, Arguments: a.arguments()}
	opts.AfterSetup = n.hooks
	user := service.NewUser(a.ui)
	// ready gives the command what it needs of the settings as they are now.
	ready := func(p *project.Project) error {
		if !n.envFiles {
			p.Settings.EnvFile = nil
		}
		if n.hooks {
			return user.Join(ctx, p)
		}
		return nil
	}
	if n.reload {
		// Its context is the command's, so a save does not cut a hook short.
		opts.Reload = func() (*project.Project, error) {
			p, err := a.project()
			if err != nil {
				return nil, err
			}
			return p, ready(p)
		}
	}
	use := func() error {
		if err := ready(p); err != nil {
			return err
		}
		defer context.AfterFunc(ctx, a.ui.Interrupted)()
		tools, err := toolset.New(ctx, p, opts)
		if err != nil {
			return err
		}
		return errors.Join(work(tools), tools.Close())
	}
	return errors.Join(use(), user.Leave(ctx))
}

// cycle returns one that asks its questions on the terminal, if there is one.
func (a *app) cycle(tools *toolset.Tools, opts cycle.Options) *cycle.Cycle {
	if a.ui.Interactive() {
		opts.Confirm = a.ui.Confirm
	}
	return cycle.New(tools, opts)
}
