package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/mirror"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

func newMirrorCmd(a *app) *cobra.Command {
	var (
		m         mirror.Mirror
		platforms []string
	)
	command := &cobra.Command{
		Use:   "mirror DIR",
		Short: "Write a filesystem mirror, for containers and offline hosts",
		Long: "Add static builds to an unpacked filesystem mirror, " +
			"under the local address and the public one on both registries' hosts. All else in DIR stays.",
		Example: `  tfdev mirror ./mirror
  tfdev mirror ./mirror --platform linux_amd64 --platform linux_arm64 --version 1.2.0`,
		Args: cobra.ExactArgs(1),
		RunE: a.run(func(ctx context.Context, args []string) (err error) {
			m.Platforms, err = plugin.ParsePlatforms(platforms)
			if err != nil {
				return &report.Problem{What: err.Error(), Usage: true}
			}
			if len(m.Platforms) == 0 {
				m.Platforms = []plugin.Platform{plugin.Host}
			}
			p, err := a.project()
			if err != nil {
				return err
			}
			m.Dir = project.Abs(a.dir, args[0])
			return m.Write(ctx, p, a.dir, a.ui)
		}),
	}
	command.Flags().StringSliceVar(&platforms, "platform", nil, "build for `OS_ARCH` (repeatable; default this machine's)")
	command.Flags().StringVar(&m.Version, "version", "0.0.1", "the `VERSION` to write")
	return command
}
