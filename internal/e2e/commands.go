package e2e

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var commands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	// fixture [DIR] copies the files provider into DIR. The story's own files stay as they are.
	"fixture": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(Fixture(ts.MkAbs(append(args, ".")[0])))
	},
	// overlay NAME [DIR] is fixture for the package's own testdata/NAME. It comes first, to win.
	"overlay": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(copyAround(filepath.Join("testdata", args[0]), ts.MkAbs(append(args, ".")[1])))
	},
	// replace FILE OLD NEW edits a file, and saves it by rename as editors do. \n in OLD and NEW is a line break.
	"replace": func(ts *testscript.TestScript, _ bool, args []string) {
		text := strings.NewReplacer(`\n`, "\n")
		ts.Check(Replace(ts.MkAbs(args[0]), text.Replace(args[1]), text.Replace(args[2])))
	},
	// write FILE [LINE...] makes a file, and its folder.
	"write": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(append(args[1:], ""), "\n")), 0o644))
	},
	// objects DIR [NAME...] asserts that the files provider's folder holds just the objects of these names.
	"objects": func(ts *testscript.TestScript, _ bool, args []string) {
		var names []string
		for _, name := range Objects(ts.MkAbs(args[0])) {
			names = append(names, name)
		}
		if slices.Sort(names); !slices.Equal(names, slices.Sorted(slices.Values(args[1:]))) {
			ts.Fatalf("%s holds %q, want %q", args[0], names, args[1:])
		}
	},
	// exits CODE PROGRAM ARGS... is exec with an exact exit code.
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		if got := strconv.Itoa(exitCode(ts.Exec(args[1], args[2:]...))); got != args[0] {
			ts.Fatalf("exit code %s, want %s", got, args[0])
		}
	},
	// waitfile FILE waits until a file exists.
	"waitfile": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(Until(func() bool { _, err := os.Stat(ts.MkAbs(args[0])); return err == nil }))
	},
	// mode FILE OCTAL asserts a file's permissions.
	"mode": func(ts *testscript.TestScript, _ bool, args []string) {
		info, err := os.Stat(ts.MkAbs(args[0]))
		if ts.Check(err); strconv.FormatUint(uint64(info.Mode().Perm()), 8) != args[1] {
			ts.Fatalf("%s has mode %o, want %s", args[0], info.Mode().Perm(), args[1])
		}
	},
	// idle DIR asserts that no process works in a folder. It can tell only where there is a /proc.
	"idle": func(ts *testscript.TestScript, _ bool, args []string) {
		if pids := ProcessesIn(ts.MkAbs(args[0])); len(pids) > 0 {
			ts.Fatalf("processes %v still run in %s", pids, args[0])
		}
	},
	// need PROGRAM skips the story without an optional program, or fails it in CI.
	"need": func(ts *testscript.TestScript, _ bool, args []string) { Need(test(ts), args[0]) },
	// other-provider DIR puts hashicorp/local in a filesystem mirror, for both engines.
	"other-provider": func(ts *testscript.TestScript, _ bool, args []string) {
		// conda-forge's package keeps it beside the engines' folder.
		found, _ := filepath.Glob(filepath.Join(filepath.Dir(Need(test(ts), "tofu")), "..", "plugins", "*", "hashicorp", "local", "*", ts.Getenv("PLATFORM")))
		if len(found) == 0 {
			Missing(test(ts), "terraform-provider-local")
		}
		for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
			dir := filepath.Join(ts.MkAbs(args[0]), host, "hashicorp", "local", filepath.Base(filepath.Dir(found[0])))
			ts.Check(errors.Join(os.MkdirAll(dir, 0o755), os.Symlink(found[0], filepath.Join(dir, ts.Getenv("PLATFORM")))))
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

var fixtureDir = filepath.Join(Root, "internal", "e2e", "testdata", "files")

// Fixture copies the files provider into dir, around the files that are there.
func Fixture(dir string) error {
	return copyAround(fixtureDir, dir)
}

func copyAround(from, dir string) error {
	source := os.DirFS(from)
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		if _, taken := os.Stat(path); err != nil || taken == nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(path, 0o755)
		}
		content, err := fs.ReadFile(source, name)
		return errors.Join(err, os.WriteFile(path, content, 0o644))
	})
}

// Replace changes every old to new in a file, which must have one, and saves it by rename.
func Replace(path, old, new string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !strings.Contains(string(content), old) {
		return errors.New(path + " does not contain " + old)
	}
	if err := os.WriteFile(path+".tmp", []byte(strings.ReplaceAll(string(content), old, new)), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}

// Objects returns the name of each of the files provider's objects in dir, by id.
func Objects(dir string) map[string]string {
	names := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		var object struct{ Name string }
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		_ = json.Unmarshal(content, &object)
		names[strings.TrimSuffix(entry.Name(), ".json")] = object.Name
	}
	return names
}

// Until waits for something to be true. Its limit only ends a test that has hung.
func Until(done func() bool) error {
	for deadline := time.Now().Add(5 * time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("gave up waiting")
		}
	}
	return nil
}
