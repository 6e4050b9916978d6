package cmd

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

func newUpCmd(a *app) *cobra.Command {
	var (
		opts    cycle.Options
		example string
	)
	command := &cobra.Command{
		Use:   "up",
		Short: "Build, install and apply, once",
		Long: "Run one cycle: build, install, reset, init, apply. " +
			"If the build has changed, the objects of the last cycle are first destroyed by the build that made them.",
		Example: `  tfdev up
  tfdev up --state keep --var size=large
  tfdev up --example examples/resources/blog_post`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			if example != "" {
				if err := a.startWorkspace(example); err != nil {
					return err
				}
			}
			return a.withTools(ctx, toCallAPI, func(tools *toolset.Tools) error { return a.up(ctx, tools, opts) })
		}),
	}
	a.cycleFlags(command, &opts.PlanOnly)
	command.Flags().StringVar(&example, "example", "",
		"first start the workspace from the example at `PATH`, a folder or one .tf file")
	return command
}

func (a *app) up(ctx context.Context, tools *toolset.Tools, opts cycle.Options) error {
	result, err := a.cycle(tools, opts).Run(ctx, cycle.Trigger{})
	a.ui.Report(result)
	if err != nil {
		return report.ErrReported
	}
	return nil
}

func (a *app) startWorkspace(example string) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	path := project.Abs(a.dir, example)
	if _, err := os.Stat(path); err != nil {
		path = project.Abs(p.Root, example)
	}
	if err := workspace.Start(p, path); err != nil {
		return err
	}
	report.Notef(a.ui, "started %s from %s", p.Workspace, path)
	return nil
}
