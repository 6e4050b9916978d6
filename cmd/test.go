package cmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/acctest"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/loop"
	"github.com/tfdev/tfdev/internal/toolset"
)

func newTestCmd(a *app) *cobra.Command {
	var (
		pattern string
		goArgs  []string
		since   string
		watch   bool
		shard   acctest.Shard
	)
	command := &cobra.Command{
		Use:   "test [PATTERN] [-- GO-TEST-ARGS]",
		Short: "Run the acceptance tests",
		Long: "Run the tests that match PATTERN with go test, uncached, " +
			"with TF_ACC and the engine's variables set and two hours to finish. It fails if no test runs. " +
			"Neither a save nor a first Ctrl+C cuts a running test short.\n\n" +
			"With --affected, run only the tests that the changes since a git ref can reach, and say why. " +
			"With --watch and no pattern, do that for the uncommitted changes, and then for each save.",
		Example: `  tfdev test
  tfdev test TestAccServer --engine tofu -- -parallel 4
  tfdev test --watch TestAccServer --env-file .env
  tfdev test --affected origin/main
  tfdev test --shard 2/4 --engine terraform@1.9`,
		Args: func(command *cobra.Command, args []string) error {
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				args, goArgs = args[:dash], args[dash:]
			}
			if len(args) > 1 {
				return fmt.Errorf("give one pattern, not %d; arguments for go test come after --", len(args))
			}
			if command.Flags().Changed("affected") && since == "" {
				return errors.New("--affected is empty; give it a git ref, such as origin/main")
			}
			if len(args) == 1 {
				pattern = args[0]
			}
			return nil
		},
		RunE: a.run(func(ctx context.Context, _ []string) error {
			n := toCallAPI
			n.reload = watch
			var history *acctest.History
			if hasPattern := pattern != "" || acctest.HasPattern(goArgs); watch && (!hasPattern || since != "") {
				history = &acctest.History{}
			}
			return a.withTools(ctx, n, func(tools *toolset.Tools) error {
				// Each run gets a new job, as a save may have changed the settings.
				run := func(ctx context.Context) error {
					job := acctest.Job{
						Project:  tools.Project,
						Engine:   tools.Engine,
						Env:      tools.Env,
						Reporter: a.ui,
						Pattern:  pattern,
						Shard:    shard,
						Since:    since,
						History:  history,
						Args:     goArgs,
					}
					return job.Run(ctx)
				}
				if !watch {
					return run(ctx)
				}
				looping := loop.Options{Tests: true, Rerun: a.ui.Rerun(), After: a.shown(run)}
				return loop.New(a.cycle(tools, cycle.Options{Focus: true}), looping).Run(ctx)
			})
		}),
	}
	command.Flags().BoolVar(&watch, "watch", false, "run tests after every save: those that it can reach, or PATTERN's")
	command.Flags().StringVar(&since, "affected", "", "run only the tests that the changes since this git `REF` can reach")
	focusFlag(command)
	command.Flags().Var(&shard, "shard", "run only part `I/N` of the tests, such as 2/4; each test is in one part")
	command.Flags().StringSlice("tags", nil, "build `TAGS` for the tests, beside build.tags")
	bind(command.Flags(), "tags", "test.tags")
	envFlag(command)
	return command
}
