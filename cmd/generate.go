package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/generate"
	"github.com/tfdev/tfdev/internal/openapi"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/scaffold"
)

func newGenerateCmd(a *app) *cobra.Command {
	var check, dryRun, keepMine bool
	command := &cobra.Command{
		Use:   "generate",
		Short: "Write the resources of api.yaml again, and keep your edits",
		Long: "Write the code, tests, examples and docs of the resources in api.yaml again, after it or the API's " +
			"description has changed. Your own edits are merged in. If one conflicts, it is shown and nothing is written.",
		Example: `  tfdev generate
  tfdev generate --check`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			p, err := a.projectToEdit(dryRun || check)
			if err != nil {
				return err
			}
			job := a.generateJob(p.Root)
			job.KeepMine = keepMine
			plan, err := generated(job.Again(ctx))
			if err != nil {
				return err
			}
			result := edited{What: "generate", DryRun: dryRun || check}
			if err := a.carryOut(p.Root, result, plan); err != nil || !check || len(plan.Paths()) == 0 {
				return err
			}
			return &report.Problem{
				What: "the generated files are out of date",
				Fix:  "Run `tfdev generate`, and commit the result.",
			}
		}),
	}
	command.Flags().BoolVar(&check, "check", false, "write nothing, and fail if a file would change")
	command.Flags().BoolVar(&keepMine, "keep-mine", false, "settle each conflict by keeping your lines")
	dryRunFlag(command, &dryRun)
	return command
}

func (a *app) generateJob(root string) generate.Job {
	return generate.Job{Root: root, Reporter: a.ui, Verbose: a.verbose}
}

func (a *app) learner(ctx context.Context) (*generate.Learner, error) {
	p, err := a.projectToEdit(false)
	if err != nil {
		return nil, err
	}
	return a.generateJob(p.Root).Learner(ctx)
}

// location makes the path of a description absolute, and leaves a URL as it is.
func (a *app) location(given string) string {
	if openapi.IsURL(given) {
		return given
	}
	return project.Abs(a.dir, given)
}

// generatedPlan is the sourcePlan of a generate.Job.
type generatedPlan struct{ *edit.Plan }

func generated(plan *edit.Plan, err error) (sourcePlan, error) {
	if err != nil {
		return nil, err
	}
	return generatedPlan{plan}, plan.Check()
}

func (p generatedPlan) Warnings() []string     { return p.Plan.Warnings }
func (generatedPlan) Doubts() []scaffold.Doubt { return nil }
