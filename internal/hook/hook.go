// Package hook starts and stops the user's backing service around a command.
package hook

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// Around runs hooks.setup, work and hooks.teardown. The teardown runs whatever became of the other two, as a failed
// setup may have started something. Commands that overlap share the service: the first starts it, and the last stops it.
func Around(ctx context.Context, p *project.Project, r report.Reporter, work func() error) error {
	hooks := p.Settings.Hooks
	if len(hooks.Setup)+len(hooks.Teardown) == 0 {
		return work()
	}
	dir, err := private.Dir(p.Root)
	if err != nil {
		return err
	}
	// gate is held while a hook runs, and users, shared, by each command that needs the service.
	gate, users := flock.New(filepath.Join(dir, "hooks.lock")), flock.New(filepath.Join(dir, "service.lock"))
	defer users.Close()
	ifAlone := func(ctx context.Context, name string, argv []string, stay bool) error {
		if _, err := gate.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return err
		}
		defer gate.Close()
		err := users.Unlock()
		if alone, _ := users.TryLock(); alone {
			err = errors.Join(err, users.Unlock(), run(ctx, p, r, name, argv))
		}
		if stay {
			err = errors.Join(err, users.RLock())
		}
		return err
	}
	if err = ifAlone(ctx, "setup", hooks.Setup, true); err == nil {
		err = work()
	}
	return errors.Join(err, ifAlone(context.WithoutCancel(ctx), "teardown", hooks.Teardown, false))
}

func run(ctx context.Context, p *project.Project, r report.Reporter, name string, argv []string) error {
	if len(argv) == 0 {
		return nil
	}
	defer report.Busy(r, "running hooks.%s", name)()
	// The setup may be what writes an env file.
	settings := p.Settings
	settings.EnvFile = slices.DeleteFunc(slices.Clone(settings.EnvFile), func(path string) bool { _, err := os.Stat(path); return err != nil })
	env, err := settings.Env(r)
	if err != nil {
		return err
	}
	dir, err := private.Dir(p.Root)
	if err != nil {
		return err
	}
	// A file, not a pipe: a service that the hook leaves running keeps its output open.
	log, err := os.OpenFile(filepath.Join(dir, name+".log"), os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := proc.Command(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.Root, env.List(), log, log
	err = cmd.Run()
	output, _ := os.ReadFile(log.Name())
	r.Report(report.Trace{Text: string(output)})
	var exit *exec.ExitError
	switch {
	case err == nil, ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &exit):
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		return &report.Problem{What: "hooks." + name + " failed: " + err.Error(), Detail: strings.Join(lines[max(0, len(lines)-15):], "\n"), Fix: "All its output is in " + log.Name() + "."}
	}
	return &report.Problem{What: "cannot start hooks." + name, Detail: err.Error(), Fix: "A hook is a list, the program and then each argument, such as [docker, compose, up, --wait]. No shell reads it."}
}
