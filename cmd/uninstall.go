package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/toolset"
)

func newUninstallCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Take the provider off the plugin path",
		Long: "Remove every version of terraform.local/local/NAME from the plugin path. " +
			"Objects and states stay, and `tfdev reset` can still destroy them.",
		Example: "  tfdev uninstall",
		Args:    cobra.NoArgs,
		RunE: a.run(func(context.Context, []string) error {
			p, err := a.project()
			if err != nil {
				return err
			}
			result, err := toolset.Uninstall(p.Name)
			if err == nil {
				a.ui.Report(result)
			}
			return err
		}),
	}
}
