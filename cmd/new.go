package cmd

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/gen"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/store"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/scaffold"
)

func newNewCmd(a *app) *cobra.Command {
	var (
		opts scaffold.NewOptions
		from string
		up   bool
	)
	command := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a new provider",
		Long: "Write terraform-provider-NAME/: a terraform-plugin-framework provider with a resource, a data source, " +
			"a test, and a workspace to try it in. It runs with no account. Its licence is MPL-2.0 until you replace it. " +
			"Outside a git repository, it becomes one.",
		Example: `  tfdev new blog --up
  tfdev new my-cloud --namespace acme
  tfdev new my-cloud --from ../our-template`,
		Args: cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, args []string) error {
			opts.Name = args[0]
			opts.Dir = project.Abs(a.dir, cmp.Or(opts.Dir, plugin.Prefix+opts.Name))
			if err := a.makeWhole(opts.Dir); err != nil {
				return err
			}
			plan, err := a.planNew(ctx, from, opts)
			if err != nil {
				return err
			}
			if err := plan.Apply(); err != nil {
				return err
			}
			if err := store.Trust(filepath.Join(opts.Dir, "testenv")); err != nil {
				return err
			}
			result := created{Name: opts.Name, Dir: opts.Dir, Files: plan.Paths()}
			if from == "" {
				result.License = gen.Licence
			}
			result.GitInit, err = codebase.InitRepository(ctx, opts.Dir)
			a.ui.Report(result)
			if err != nil {
				a.ui.Report(&report.Problem{Warning: true, What: "git init failed: " + err.Error(), Fix: "Run it yourself."})
			}
			a.remarks(opts.Dir, plan)
			if up {
				p, err := a.projectIn(opts.Dir)
				if err != nil {
					return err
				}
				first := func(tools *toolset.Tools) error { return a.up(ctx, tools, cycle.Options{}) }
				if err := a.withToolsOf(ctx, p, toCallAPI, first); err != nil {
					return err
				}
			}
			report.Notef(a.ui, "Next: cd %s && tfdev watch", opts.Dir)
			return nil
		}),
	}
	command.Flags().StringVar(&opts.Dir, "dir", "", "write the provider in `DIR` (default terraform-provider-NAME)")
	command.Flags().StringVar(&opts.Namespace, "namespace", "", "the registry namespace, such as your GitHub `ORG`")
	command.Flags().StringVar(&opts.Module, "module", "",
		"the Go module `PATH` (default github.com/NAMESPACE/terraform-provider-NAME)")
	command.Flags().StringVar(&from, "from", "",
		"start from the provider in this `DIR_OR_GIT_URL`, renamed and without its history")
	command.Flags().BoolVar(&up, "up", false, "then build, install and apply it")
	return command
}

func (a *app) planNew(ctx context.Context, from string, opts scaffold.NewOptions) (*scaffold.Plan, error) {
	if from == "" {
		return scaffold.New(opts)
	}
	defer report.Busy(a.ui, "reading the template")()
	return scaffold.NewFrom(ctx, from, opts)
}

type created struct {
	Name  string   `json:"name"`
	Dir   string   `json:"dir"`
	Files []string `json:"files"`
	// License is the SPDX name of the licence that tfdev chose. A template keeps its own.
	License string `json:"license,omitempty"`
	GitInit bool   `json:"git_init"`
}

func (created) Type() string { return "created" }

func (c created) Lines() []report.Line {
	lines := []report.Line{report.Good.Linef("wrote %s in %s", report.Count(len(c.Files), "file"), c.Dir)}
	if c.GitInit {
		lines = append(lines, report.Plain.Linef("  It is a new git repository, with nothing committed yet."))
	}
	if c.License != "" {
		const choice = "  LICENSE is %s, as in HashiCorp's providers. Replace it before you publish if you want another."
		lines = append(lines, report.Plain.Linef(choice, c.License))
	}
	return lines
}
