package cmd

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/migrate"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/spec"
	"github.com/tfdev/tfdev/scaffold"
)

var migrateKinds = []string{string(spec.Resource), string(spec.DataSource)}

func newMigrateCmd(a *app) *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "migrate KIND TYPE...",
		Short: "Move a resource or data source from SDKv2 to the framework",
		Long: `Write an SDKv2 resource or data source for terraform-plugin-framework, and remove the old one.

KIND is resource or data-source. A TYPE may have the provider's prefix.
The first migration also sets up the mux that serves both halves, over protocol 5.
What cannot be carried over is marked TODO(tfdev) in the code, and listed.`,
		Example: "  tfdev migrate resource server --dry-run\n  tfdev migrate data-source server image",
		Args: cobra.MatchAll(cobra.MinimumNArgs(2), func(command *cobra.Command, args []string) error {
			return cobra.OnlyValidArgs(command, args[:1])
		}),
		ValidArgs: migrateKinds,
		RunE: a.run(func(ctx context.Context, args []string) error {
			p, err := a.projectToEdit(dryRun)
			if err != nil {
				return err
			}
			plan, err := migrate.Types(ctx, p, spec.Kind(args[0]), args[1:], a.ui)
			if err != nil {
				return err
			}
			proof := migrate.Proof(ctx, plan)
			result := edited{What: "migrate " + strings.Join(args, " "), DryRun: dryRun}
			if len(args) > 2 {
				result.What = "migrate " + report.Count(len(args)-1, spec.Kind(args[0]).Label())
			}
			if err := a.applyPlan(plan, result); err != nil {
				return err
			}
			if !dryRun {
				a.ui.Report(proof)
			}
			return nil
		}),
	}
	dryRunFlag(command, &dryRun)
	return command
}

// addBehindMux is add for a provider that has only SDKv2.
func (a *app) addBehindMux(ctx context.Context, p *project.Project, opts scaffold.AddOptions, result edited) error {
	component, err := spec.Parse(spec.Kind(opts.Kind), opts.Name, opts.Attributes)
	if err != nil {
		return err
	}
	plan, err := migrate.Add(ctx, p, component, a.ui)
	if err != nil {
		return err
	}
	result.What = "set up the mux, and " + result.What
	return a.applyPlan(plan, result)
}

// applyPlan is edit for a plan that is made already, and whose doubts are work that is left to the author.
func (a *app) applyPlan(plan *edit.Plan, result edited) error {
	if result.DryRun {
		result.Diff = plan.Diff()
	} else if err := plan.Apply(); err != nil {
		return err
	}
	result.Dir, result.Files, result.verbose = plan.Root(), plan.Paths(), a.verbose
	a.ui.Report(result)

	var left unfinished
	for _, doubt := range plan.Doubts {
		file := filepath.Join(plan.Root(), doubt.Path)
		if rel, err := filepath.Rel(a.dir, file); err == nil && !a.json {
			file = rel
		}
		left.Places = append(left.Places, report.Place{File: file, Line: doubt.Line, Source: doubt.Text})
	}
	if len(left.Places) > 0 {
		a.ui.Report(left)
	}
	for _, warning := range plan.Warnings {
		a.ui.Report(&report.Problem{Warning: true, What: warning})
	}
	return nil
}

// unfinished reports what generated code leaves to its author. The list is never shortened.
type unfinished struct {
	Places []report.Place `json:"places"`
}

func (unfinished) Type() string { return "unfinished" }

func (u unfinished) Lines() []report.Line {
	lines := []report.Line{report.Warn.Linef("left for you to finish: %s", report.Count(len(u.Places), "place"))}
	for _, place := range u.Places {
		lines = append(lines, report.Plain.Linef("  %s:%d: %s", place.File, place.Line, place.Source))
	}
	return lines
}
