package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/status"
)

func newStatusCmd(a *app) *cobra.Command {
	var opts status.Options
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what the next save would destroy, and what may be stranded",
		Long: "List each object in the workspace's state, with whose it is and why it is kept, " +
			"and each object that may exist outside the state. " +
			"If there is a service, say whether it runs. It builds nothing and starts no engine.",
		Example: `  tfdev status
  tfdev status --dismiss        once you have looked for the stranded ones
  tfdev status --stop-service   after service.keep_running has left it running`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			p, err := a.project()
			if err != nil {
				return err
			}
			opts.Arguments = a.arguments()
			return status.Run(ctx, p, opts, a.ui)
		}),
	}
	a.engineFlags(command)
	stateFlag(command)
	command.Flags().BoolVar(&opts.Dismiss, "dismiss", false, "forget the objects that may be stranded")
	command.Flags().BoolVar(&opts.StopService, "stop-service", false,
		"only run the teardown hook and stop the service, if it was left running")
	command.MarkFlagsMutuallyExclusive("dismiss", "stop-service")
	return command
}
