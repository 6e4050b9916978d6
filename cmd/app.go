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
	"github.com/tfdev/tfdev/internal/hook"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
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
		if refusal := new(scaffold.Error); errors.As(err, &refusal) {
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
	a.ui = ui.New(ui.Options{In: a.stdin, Out: a.stdout, Err: a.stderr, JSON: a.json, Verbose: a.verbose, Dir: a.dir})
	a.ui.Gone = a.stop
}

func (a *app) flags() *pflag.FlagSet { return a.command.Flags() }

// project reads the settings and finds the provider.
func (a *app) project() (*project.Project, error) { return project.Load(a.dir, a.flags()) }

// withTools runs work with the project's engine and builder. It fills in the options that come from the command line.
func (a *app) withTools(ctx context.Context, p *project.Project, opts cycle.Options, work func(*cycle.Cycle) error) error {
	opts.Command, opts.Reporter, opts.Verbose = a.command.Name(), a.ui, a.verbose
	for _, v := range a.vars {
		v.File = project.Abs(a.dir, v.File)
		opts.Vars = append(opts.Vars, v)
	}
	if a.ui.Interactive() {
		opts.Confirm = a.ui.Confirm
	}
	c, err := cycle.New(ctx, p, opts)
	if err == nil {
		err = work(c)
	}
	return errors.Join(err, c.Close())
}

// withBuilder is withTools for a command that talks to no API, so needs no hooks and no credentials.
func (a *app) withBuilder(ctx context.Context, work func(*cycle.Cycle) error) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	p.Settings.EnvFile = nil
	return a.withTools(ctx, p, cycle.Options{}, work)
}

// withCycle is withTools between the user's hooks, for a command that talks to the API.
func (a *app) withCycle(ctx context.Context, opts cycle.Options, work func(*cycle.Cycle) error) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	return hook.Around(ctx, p, a.ui, func() error {
		defer context.AfterFunc(ctx, func() { a.ui.Interrupted() })()
		return a.withTools(ctx, p, opts, work)
	})
}
