package service

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/secret"
)

func runHook(ctx context.Context, p *project.Project, r report.Reporter, name string, argv []string) error {
	if len(argv) == 0 {
		return nil
	}
	defer report.Busy(r, "running hooks.%s", name)()
	env, err := p.Settings.WithoutMissingEnvFiles().Env(r)
	if err != nil {
		return err
	}
	dir, err := private.Dir(p.Root)
	if err != nil {
		return err
	}
	log, err := createLog(filepath.Join(dir, name+".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := proc.Command(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = p.Root, env.List()
	cmd.Stdout, cmd.Stderr = log, log
	err = cmd.Run()
	// It may have printed what it wrote to an env file. A fault in one is for the command to report.
	_, _ = p.Settings.WithoutMissingEnvFiles().Env(r)
	output, _ := os.ReadFile(log.Name())
	r.Hide(secret.Labelled(string(output), nil)...)
	r.Report(report.Trace{Text: string(output)})
	switch {
	case err == nil, ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, new(*exec.ExitError)):
		return &report.Problem{
			What:   "hooks." + name + " failed: " + err.Error(),
			Detail: logEnd(log.Name(), r),
			Fix:    seeLog(log.Name()),
		}
	}
	return &report.Problem{
		What:   "cannot start hooks." + name,
		Detail: err.Error(),
		Fix: "A hook is a list, the program and then each argument, such as [docker, compose, up, --wait]. " +
			"No shell reads it.",
	}
}
