package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
		kind newKind
		up   bool
	)
	command := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a new provider",
		Long: "Write terraform-provider-NAME/: a terraform-plugin-framework provider with a resource, a data source, " +
			"a test, and a workspace to try it in. It runs with no account. Its licence is MPL-2.0 until you replace it. " +
			"Outside a git repository, it becomes one.\n\n" +
			"With --openapi, it has the resources of an API's description instead, and makes their HTTP calls. " +
			"With --client http, it has the same client and provider block, and one resource to copy.",
		Example: `  tfdev new blog --up
  tfdev new my-cloud --namespace acme
  tfdev new my-cloud --from ../our-template
  tfdev new dns --openapi openapi.json --resources zone,record
  tfdev new dns --client http`,
		Args: cobra.MatchAll(cobra.ExactArgs(1), kind.check),
		RunE: a.run(func(ctx context.Context, args []string) error {
			opts.Name = args[0]
			opts.Dir = project.Abs(a.dir, cmp.Or(opts.Dir, plugin.Prefix+opts.Name))
			if err := a.makeWhole(opts.Dir); err != nil {
				return err
			}
			plan, err := a.planNew(ctx, kind, opts)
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
			if kind.from == "" {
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
			if kind.callsAPI() {
				report.Notef(a.ui, "Its README names the variables that say where the API is, and how to sign in.")
			}
			report.Notef(a.ui, "Next: cd %s && tfdev watch", report.ShellWord(opts.Dir))
			return nil
		}),
	}
	command.Flags().StringVar(&opts.Dir, "dir", "", "write the provider in `DIR` (default terraform-provider-NAME)")
	command.Flags().StringVar(&opts.Namespace, "namespace", "", "the registry namespace, such as your GitHub `ORG`")
	command.Flags().StringVar(&opts.Module, "module", "",
		"the Go module `PATH` (default github.com/NAMESPACE/terraform-provider-NAME)")
	command.Flags().StringVar(&kind.from, "from", "",
		"start from the provider in this `DIR_OR_GIT_URL`, renamed and without its history")
	command.Flags().StringVar(&kind.openAPI, "openapi", "",
		"take the resources from the Swagger 2.0 or OpenAPI 3 description in this `FILE_OR_URL`")
	command.Flags().StringSliceVar(&kind.resources, "resources", nil,
		"with --openapi, only these `NAMES`; each may be a glob, or NEW=FOUND to rename one")
	command.Flags().StringVar(&kind.client, "client", "file",
		"the `KIND` of client: file, which needs no account, or http")
	command.MarkFlagsMutuallyExclusive("from", "openapi", "client")
	command.Flags().BoolVar(&up, "up", false, "then build, install and apply it")
	return command
}

// newKind holds the flags that say what a new provider starts from.
type newKind struct {
	from, openAPI, client string
	resources             []string
}

func (k *newKind) check(*cobra.Command, []string) error {
	if k.client != "file" && k.client != "http" {
		return fmt.Errorf("%q is not a kind of client: use file or http", k.client)
	}
	if len(k.resources) > 0 && k.openAPI == "" {
		return errors.New("--resources needs --openapi")
	}
	return nil
}

func (k *newKind) callsAPI() bool { return k.openAPI != "" || k.client == "http" }

func (a *app) planNew(ctx context.Context, kind newKind, opts scaffold.NewOptions) (sourcePlan, error) {
	if kind.from != "" {
		defer report.Busy(a.ui, "reading the template")()
		return scaffold.NewFrom(ctx, kind.from, opts)
	}
	if !kind.callsAPI() {
		return scaffold.New(opts)
	}
	names, err := gen.NamesFor(opts.Name, opts.Namespace, opts.Module)
	if err != nil {
		return nil, err
	}
	job := a.generateJob(opts.Dir)
	if kind.openAPI == "" {
		return generated(job.NewWithClient(names))
	}
	return generated(job.New(ctx, names, a.location(kind.openAPI), kind.resources))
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
