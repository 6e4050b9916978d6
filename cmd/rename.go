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
	command := &cobra.Command{
		Use:     "rename",
		Short:   "Rename the provider or one of its types, everywhere",
		Example: "  tfdev rename provider my-cloud\n  tfdev rename resource example server",
		// Left to itself, cobra would print the help and succeed.
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say what to rename: provider NEW, or resource OLD NEW")
		},
	}
	command.AddCommand(newRenameProviderCmd(a), newRenameResourceCmd(a))
	return command
}

func newRenameProviderCmd(a *app) *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "provider NEW",
		Short: "Rename the provider",
		Long: "Change the provider's TypeName, address, module path and Go identifiers, " +
			"and its types in configurations, tests, examples and docs. The folder and the git remote keep their names.",
		Example: "  tfdev rename provider my-cloud --dry-run\n  tfdev rename provider my-cloud",
		Args:    cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, args []string) error {
			name := args[0]
			result := edited{What: "rename the provider to " + name, DryRun: dryRun}
			return a.rename(result, func(root string) (*scaffold.Plan, error) {
				return scaffold.RenameProvider(ctx, root, name)
			})
		}),
	}
	dryRunFlag(command, &dryRun)
	return command
}

func newRenameResourceCmd(a *app) *cobra.Command {
	var dryRun, keepOld bool
	command := &cobra.Command{
		Use:   "resource OLD NEW",
		Short: "Rename one type",
		Long: "Change one type's name in the code, configurations, tests, examples and docs. " +
			"A data source or other kind of the same name is renamed with it. Either name may have the provider's prefix.",
		Example: "  tfdev rename resource example server\n  tfdev rename resource server instance --keep-old",
		Args:    cobra.ExactArgs(2),
		RunE: a.run(func(ctx context.Context, args []string) error {
			oldName, newName := args[0], args[1]
			result := edited{What: "rename " + oldName + " to " + newName, DryRun: dryRun}
			return a.rename(result, func(root string) (*scaffold.Plan, error) {
				if a.generateJob(root).Generates(oldName) {
					if !keepOld {
						return nil, &report.Problem{
							What: oldName + " is generated from api.yaml",
							Fix:  "Rename it there, and run `tfdev generate`.",
						}
					}
					a.ui.Report(&report.Problem{
						Warning: true, What: "api.yaml keeps the name " + oldName,
						Fix: "Change it to " + newName + " there too, and run `tfdev generate --keep-mine`.",
					})
				}
				if keepOld {
					return scaffold.RenameResourceKeepingOld(root, oldName, newName)
				}
				return scaffold.RenameResource(ctx, root, oldName, newName)
			})
		}),
	}
	command.Flags().BoolVar(&keepOld, "keep-old", false,
		"go on serving the old name as deprecated, and let a moved block take its state")
	dryRunFlag(command, &dryRun)
	return command
}

// rename is edit, with a warning for a workspace that it cannot reach.
func (a *app) rename(result edited, makePlan planMaker) error {
	p, err := a.projectToEdit(result.DryRun)
	if err != nil {
		return err
	}
	if err := a.edit(p.Root, result, makePlan); err != nil {
		return err
	}
	workspace, _ := filepath.EvalSymlinks(p.Workspace) // Empty if there is none yet.
	fromRoot, _ := filepath.Rel(p.Root, workspace)
	if workspace != "" && !filepath.IsLocal(fromRoot) {
		a.ui.Report(&report.Problem{
			Warning: true,
			What:    "the workspace " + workspace + " is outside the provider's folder, and was not changed",
			Fix:     "Change the names there before the next cycle.",
		})
	}
	return nil
}
