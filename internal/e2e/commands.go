package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// A Command is one of a story's. It fails the story if it does not hold, so there is no ! form of it.
type Command func(ts *testscript.TestScript, args []string)

// forTestscript refuses a ! before the command, which would otherwise assert the opposite of what it says.
func (c Command) forTestscript(ts *testscript.TestScript, negated bool, args []string) {
	if negated {
		ts.Fatalf("this command cannot take a !")
	}
	c(ts, args)
}

// folder returns the optional argument at i as a path. It is the story's own folder if there is none.
func folder(ts *testscript.TestScript, args []string, i int) string {
	if len(args) <= i {
		return ts.MkAbs(".")
	}
	return ts.MkAbs(args[i])
}

var commands = map[string]Command{
	// fixture [DIR] copies the files provider into DIR. The story's own files stay as they are.
	"fixture": func(ts *testscript.TestScript, args []string) {
		ts.Check(Fixture(folder(ts, args, 0)))
	},
	// overlay NAME [DIR] is fixture for the package's own testdata/NAME. It comes first, to win.
	"overlay": func(ts *testscript.TestScript, args []string) {
		ts.Check(copyAround(filepath.Join("testdata", args[0]), folder(ts, args, 1)))
	},
	// replace FILE OLD NEW edits a file, and saves it by rename as editors do. \n in OLD and NEW is a line break.
	"replace": func(ts *testscript.TestScript, args []string) {
		text := strings.NewReplacer(`\n`, "\n")
		ts.Check(Replace(ts.MkAbs(args[0]), text.Replace(args[1]), text.Replace(args[2])))
	},
	// write FILE [LINE...] makes a file, and its folder.
	"write": func(ts *testscript.TestScript, args []string) {
		ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(append(args[1:], ""), "\n")), 0o644))
	},
	// objects DIR [NAME...] asserts that the files provider's folder holds just the objects of these names.
	"objects": func(ts *testscript.TestScript, args []string) {
		var names []string
		for _, name := range Objects(ts.MkAbs(args[0])) {
			names = append(names, name)
		}
		slices.Sort(names)
		if !slices.Equal(names, slices.Sorted(slices.Values(args[1:]))) {
			ts.Fatalf("%s holds %q, want %q", args[0], names, args[1:])
		}
	},
	// exits CODE PROGRAM ARGS... is exec with an exact exit code.
	"exits": func(ts *testscript.TestScript, args []string) {
		if got := strconv.Itoa(exitCode(ts.Exec(args[1], args[2:]...))); got != args[0] {
			ts.Fatalf("exit code %s, want %s", got, args[0])
		}
	},
	// nowhere DIR TEXT asserts that no file under a folder holds a text, in clear or inside a stored snapshot.
	"nowhere": func(ts *testscript.TestScript, args []string) {
		holders, err := filesHolding(ts.MkAbs(args[0]), args[1])
		ts.Check(err)
		if len(holders) > 0 {
			ts.Fatalf("%q hold %s", holders, args[1])
		}
	},
	// id VARIABLE DIR NAME sets a variable to the id of the files provider's object of that name.
	"id": func(ts *testscript.TestScript, args []string) {
		for id, name := range Objects(ts.MkAbs(args[1])) {
			if name == args[2] {
				ts.Setenv(args[0], id)
				return
			}
		}
		ts.Fatalf("%s holds no %s", args[1], args[2])
	},
	// rebuild [DIR] makes the next build of the files provider differ.
	"rebuild": func(ts *testscript.TestScript, args []string) {
		knobs := filepath.Join(folder(ts, args, 0), "internal", "provider", "knobs.go")
		ts.Check(Replace(knobs, `stamp         = "`, `stamp         = "+`))
	},
	// grow makes the files provider large enough for focused builds: item1.go to item3.go each have a files_itemN.
	"grow": func(ts *testscript.TestScript, _ []string) { ts.Check(grow(ts.MkAbs("."), 3)) },
	// waitfile FILE waits until a file exists.
	"waitfile": func(ts *testscript.TestScript, args []string) {
		ts.Check(Until(func() bool { _, err := os.Stat(ts.MkAbs(args[0])); return err == nil }))
	},
	// mode FILE OCTAL asserts a file's permissions.
	"mode": func(ts *testscript.TestScript, args []string) {
		info, err := os.Stat(ts.MkAbs(args[0]))
		ts.Check(err)
		if strconv.FormatUint(uint64(info.Mode().Perm()), 8) != args[1] {
			ts.Fatalf("%s has mode %o, want %s", args[0], info.Mode().Perm(), args[1])
		}
	},
	// idle DIR asserts that no process works in a folder. It can tell only where there is a /proc.
	"idle": func(ts *testscript.TestScript, args []string) {
		if pids := ProcessesIn(ts.MkAbs(args[0])); len(pids) > 0 {
			ts.Fatalf("processes %v still run in %s", pids, args[0])
		}
	},
	// kill-in DIR ends the processes that work in a folder, as those of a killed tfdev may still.
	"kill-in": func(ts *testscript.TestScript, args []string) { ts.Check(KillAllIn(ts.MkAbs(args[0]))) },
	// need PROGRAM skips the story without an optional program, or fails it in CI.
	"need": func(ts *testscript.TestScript, args []string) { Need(test(ts), args[0]) },
	// other-provider DIR puts hashicorp/local in a filesystem mirror, for both engines.
	"other-provider": func(ts *testscript.TestScript, args []string) {
		// conda-forge's package keeps it beside the engines' folder.
		plugins := filepath.Join(filepath.Dir(EnginePath(ts.Getenv("ENGINE"))), "..", "plugins")
		found, _ := filepath.Glob(filepath.Join(plugins, "*", "hashicorp", "local", "*", ts.Getenv("PLATFORM")))
		if len(found) == 0 {
			Missing(test(ts), "terraform-provider-local")
		}
		for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
			dir := filepath.Join(ts.MkAbs(args[0]), host, "hashicorp", "local", filepath.Base(filepath.Dir(found[0])))
			ts.Check(os.MkdirAll(dir, 0o755))
			ts.Check(os.Symlink(found[0], filepath.Join(dir, ts.Getenv("PLATFORM"))))
		}
	},
}

func test(ts *testscript.TestScript) testing.TB { return ts.Value(testKey{}).(testing.TB) }

func exitCode(err error) int {
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}
