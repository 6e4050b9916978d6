// Package cmd is tfdev's command line. Each command reads its flags, makes one call, and reports the result.
package cmd

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/self"
)

// The exit codes.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// An exitCode ends tfdev with another program's code, and no message.
type exitCode int

func (exitCode) Error() string { return "exit" }

func (exitCode) Unwrap() error { return report.ErrReported }

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "tfdev",
		Short: "Write, try and release Terraform and OpenTofu providers",
		Example: `  tfdev new blog --up   start a provider, and apply it
  tfdev watch           turn every save into an applied result
  tfdev release         build, sign, prove and publish`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.globalFlags(root)
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Start",
		newNewCmd(a),
		newAddCmd(a),
		newGenerateCmd(a),
		newRenameCmd(a),
		newMigrateCmd(a),
	)
	group("Develop",
		newUpCmd(a),
		newWatchCmd(a),
		newStatusCmd(a),
		newResetCmd(a),
		newTfCmd(a),
		newDebugCmd(a),
		newBuildCmd(a),
		newInstallCmd(a),
		newUninstallCmd(a),
	)
	group("Verify",
		newCheckCmd(a),
		newTestCmd(a),
		newDocsCmd(a),
		newDoctorCmd(a),
	)
	group("Ship",
		newReleaseCmd(a),
		newMirrorCmd(a),
		newImportCmd(a),
		newPulumiCmd(a),
	)
	root.AddCommand(newVersionCmd(a))
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  tfdev completion zsh > \"${fpath[1]}/_tfdev\""
	}
	return root
}

// Execute runs a command line, and returns the exit code. An empty version is read from the build.
func Execute(ctx context.Context, version string, args []string) int {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	self.Stamp(version)
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, stop: stop}
	root := newRoot(a)
	root.Version = self.Version()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && a.ui == nil {
		// cobra turned it down before the command ran.
		a.json = a.json || slices.Contains(args, "--json")
		a.openUI()
		if !errors.As(err, new(*report.Problem)) {
			err = &report.Problem{What: err.Error(), Fix: "See `" + command.CommandPath() + " --help`.", Usage: true}
		}
	}
	if a.ui == nil {
		return exitDone
	}
	defer a.ui.Close()
	problems := withoutInterrupt(ctx, err)
	a.ui.Fail(problems)
	var code exitCode
	switch {
	case errors.As(err, &code):
		return int(code)
	case ctx.Err() != nil:
		return exitInterrupted
	case err == nil:
		return exitDone
	case slices.ContainsFunc(problems, func(p *report.Problem) bool { return p.Usage }):
		return exitUsage
	}
	return exitFailed
}

// withoutInterrupt returns an error's problems, less the one that only repeats the user's Ctrl+C.
func withoutInterrupt(ctx context.Context, err error) report.Problems {
	return slices.DeleteFunc(report.ProblemsOf(err), func(p *report.Problem) bool {
		return ctx.Err() != nil && p.Kind == report.Interrupted
	})
}
