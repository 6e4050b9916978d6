package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/pulumi/packaging"
)

func newPulumiPackageCmd(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "package",
		Short: "Build a Pulumi package that others can install",
		Long: "Write a small Go module on Pulumi's static bridge, and build in it the schema, the plugin, " +
			"and the SDKs for Python, TypeScript and Go. Its resources.go is yours, and later runs keep it.\n\n" +
			"The first build takes minutes. `tfdev release --pulumi` publishes the plugin.",
		Example: "  tfdev pulumi package",
		Args:    cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			p, err := a.projectToEdit(false)
			if err != nil {
				return err
			}
			return packaging.Run(ctx, p, a.ui)
		}),
	}
	command.Flags().String("out", "", "keep the module in `DIR` (default pulumi-provider)")
	bind(command.Flags(), "out", "pulumi.out")
	cobra.CheckErr(command.MarkFlagDirname("out"))
	return command
}
