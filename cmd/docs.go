package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/docs"
	"github.com/tfdev/tfdev/internal/toolset"
)

func newDocsCmd(a *app) *cobra.Command {
	var job docs.Job
	command := &cobra.Command{
		Use:   "docs",
		Short: "Write the registry's pages",
		Long: "Write docs/ with terraform-plugin-docs, from the present build's schema, examples/ and templates/. " +
			"Pages written by hand are kept. A provider whose go:generate lines run tfplugindocs gets those run instead.\n\n" +
			"The examples are validated against the build, with no credentials.",
		Example: `  tfdev docs
  tfdev docs --dry-run
  tfdev docs --check`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			return a.withTools(ctx, toBuild, func(tools *toolset.Tools) error {
				b, err := tools.Build(ctx)
				if err != nil {
					return err
				}
				s, err := tools.Schema(ctx, b)
				if err != nil {
					return err
				}
				job.Project, job.Engine, job.Env = tools.Project, tools.Engine, tools.Env
				job.Binary, job.Schema = b.Path, s
				job.Reporter, job.Verbose = a.ui, a.verbose
				return job.Run(ctx)
			})
		}),
	}
	command.Flags().BoolVar(&job.Check, "check", false,
		"change no page, and fail if one is stale or breaks the registries' rules, or an example is not valid")
	dryRunFlag(command, &job.DryRun)
	command.MarkFlagsMutuallyExclusive("check", "dry-run")
	return command
}
