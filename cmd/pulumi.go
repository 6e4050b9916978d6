package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/pulumi"
	"github.com/tfdev/tfdev/internal/toolset"
)

func newPulumiCmd(a *app) *cobra.Command {
	var opts pulumi.Options
	command := &cobra.Command{
		Use:   "pulumi",
		Short: "Run the provider in Pulumi",
		Long: "Make the current build a Pulumi package, through Pulumi's dynamic bridge and your own pulumi. " +
			"The first run writes pulumi/, a project with the workspace's simple resources; " +
			"later ones refresh the package, and keep your program.\n\n" +
			"Unless you have set a backend, --up and --destroy keep the stack in .tfdev/, with no account and no prompt.",
		Example: `  tfdev pulumi --up
  tfdev pulumi --language typescript
  tfdev pulumi --destroy
  tfdev pulumi package     for others to install`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			run := func(tools *toolset.Tools) error { return pulumi.Run(ctx, tools, opts) }
			if opts.Up || opts.Destroy {
				return a.withTools(ctx, toCallAPI, run)
			}
			// The env files may hold the workspace's variables.
			return a.withTools(ctx, needs{envFiles: true}, run)
		}),
	}
	a.engineFlags(command)
	command.Flags().StringVar((*string)(&opts.Language), "language", "",
		"write the program in `LANGUAGE`: yaml, python, typescript or go (default yaml)")
	command.Flags().BoolVar(&opts.Up, "up", false, "then run pulumi up")
	command.Flags().BoolVar(&opts.Destroy, "destroy", false, "run pulumi destroy")
	command.MarkFlagsMutuallyExclusive("up", "destroy")
	complete(command, "language", "yaml", "python", "typescript", "go")
	command.AddCommand(newPulumiPackageCmd(a))
	return command
}
