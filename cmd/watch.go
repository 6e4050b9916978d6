package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/check"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/loop"
	"github.com/tfdev/tfdev/internal/toolset"
)

func newWatchCmd(a *app) *cobra.Command {
	var (
		opts   cycle.Options
		checks bool
	)
	command := &cobra.Command{
		Use:   "watch",
		Short: "Turn every save into an applied result",
		Long: "Run a cycle at the start, and after every save of the provider's source, the workspace or the settings. " +
			"A save or Ctrl+C cancels a build, but lets a running apply or destroy finish.",
		Example: `  tfdev watch
  tfdev watch --state keep --env-file .env
  tfdev watch --plan --engine tofu`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			return a.withTools(ctx, toWatch, func(tools *toolset.Tools) error {
				// The checks need a whole build after every save.
				opts.Focus = !checks
				c := a.cycle(tools, opts)
				looping := loop.Options{Rerun: a.ui.Rerun()}
				if checks {
					looping.After = a.shown(func(ctx context.Context) error { return check.Run(ctx, c, check.Options{}) })
				}
				return loop.New(c, looping).Run(ctx)
			})
		}),
	}
	a.cycleFlags(command, &opts.PlanOnly)
	command.Flags().BoolVar(&checks, "check", false,
		"run the lifecycle checks after each good cycle; they end by destroying what it made")
	focusFlag(command)
	command.MarkFlagsMutuallyExclusive("check", "plan")
	return command
}

// shown prints the failure of work that a loop must outlive.
func (a *app) shown(work func(context.Context) error) func(context.Context) {
	return func(ctx context.Context) {
		a.ui.Fail(withoutInterrupt(ctx, work(ctx)))
	}
}
