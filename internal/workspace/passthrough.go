package workspace

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
)

// A Command is an engine command line of the user's, with the terminal to run it on.
type Command struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// verb returns the subcommand, such as "apply" or "providers lock", and its index in Args.
func (c Command) verb() (string, int) {
	i := slices.IndexFunc(c.Args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if i < 0 || slices.ContainsFunc(c.Args, func(arg string) bool { return arg == "-help" || arg == "--help" || arg == "-h" }) {
		return "", 0
	}
	if c.Args[i] == "providers" && i+1 < len(c.Args) && (c.Args[i+1] == "lock" || c.Args[i+1] == "mirror") {
		return "providers " + c.Args[i+1], i + 1
	}
	return c.Args[i], i
}

// NeedsBuild reports whether the command may start or install the provider.
func (c Command) NeedsBuild() bool {
	verb, _ := c.verb()
	return !slices.Contains([]string{"", "version", "fmt", "login", "logout", "metadata", "force-unlock", "workspace", "output", "get"}, verb)
}

// Run runs the user's command with b as the provider, and keeps account of what it creates.
// If the engine fails, the error is an *exec.ExitError.
func (s *Session) Run(ctx context.Context, b build.Build, c Command) error {
	verb, at := c.verb()
	args := slices.Clone(c.Args)
	planFile := s.planFile(c.Args[min(at+1, len(args)):])
	if slices.Contains([]string{"plan", "apply", "destroy", "import", "refresh", "console", "test", "query"}, verb) && (verb != "apply" || planFile == "") {
		// Before the user's own, which then outrank them.
		args = slices.Insert(args, at+1, engine.Op{Vars: s.Vars}.Flags()...)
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
	case s.broken == nil && planFile == "":
		if _, err := s.Init(ctx); err != nil {
			return err
		}
	}
	if err := s.serve(ctx, s.runner, b); err != nil {
		return err
	}
	if s.State == nil || !slices.Contains([]string{"apply", "destroy", "refresh", "import", "state", "taint", "untaint"}, verb) {
		return run()
	}
	p, err := s.pendingFor(ctx, b, verb, planFile, c.Args)
	if err != nil {
		return err
	}
	outcome, err := s.transact(ctx, p, func(func(engine.Message)) *engine.Outcome { return &engine.Outcome{Err: run()} })
	if err != nil {
		return err
	}
	return outcome.Err
}

func (s *Session) planFile(args []string) string {
	if len(args) == 0 || len(args) > 1 && slices.Contains([]string{"-var-file", "-state", "-out"}, args[len(args)-2]) {
		return ""
	}
	path := project.Abs(s.Files.Dir, args[len(args)-1])
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return ""
	}
	return path
}

func (s *Session) pendingFor(ctx context.Context, b build.Build, verb, planFile string, args []string) (pending, error) {
	if verb != "apply" && verb != "import" && verb != "refresh" {
		return pending{}, nil
	}
	p, err := s.pending(b)
	p.Blind = map[string]origin{"apply": created, "import": imported}[verb]
	// The user's own arguments may have chosen another account than the snapshot's.
	p.Maker.Unsure = planFile != "" || slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(strings.TrimLeft(arg, "-"), "var") })
	if err != nil || verb != "apply" || planFile == "" {
		return p, err
	}
	plan, err := s.runner.Show(ctx, planFile)
	if err != nil {
		return p, err
	}
	for _, rc := range plan.ResourceChanges {
		if rc.Change.Importing != nil {
			p.Imports = append(p.Imports, rc.Address)
		}
	}
	return p, nil
}
