package workspace

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Command is an engine command line of the user's, with the terminal to run it on.
type Command struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// verb returns the subcommand, such as "apply" or "state mv", and the index in Args at which it ends.
func (c Command) verb() (string, int) {
	i := slices.IndexFunc(c.Args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	asksHelp := slices.ContainsFunc(c.Args, func(arg string) bool { return oneOf(arg, "-help", "--help", "-h") })
	if i < 0 || asksHelp {
		return "", 0
	}
	if i+1 < len(c.Args) {
		both := c.Args[i] + " " + c.Args[i+1]
		if c.Args[i] == "state" || oneOf(both, "providers lock", "providers mirror") {
			return both, i + 1
		}
	}
	return c.Args[i], i
}

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }

// NeedsBuild reports whether the command may start or install the provider.
func (c Command) NeedsBuild() bool {
	verb, _ := c.verb()
	return !oneOf(verb, "", "version", "fmt", "login", "logout", "metadata", "force-unlock", "workspace", "output", "get")
}

// writingVerbs are those that may write the state.
var writingVerbs = map[string]ledger.CommandKind{
	"apply":                  ledger.UserApply,
	"import":                 ledger.UserImport,
	"state mv":               ledger.UserMove,
	"state move":             ledger.UserMove,
	"destroy":                ledger.NoNewObjects,
	"refresh":                ledger.NoNewObjects,
	"taint":                  ledger.NoNewObjects,
	"untaint":                ledger.NoNewObjects,
	"state rm":               ledger.NoNewObjects,
	"state remove":           ledger.NoNewObjects,
	"state replace-provider": ledger.NoNewObjects,
	"state push":             ledger.AnyChange,
}

// Run runs the user's command with b as the provider, and keeps the record of what it creates.
// If the engine fails, the error is an *exec.ExitError.
func (s *Session) Run(ctx context.Context, b build.Build, c Command) error {
	verb, end := c.verb()
	planFile := s.planFile(c.Args[min(end+1, len(c.Args)):])
	args, err := s.withVars(c, planFile)
	if err != nil {
		return err
	}
	run := func() error {
		cmd := s.runner.Passthrough(args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
		return cmd.Run()
	}
	switch {
	case verb == "init":
		return s.install(run)
	case !c.NeedsBuild() || strings.HasPrefix(verb, "providers "):
		s.runner.Skip(nil)
		return run()
	case s.unparsed == nil && planFile == "":
		if _, err := s.Init(ctx); err != nil {
			return err
		}
	}
	if oneOf(verb, "plan", "apply", "destroy", "refresh", "validate") {
		s.explainOverrides()
	}
	if _, writes := writingVerbs[verb]; writes && !s.stateUnread {
		return s.runAndRecord(ctx, b, c, planFile, run)
	}
	if err := s.serve(ctx, s.runner, b); err != nil {
		return err
	}
	return run()
}

// explainOverrides says, once in each workspace, why the engine is about to warn.
func (s *Session) explainOverrides() {
	marker := s.store.Path("overrides-explained")
	if _, err := os.Stat(marker); err == nil {
		return
	}
	report.Notef(s.tools.Reporter, "expect the warning \"Provider development overrides are in effect\": "+
		"that is how tfdev hands the engine your build, in a private copy of your CLI configuration")
	_ = os.WriteFile(marker, nil, 0o600) // At worst, it is said again.
}

// withVars returns the command's arguments, with tfdev's variables if it takes them.
func (s *Session) withVars(c Command, planFile string) ([]string, error) {
	verb, end := c.verb()
	var vars []tfconf.Var
	switch {
	case takesAllVars(verb, planFile):
		vars = s.config.Vars
	case takesEarlyVars(verb, s.tools.Engine.Kind):
		vars = s.config.EarlyVars()
	default:
		return c.Args, nil
	}
	if oneOf(verb, "providers", "workspace") && end+1 < len(c.Args) && !strings.HasPrefix(c.Args[end+1], "-") {
		end++ // Its subcommand.
	}
	vars, err := s.pipesCopied(vars)
	// Before the user's own, which then outrank them.
	return slices.Insert(slices.Clone(c.Args), end+1, engine.Op{Vars: vars}.Flags()...), err
}

func takesAllVars(verb, planFile string) bool {
	return oneOf(verb, "plan", "destroy", "import", "refresh", "console", "test", "query") ||
		verb == "apply" && planFile == ""
}

// takesEarlyVars reports whether a command takes -var for loading the configuration, or with OpenTofu the state.
func takesEarlyVars(verb string, kind engine.Kind) bool {
	inBoth := oneOf(verb, "init", "get", "validate", "graph", "show", "taint", "modules",
		"providers", "providers lock", "providers mirror",
		"state pull", "state push", "state mv", "state move", "state rm", "state remove", "state replace-provider")
	return inBoth || kind == engine.Tofu && oneOf(verb, "output", "workspace", "state list", "state show")
}

// planFile returns the path of the saved plan that the arguments end with, or nothing.
func (s *Session) planFile(args []string) string {
	takesPath := func(flag string) bool {
		return oneOf(strings.TrimLeft(flag, "-"), "var-file", "state", "state-out", "backup", "out")
	}
	if len(args) == 0 || len(args) > 1 && takesPath(args[len(args)-2]) {
		return ""
	}
	path := project.Abs(s.dir, args[len(args)-1])
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return ""
	}
	return path
}

func (s *Session) runAndRecord(ctx context.Context, b build.Build, c Command, planFile string, run func() error) error {
	// The command is credited with whatever changes from here on, and an init may have taken a while.
	if err := s.readState(ctx); err != nil {
		return err
	}
	if err := s.serve(ctx, s.runner, b); err != nil {
		return err
	}
	command, err := s.describeCommand(ctx, b, c, planFile)
	if err != nil {
		return err
	}
	outcome, _, err := s.transact(ctx, transaction{
		Command: command,
		run:     func(func(engine.Message)) *engine.Outcome { return &engine.Outcome{Err: run()} },
	})
	if err != nil {
		return err
	}
	return outcome.Err
}

func (s *Session) describeCommand(
	ctx context.Context, b build.Build, c Command, planFile string,
) (ledger.Command, error) {
	verb, _ := c.verb()
	if !oneOf(verb, "apply", "import", "refresh") {
		return ledger.Command{Kind: writingVerbs[verb]}, nil
	}
	command, err := s.prepareApply(writingVerbs[verb], b, nil)
	if err != nil {
		return command, err
	}
	// The user's own arguments may have chosen another account than the snapshot's.
	setsVariable := func(arg string) bool { return strings.HasPrefix(strings.TrimLeft(arg, "-"), "var") }
	command.Apply.Unsure = planFile != "" || slices.ContainsFunc(c.Args, setsVariable)
	if verb != "apply" || planFile == "" {
		return command, nil
	}
	plan, err := s.runner.Show(ctx, planFile)
	if err != nil {
		return command, err
	}
	for _, rc := range plan.ResourceChanges {
		if rc.Change.Importing != nil {
			command.Imports = append(command.Imports, rc.Address)
		}
	}
	return command, nil
}
