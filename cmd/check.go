package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/check"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
)

func newCheckCmd(a *app) *cobra.Command {
	var opts check.Options
	command := &cobra.Command{
		Use:   "check",
		Short: "Find lifecycle bugs and breaking changes, with no test code",
		Long: "Reset the workspace, then take each of this provider's resources through apply, a second plan, import, " +
			"destroy, a Read once it is gone, and a second Delete. All that it makes, it destroys. " +
			"Imported and protected objects are left as they are.\n\n" +
			"With --against, also compare the schema with that of a git ref, " +
			"and plan with this build over what the ref's build applied. Any finding makes the exit code 1.",
		Example: `  tfdev check
  tfdev check --update bigger.tfvars
  tfdev check --against v1.4.0
  tfdev check --against origin/main --schema-only`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			opts.Update = project.Abs(a.dir, opts.Update)
			run := func(tools *toolset.Tools) error { return check.Run(ctx, a.cycle(tools, cycle.Options{}), opts) }
			switch {
			case !opts.SchemaOnly:
				return a.withTools(ctx, toCallAPI, run)
			case opts.Against == "":
				return &report.Problem{
					What:  "--schema-only needs something to compare with",
					Fix:   "Add --against REF, such as the last release's tag.",
					Usage: true,
				}
			}
			return a.withTools(ctx, toBuild, run)
		}),
	}
	a.engineFlags(command)
	logsFlag(command)
	command.Flags().StringVar(&opts.Update, "update", "",
		"also apply the variables in `FILE`, and see that the changes are written and read back")
	command.Flags().StringVar(&opts.Against, "against", "", "compare with the provider at this git `REF`")
	command.Flags().BoolVar(&opts.SchemaOnly, "schema-only", false,
		"only compare the schemas, which needs no workspace or credentials")
	command.MarkFlagsMutuallyExclusive("schema-only", "update")
	return command
}
