package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/migrate"
	"github.com/tfdev/tfdev/scaffold"
)

var addKinds = []string{
	string(scaffold.Resource), string(scaffold.DataSource), string(scaffold.Function),
	string(scaffold.EphemeralResource), string(scaffold.ListResource), string(scaffold.Action),
}

func newAddCmd(a *app) *cobra.Command {
	var (
		opts    scaffold.AddOptions
		openAPI string
		dryRun  bool
	)
	command := &cobra.Command{
		Use:   "add KIND NAME",
		Short: "Add a resource, data source, function or other kind",
		Long: `Write the code, test and example of a new KIND, and register it in a terraform-plugin-framework provider.
In an SDKv2 provider, it first sets up the mux that serves both.

KIND is resource, data-source, function, ephemeral-resource, list-resource or action.
A data source with no --attr gets the attributes of the resource of the same name.

An attribute is NAME:TYPE, and a nested one is PARENT.NAME:TYPE, after its parent.
TYPE is string, bool, int, number, object, or list, set or map of one, such as list(int); a bare list holds strings.
Any of these may follow, each after a colon:

  required, optional, computed   who sets it; optional unless it says, and optional:computed for either
  sensitive                      the engine hides it
  force-new                      a change replaces the object
  once                           a secret that the API returns only when it creates the object
  default=VALUE                  its value when left out; this one goes last

With --openapi, a resource comes from an API's description, with its HTTP calls, its data source and its list resource.
NAME is then one that tfdev finds there, or NEW=FOUND to rename it.`,
		Example: `  tfdev add resource server --attr name:string:required --attr tags:map --attr ip:string:computed
  tfdev add resource key --attr zone:string:force-new:default=eu --attr token:string:once
  tfdev add resource firewall --attr 'rules:list(object)' --attr rules.port:int:required
  tfdev add resource zone --openapi openapi.json
  tfdev add data-source server
  tfdev add function slug --attr text:string`,
		Args:              cobra.MatchAll(cobra.ExactArgs(2), checkKind),
		ValidArgsFunction: completeKind,
		RunE: a.run(func(ctx context.Context, args []string) error {
			opts.Kind, opts.Name = scaffold.Kind(args[0]), args[1]
			p, err := a.projectToEdit(dryRun)
			if err != nil {
				return err
			}
			// A folder that is the workspace only for being the current one may well be an example.
			if !p.Here {
				opts.Workspace = p.Workspace
			}
			result := edited{What: fmt.Sprintf("add %s %s", opts.Kind, opts.Name), DryRun: dryRun}
			if openAPI != "" {
				plan, err := generated(a.generateJob(p.Root).Add(ctx, a.location(openAPI), opts.Name))
				if err != nil {
					return err
				}
				return a.carryOut(p.Root, result, plan)
			}
			if migrate.NeedsMux(p.Root) {
				return a.addBehindMux(ctx, p, opts, result)
			}
			return a.edit(p.Root, result, func(root string) (*scaffold.Plan, error) {
				return scaffold.Add(root, opts)
			})
		}),
	}
	command.Flags().StringArrayVar(&opts.Attributes, "attr", nil,
		"an attribute, or a function's parameter, as `NAME:TYPE[:WORD]...` (repeatable)")
	command.Flags().StringVar(&openAPI, "openapi", "", "take the resource from the description in this `FILE_OR_URL`")
	command.MarkFlagsMutuallyExclusive("attr", "openapi")
	dryRunFlag(command, &dryRun)
	command.AddCommand(newAddUpgraderCmd(a))
	return command
}

func checkKind(command *cobra.Command, args []string) error {
	if command.Flags().Changed("openapi") && args[0] != string(scaffold.Resource) {
		return errors.New("--openapi adds a resource, and its data source and list resource with it")
	}
	if slices.Contains(addKinds, args[0]) {
		return nil
	}
	return fmt.Errorf("%q is not a kind: use %s", args[0], strings.Join(addKinds, ", "))
}

func completeKind(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return addKinds, cobra.ShellCompDirectiveNoFileComp
}
