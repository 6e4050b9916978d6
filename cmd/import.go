package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/importer"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/toolset"
)

func newImportCmd(a *app) *cobra.Command {
	var opts importer.Options
	command := &cobra.Command{
		Use:   "import [TYPE=ID | TYPE]... --out DIR",
		Short: "Write configuration for objects that already exist",
		Long: "Read existing objects through the current build, and write a workspace for them in DIR, " +
			"with ids and names turned into references and no secret in it. " +
			"It changes no object, and succeeds only if a plan there holds imports and nothing else.\n\n" +
			"A TYPE alone, or --all, finds the objects, if the provider has list resources and the engine has query.",
		Example: `  tfdev import blog_post=42 blog_author=ada --out imported
  tfdev import --from objects.csv --out imported
  tfdev import --all --out imported --apply`,
		RunE: a.run(func(ctx context.Context, args []string) error {
			opts.Args, opts.From, opts.Out = args, project.Abs(a.dir, opts.From), project.Abs(a.dir, opts.Out)
			job, err := importer.New(opts)
			if err != nil {
				return err
			}
			return a.withTools(ctx, toCallAPI, func(tools *toolset.Tools) error { return job.Run(ctx, tools) })
		}),
	}
	a.engineFlags(command)
	logsFlag(command)
	command.Flags().StringVar(&opts.Out, "out", "", "the `DIR` to write, which must hold no configuration yet")
	command.Flags().StringVar(&opts.From, "from", "", "read a list or CSV of type, id and an optional name from `FILE`")
	command.Flags().BoolVar(&opts.All, "all", false, "find the objects of every type that can be listed")
	command.Flags().BoolVar(&opts.Apply, "apply", false, "then record the objects in DIR's state")
	cobra.CheckErr(command.MarkFlagRequired("out"))
	return command
}
