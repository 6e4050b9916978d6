package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/docs"
	"github.com/tfdev/tfdev/internal/toolset"
)

func newDocsCmd(a *app) *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use:   "docs",
		Short: "Write the registry's pages",
		Long: "Write docs/ with terraform-plugin-docs, from the present build's schema, examples/ and templates/. " +
			"Pages written by hand are kept. A provider whose go:generate lines run tfplugindocs gets those run instead.",
		Example: `  tfdev docs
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
				job := docs.Job{Project: tools.Project, Engine: tools.Engine, Schema: s, Reporter: a.ui, Check: check}
				return job.Run(ctx)
			})
		}),
	}
	command.Flags().BoolVar(&check, "check", false,
		"change no page, and fail if one is stale or breaks the registries' rules")
	return command
}
