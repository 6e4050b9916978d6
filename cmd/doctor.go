package cmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/doctor"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
)

func newDoctorCmd(a *app) *cobra.Command {
	var platform, libc string
	command := &cobra.Command{
		Use:   "doctor [PATH]",
		Short: "Find out why a provider does not load",
		Long: "Check Go, the engine, the CLI configuration, the workspace's addresses, " +
			"and that the build starts and serves its schema.\n\nWith a PATH, judge that provider binary, " +
			"zip or mirror folder instead: its platform, run bit, name and layout, protocol and dynamic loader. " +
			"A provider for this machine is started.",
		Example: `  tfdev doctor
  tfdev doctor ./mirror --platform linux_amd64 --libc musl`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.run(func(ctx context.Context, args []string) error {
			if len(args) == 0 {
				if platform+libc != "" {
					return &report.Problem{
						What:  "--platform and --libc need a PATH to judge",
						Fix:   "Name a provider binary, or a mirror's folder.",
						Usage: true,
					}
				}
				settings, _ := project.LoadSettings(a.dir, a.flags()) // Loading the project gives the same error.
				return doctor.Setup(ctx, a.project, settings, toolset.Options{Reporter: a.ui})
			}
			machine, err := parseMachine(platform, libc)
			if err != nil {
				return &report.Problem{What: err.Error(), Usage: true}
			}
			return doctor.Path(ctx, project.Abs(a.dir, args[0]), machine, a.ui)
		}),
	}
	command.Flags().StringVar(&platform, "platform", "", "judge PATH for `OS_ARCH` (default this machine's)")
	command.Flags().StringVar(&libc, "libc", "",
		"judge PATH for a Linux whose C library is `LIBC`: musl, as in Alpine, or glibc")
	complete(command, "libc", string(doctor.Musl), string(doctor.Glibc))
	envFlag(command)
	return command
}

func parseMachine(platform, libc string) (m doctor.Machine, err error) {
	m = doctor.Machine{Platform: plugin.Host, Libc: doctor.Libc(strings.ToLower(libc))}
	switch m.Libc {
	case doctor.Musl, doctor.Glibc:
		m.Platform.OS = "linux"
	case "":
	default:
		return m, &report.Problem{What: "--libc takes musl or glibc, not " + libc}
	}
	if platform != "" {
		m.Platform, err = plugin.ParsePlatform(platform)
	}
	return m, err
}
