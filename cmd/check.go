package cmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/check"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/toolset"
)

// onlyValidate is the value of a bare --examples.
const onlyValidate = "none"

func newCheckCmd(a *app) *cobra.Command {
	var opts check.Options
	var seed int
	var learn bool
	command := &cobra.Command{
		Use:   "check",
		Short: "Find lifecycle bugs and breaking changes, with no test code",
		Long: "Reset the workspace, then take each of this provider's resources through apply, a second plan, import, " +
			"refresh, destroy, a Read once it is gone, and a second Delete. All that it makes, it destroys. " +
			"Imported and protected objects are left as they are. An error makes the exit code 1, and a warning does not.\n\n" +
			"With --deep, also try other values for each argument, on copies of the workspace's objects. " +
			"With --against, also look for what a user of an earlier version would notice: " +
			"in the schema, in a plan over its state, and in how the two builds plan, create, read and import.",
		Example: `  tfdev check
  tfdev check --deep
  tfdev check --deep --type 'acme_dns_*' --baseline check-baseline.json
  tfdev check --learn
  tfdev check --examples
  tfdev check --against v1.4.0`,
		Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			opts.Deep = opts.Deep || learn
			if err := a.finishCheckOptions(&opts, seed); err != nil {
				return err
			}
			needed := toCallAPI
			if opts.SchemaOnly || opts.Examples && opts.Pick == "" {
				needed = toBuild
			} else if opts.DryRun {
				needed = needs{envFiles: true}
			}
			if learn && !opts.DryRun {
				learner, err := a.learner(ctx)
				if err != nil {
					return err
				}
				// Generating again may change the settings.
				opts.Learn, needed.reload = learner.Learn, true
			}
			return a.withTools(ctx, needed, func(tools *toolset.Tools) error {
				opts.Against = schema.RefIn(ctx, tools.Project, a.dir, opts.Against)
				return check.Run(ctx, a.cycle(tools, cycle.Options{}), opts)
			})
		}),
	}
	a.engineFlags(command)
	logsFlag(command)
	flags := command.Flags()
	flags.BoolVar(&opts.Deep, "deep", false, "change, remove and set each argument, with awkward and unknown values")
	flags.BoolVar(&learn, "learn", false, "check deeply, write what the server does into api.yaml, and generate again")
	flags.BoolVar(&opts.DryRun, "dry-run", false, "with --deep, say how many objects and steps it plans, and stop")
	flags.BoolVar(&opts.Yes, "yes", false, fmt.Sprintf("with --deep, go on past %d objects", check.MostUnasked))
	flags.IntVar(&seed, "seed", 0, "with --deep, repeat the run that printed this `NUMBER`")
	flags.StringSliceVar(&opts.Types, "type", nil, "check only the types that match this `GLOB`")
	flags.StringVar(&opts.Pick, "examples", "",
		"validate every example in place of the workspace; --examples=`GLOB` also applies and checks those that match")
	flags.Lookup("examples").NoOptDefVal = onlyValidate
	flags.StringVar(&opts.Baseline, "baseline", "", "fail only on findings that are not in `FILE`")
	flags.StringVar(&opts.WriteBaseline, "write-baseline", "", "accept today's findings, and write them to `FILE`")
	flags.StringArrayVar(&opts.Updates, "update", nil,
		"also apply the variables in `FILE`, and see that the changes are written and read back; repeat it for more steps")
	flags.StringVar(&opts.Against, "against", "", "compare with the provider at this git `REF`, or in this folder")
	flags.BoolVar(&opts.SchemaOnly, "schema-only", false,
		"only compare the schemas and see that old state loads, which needs no workspace or credentials")
	for _, pair := range [][2]string{
		{"schema-only", "update"}, {"schema-only", "deep"}, {"examples", "against"}, {"examples", "update"},
		{"baseline", "write-baseline"}, {"learn", "against"}, {"learn", "examples"}, {"learn", "schema-only"},
	} {
		command.MarkFlagsMutuallyExclusive(pair[0], pair[1])
	}
	return command
}

// finishCheckOptions makes the paths absolute, and refuses flags that lack the one that they go with.
func (a *app) finishCheckOptions(opts *check.Options, seed int) error {
	for i, file := range opts.Updates {
		opts.Updates[i] = project.Abs(a.dir, file)
	}
	opts.Baseline, opts.WriteBaseline = project.Abs(a.dir, opts.Baseline), project.Abs(a.dir, opts.WriteBaseline)
	if opts.Examples = a.flags().Changed("examples"); opts.Pick == onlyValidate {
		opts.Pick = ""
	}
	if a.flags().Changed("seed") {
		opts.Seed = &seed
	}
	if a.ui.Interactive() {
		opts.Confirm = a.ui.Confirm
	}
	wrong := &report.Problem{Usage: true}
	switch {
	case opts.SchemaOnly && opts.Against == "":
		wrong.What = "--schema-only needs something to compare with"
		wrong.Fix = "Add --against REF, such as the last release's tag."
	case !opts.Deep && (opts.DryRun || opts.Seed != nil):
		wrong.What, wrong.Fix = "--dry-run and --seed are for the deep check", "Add --deep."
	case opts.Deep && opts.Examples && opts.Pick == "":
		wrong.What, wrong.Fix = "--deep needs examples to apply", "Pick some with --examples=GLOB."
	case seed < 0:
		wrong.What, wrong.Fix = "--seed is below zero", "Give the number that an earlier run printed."
	default:
		return nil
	}
	return wrong
}
