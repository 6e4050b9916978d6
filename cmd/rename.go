package cmd

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/scaffold"
)

func newRenameCmd(a *app) *cobra.Command {
	var dryRun bool
	provider := &cobra.Command{
		Use:   "provider NEW",
		Short: "Rename the provider",
		Long:  "Change the provider's TypeName, address, module path and Go identifiers, and its types in configurations, tests, examples and docs. The folder and the git remote keep their names.",
		Example: `  tfdev rename provider my-cloud --dry-run
  tfdev rename provider my-cloud`,
		Args: cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, args []string) error {
			return a.rename(edited{DryRun: dryRun, What: "rename the provider to " + args[0]}, func(root string) (*scaffold.Plan, error) {
				return scaffold.RenameProvider(ctx, root, args[0])
			})
		}),
	}
	resource := &cobra.Command{
		Use:     "resource OLD NEW",
		Short:   "Rename one type",
		Long:    "Change one type's name in the code, configurations, tests, examples and docs. A data source or other kind of the same name is renamed with it. Either name may have the provider's prefix.",
		Example: "  tfdev rename resource example server",
		Args:    cobra.ExactArgs(2),
		RunE: a.run(func(ctx context.Context, args []string) error {
			return a.rename(edited{DryRun: dryRun, What: "rename " + args[0] + " to " + args[1]}, func(root string) (*scaffold.Plan, error) {
				return scaffold.RenameResource(ctx, root, args[0], args[1])
			})
		}),
	}
	dryRunFlag(provider, &dryRun)
	dryRunFlag(resource, &dryRun)

	command := &cobra.Command{
		Use:     "rename",
		Short:   "Rename the provider or one of its types, everywhere",
		Example: "  tfdev rename provider my-cloud\n  tfdev rename resource example server",
		// Left to itself, cobra would print the help and succeed.
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say what to rename: provider NEW, or resource OLD NEW")
		},
	}
	command.AddCommand(provider, resource)
	return command
}

// rename is edit, with a warning for a workspace that it cannot reach.
func (a *app) rename(result edited, makePlan func(root string) (*scaffold.Plan, error)) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	if err := a.edit(p.Root, result, makePlan); err != nil {
		return err
	}
	real, _ := filepath.EvalSymlinks(p.Workspace)
	if rel, _ := filepath.Rel(p.Root, real); real != "" && !filepath.IsLocal(rel) {
		a.ui.Report(&report.Problem{Warning: true, What: "the workspace " + real + " is outside the provider's folder, and was not changed", Fix: "Change the names there before the next cycle."})
	}
	return nil
}
