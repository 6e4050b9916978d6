package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/upgrader"
)

func newAddUpgraderCmd(a *app) *cobra.Command {
	var (
		from   string
		dryRun bool
	)
	command := &cobra.Command{
		Use:   "state-upgrader TYPE",
		Short: "Raise a resource's schema version, and write the way up from the last",
		Long: `Run this after changing the schema of a framework resource. It raises the version, and writes the prior
schema, its model, the copying of unchanged attributes and a unit test.
What it cannot convert is marked TODO(tfdev), and fails until it is written.`,
		Example: "  tfdev add state-upgrader server\n  tfdev add state-upgrader server --from v1.4.0",
		Args:    cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, args []string) error {
			p, err := a.projectToEdit(dryRun)
			if err != nil {
				return err
			}
			return a.withToolsOf(ctx, p, toBuild, func(tools *toolset.Tools) error {
				plan, err := upgrader.Add(ctx, tools, args[0], schema.RefIn(ctx, tools.Project, a.dir, from))
				if err != nil {
					return err
				}
				return a.applyPlan(plan, edited{What: "add state-upgrader " + args[0], DryRun: dryRun})
			})
		}),
	}
	command.Flags().StringVar(&from, "from", "",
		"the tag, branch or commit `REF` that has the prior schema (default: the latest release, or else HEAD)")
	dryRunFlag(command, &dryRun)
	return command
}
