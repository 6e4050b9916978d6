package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
)

func newBuildCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "build",
		Short: "Compile the provider",
		Long: "Compile the provider into .tfdev/bin/, for the engine's platform. The build is for development: " +
			"it has no debug information, and the provider's own packages are not optimised.",
		Example: "  tfdev build",
		Args:    cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			return a.withTools(ctx, toBuild, func(tools *toolset.Tools) error {
				if _, err := tools.Build(ctx); err != nil {
					return err
				}
				target := build.For(tools.Project, tools.Engine.Platform)
				a.ui.Report(built{target.Name, target.Platform, target.Path()})
				return nil
			})
		}),
	}
}

type built struct {
	Name     string          `json:"name"`
	Platform plugin.Platform `json:"platform"`
	Path     string          `json:"path"`
}

func (built) Type() string { return "built" }

func (b built) Lines() []report.Line {
	return []report.Line{report.Good.Linef("built %s for %s: %s", b.Name, b.Platform, b.Path)}
}
