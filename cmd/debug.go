package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/debug"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

func newDebugCmd(a *app) *cobra.Command {
	var (
		opts   cycle.Options
		listen string
	)
	command := &cobra.Command{
		Use:   "debug",
		Short: "Run a cycle with the provider under Delve",
		Long: "Build without optimisation, start the provider under Delve, " +
			"and run one cycle against it once a debugger has attached and continued. " +
			"The provider needs no -debug flag, and there is no variable to paste.",
		Example: `  tfdev debug
  tfdev debug --listen 127.0.0.1:4000 --state keep`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			return a.withTools(ctx, toCallAPI, func(tools *toolset.Tools) error {
				return debug.Run(ctx, a.cycle(tools, opts), listen, func(provider *workspace.Attached) error {
					opts.Attached = provider
					return a.up(ctx, tools, opts)
				})
			})
		}),
	}
	a.cycleFlags(command, &opts.PlanOnly)
	command.Flags().StringVar(&listen, "listen", "127.0.0.1:2345",
		"the `ADDR` at which Delve waits for VS Code, GoLand or dlv connect")
	return command
}
