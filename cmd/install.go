package cmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/toolset"
)

func newInstallCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "install",
		Short: "Put the provider on the plugin path",
		Long: "Build the provider, and install it as terraform.local/local/NAME, " +
			"where a plain `terraform init` or `tofu init` finds it. Nothing is installed under the public address.",
		Example: "  tfdev install",
		Args:    cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			return a.withTools(ctx, toBuild, func(tools *toolset.Tools) error {
				b, err := tools.Build(ctx)
				if err != nil {
					return err
				}
				installed, err := tools.Install(b)
				if err != nil {
					return err
				}
				a.ui.Report(installed)
				hidden, err := tools.Hidden()
				if hidden != nil {
					a.ui.Report(hidden)
				}
				return errors.Join(err, tools.Unpin())
			})
		}),
	}
}
