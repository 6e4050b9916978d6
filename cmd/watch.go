package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/loop"
)

func newWatchCmd(a *app) *cobra.Command {
	opts := cycle.Options{Reload: a.project}
	command := &cobra.Command{
		Use:   "watch",
		Short: "Turn every save into an applied result",
		Long:  "Run a cycle at the start, and after every save of the provider's source, the workspace or the settings. A save cancels a build, but waits for an apply. So does Ctrl+C.",
		Example: `  tfdev watch
  tfdev watch --state keep --env-file .env
  tfdev watch --plan --engine tofu`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			return a.withCycle(ctx, opts, func(c *cycle.Cycle) error {
				return (&loop.Loop{Cycle: c, Rerun: a.ui.Rerun()}).Run(ctx)
			})
		}),
	}
	a.cycleFlags(command, &opts.PlanOnly)
	return command
}
