package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/docs"
)

func newDocsCmd(a *app) *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use:   "docs",
		Short: "Write the registry's pages",
		Long:  "Write docs/ with terraform-plugin-docs, from the present build's schema, examples/ and templates/. Pages written by hand are kept. A provider whose go:generate lines run tfplugindocs gets those run instead.",
		Example: `  tfdev docs
  tfdev docs --check`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			return a.withBuilder(ctx, func(c *cycle.Cycle) error {
				b, err := c.Build(ctx)
				if err != nil {
					return err
				}
				w := c.Workspace
				s, err := w.Schema(ctx, b)
				if err != nil {
					return err
				}
				return docs.Job{Project: w.Project, Engine: w.Engine, Schema: s, Reporter: a.ui, Check: check}.Run(ctx)
			})
		}),
	}
	command.Flags().BoolVar(&check, "check", false, "change no page, and fail if one is stale or breaks the registries' rules")
	return command
}
