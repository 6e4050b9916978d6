package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/toolset"
)

func newResetCmd(a *app) *cobra.Command {
	var opts cycle.ResetOptions
	command := &cobra.Command{
		Use:   "reset",
		Short: "Destroy what tfdev created, and clear the state",
		Long: "Back up the state, destroy the objects that tfdev created in the workspace, " +
			"then remove the state and this provider's lock entry. " +
			"Imported and protected objects stay, and the state with them.",
		Example: `  tfdev reset
  tfdev reset --forget   the service is gone, so nothing can be destroyed
  tfdev reset --undo`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			n := toCallAPI
			// Forgetting calls no API, and is the way out when the service no longer starts.
			n.hooks = !opts.Forget
			return a.withTools(ctx, n, func(tools *toolset.Tools) error {
				return a.cycle(tools, cycle.Options{}).Reset(ctx, opts)
			})
		}),
	}
	a.engineFlags(command)
	logsFlag(command)
	command.Flags().BoolVar(&opts.Yes, "yes", false, "also take objects that tfdev did not create")
	command.Flags().BoolVar(&opts.Forget, "forget", false,
		"clear the state without destroying, and list what is left behind")
	command.Flags().BoolVar(&opts.Undo, "undo", false,
		"bring back the records of the last backup, but not destroyed objects")
	command.MarkFlagsMutuallyExclusive("forget", "undo")
	return command
}
