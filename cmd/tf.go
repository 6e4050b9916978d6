package cmd

import (
	"context"
	"errors"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

func newTfCmd(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "tf [flags] ARGS...",
		Short: "Run any engine command against the current build",
		Long: "Build if need be, and run the engine in the workspace with this terminal. Its exit code is tfdev's. " +
			"tfdev's own flags go before the engine's arguments.",
		Example: `  tfdev tf plan
  tfdev tf import blog_post.first 42
  tfdev --engine tofu tf state list`,
		// The engine's flags have one dash, and pflag would read them as letters.
		DisableFlagParsing: true,
	}
	a.engineFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		flags := command.Flags()
		flags.AddFlagSet(command.InheritedFlags())
		own, rest := splitArgs(flags, args)
		if err := flags.Parse(own); err != nil {
			return withoutValue(err)
		}
		if help, _ := flags.GetBool("help"); help {
			return command.Help()
		}
		if len(rest) == 0 {
			return errors.New("give the engine's arguments, such as `tfdev tf plan`")
		}
		return a.run(a.tf)(command, rest)
	}
	return command
}

func (a *app) tf(ctx context.Context, args []string) error {
	return a.withTools(ctx, toCallAPI, func(tools *toolset.Tools) error {
		command := workspace.Command{Args: args, Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr}
		err := a.cycle(tools, cycle.Options{}).Passthrough(ctx, command)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
			return exitCode(exit.ExitCode())
		}
		return err
	})
}

// splitArgs returns tfdev's leading flags, and the engine's arguments.
func splitArgs(flags *pflag.FlagSet, args []string) (own, rest []string) {
	for len(args) > 0 {
		name, value, inline := strings.Cut(args[0], "=")
		flag := flags.Lookup(strings.TrimPrefix(name, "--"))
		switch {
		case name == "--":
			return own, args[1:]
		case name == "-chdir":
			// tfdev must know where the engine works, to record what it creates.
			own, args = append(own, "--workspace="+value), args[1:]
			continue
		case name == "-C" || name == "-h":
			flag = flags.ShorthandLookup(name[1:])
		case flag == nil || !strings.HasPrefix(name, "--"):
			return own, args
		}
		n := 1
		if !inline && flag.NoOptDefVal == "" {
			n = min(2, len(args))
		}
		own, args = append(own, args[:n]...), args[n:]
	}
	return own, nil
}
