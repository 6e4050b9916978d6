package hook

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

func run(ctx context.Context, p *project.Project, r report.Reporter, name string, argv []string) error {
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
	// A file, not a pipe: a service that the hook leaves running keeps its output open.
	log, err := os.OpenFile(filepath.Join(dir, name+".log"), os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := proc.Command(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = p.Root, env.List()
	cmd.Stdout, cmd.Stderr = log, log
	err = cmd.Run()
	output, _ := os.ReadFile(log.Name())
	r.Report(report.Trace{Text: string(output)})
	switch {
	case err == nil, ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, new(*exec.ExitError)):
		const shown = 15
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		return &report.Problem{
			What:   "hooks." + name + " failed: " + err.Error(),
			Detail: strings.Join(lines[max(0, len(lines)-shown):], "\n"),
			Fix:    "All its output is in " + log.Name() + ".",
		}
	}
	return &report.Problem{
		What:   "cannot start hooks." + name,
		Detail: err.Error(),
		Fix: "A hook is a list, the program and then each argument, such as [docker, compose, up, --wait]. " +
			"No shell reads it.",
	}
}
