package cmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// bind makes a flag the strongest source of a setting.
func bind(flags *pflag.FlagSet, flag, setting string) {
	cobra.CheckErr(flags.SetAnnotation(flag, project.SettingFlag, []string{setting}))
}

// complete offers a flag's values to the shell.
func complete(command *cobra.Command, flag string, values ...string) {
	offer := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, offer))
}

func (a *app) globalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVarP(&a.chdir, "chdir", "C", "", "run as if started in `DIR`")
	flags.String("workspace", "", "the `DIR` of .tf files to try the provider in (default testenv)")
	flags.String("provider", "", "the provider's `DIR`, when the current folder is outside it")
	flags.String("engine", "", "the `ENGINE`: terraform, tofu, a version such as tofu@1.8, or a path")
	flags.BoolVar(&a.json, "json", false, "print one JSON object per line")
	flags.BoolVar(&a.verbose, "verbose", false, "show the commands that tfdev runs, and all that they say")
	for _, name := range []string{"workspace", "provider", "engine"} {
		bind(flags, name, name)
	}
	for _, name := range []string{"chdir", "workspace", "provider"} {
		cobra.CheckErr(root.MarkPersistentFlagDirname(name))
	}
	complete(root, "engine", "terraform", "tofu")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return withoutValue(err) })
}

// withoutValue rewords the errors in which pflag quotes what may be a secret.
func withoutValue(err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && invalid.GetFlag().Name == "var" {
		return fmt.Errorf("invalid argument for --var: %w", invalid.Unwrap())
	}
	// It takes the engine's -var=NAME=value for a row of letters.
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if name, _, hasValue := strings.Cut(unknown.GetSpecifiedShortnames(), "="); hasValue {
			return errors.New("unknown flag: -" + name)
		}
	}
	return err
}

// envFlag adds --env-file.
func envFlag(command *cobra.Command) {
	command.Flags().StringArray("env-file", nil, "read NAME=value lines from `FILE` into the environment (repeatable)")
	bind(command.Flags(), "env-file", "env_file")
}

// engineFlags adds the flags of a command that runs the engine in a workspace.
func (a *app) engineFlags(command *cobra.Command) {
	envFlag(command)
	command.Flags().Var(varFlag{&a.vars, false}, "var", "set a workspace variable, as `NAME=value` (repeatable)")
	command.Flags().Var(varFlag{&a.vars, true}, "var-file", "read workspace variables from `FILE` (repeatable)")
}

// logsFlag adds --logs.
func logsFlag(command *cobra.Command) {
	command.Flags().String("logs", "", "show the provider's own tflog, log and fmt lines from `LEVEL` up")
	command.Flags().Lookup("logs").NoOptDefVal = string(report.Debug)
	bind(command.Flags(), "logs", "logs")
	complete(command, "logs", "trace", "debug", "info", "warn", "error")
}

// cycleFlags adds the flags that up and watch share.
func (a *app) cycleFlags(command *cobra.Command, planOnly *bool) {
	a.engineFlags(command)
	logsFlag(command)
	stateFlag(command)
	command.Flags().BoolVar(planOnly, "plan", false, "only plan; destroy and apply nothing")
}

// focusFlag adds --focus.
func focusFlag(command *cobra.Command) {
	command.Flags().Bool("focus", true, "in a large provider, build only what is in use; false always builds it all")
	bind(command.Flags(), "focus", "focus")
}

// stateFlag adds --state.
func stateFlag(command *cobra.Command) {
	command.Flags().String("state", "",
		"what a new build does with the last one's objects: `MODE` fresh destroys them first, "+
			"keep applies over them (default fresh)")
	bind(command.Flags(), "state", "state")
	complete(command, "state", string(project.Fresh), string(project.Keep))
}

// A varFlag adds to one list for --var and --var-file, since their order decides which wins.
type varFlag struct {
	vars *[]tfconf.Var
	file bool
}

func (f varFlag) Set(text string) error {
	v := tfconf.Var{File: text}
	if !f.file {
		name, value, ok := strings.Cut(text, "=")
		if !ok || !hclsyntax.ValidIdentifier(name) {
			return errors.New("write it as NAME=value")
		}
		v = tfconf.Var{Name: name, Value: value}
	}
	*f.vars = append(*f.vars, v)
	return nil
}

func (varFlag) String() string { return "" }
func (varFlag) Type() string   { return "stringArray" }
