package cmd

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/e2e"
)

// The README's commands work in order, for a new user whose clone is gone once tfdev is installed.
func TestReadmeCommands(t *testing.T) {
	e2e.Tfdev(t)
	engine := e2e.AnyEngine(t, "terraform")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	work := t.TempDir()
	dir, bin := filepath.Join(work, "tfdev"), filepath.Join(work, "bin")
	path := os.Getenv("PATH") + string(os.PathListSeparator) + filepath.Dir(e2e.Engine(t, engine))
	env := append(e2e.Env(t, work, engine), "CGO_ENABLED=0", "GOBIN="+bin, "PATH="+path)
	sources := []string{"cmd", "internal", "scaffold", "testenv"}
	for _, name := range sources {
		check(os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(e2e.Root, name))))
	}
	for _, name := range []string{"main.go", "go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(e2e.Root, name))
		check(err)
		check(os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	readme, err := os.ReadFile(filepath.Join(e2e.Root, "README.md"))
	check(err)
	var transcript string
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(readme), -1) {
		for line := range strings.Lines(block[1]) {
			line, _, _ = strings.Cut(line, "#")
			argv := strings.Fields(line)
			switch {
			case argv[0] == "cd":
				dir = filepath.Join(dir, argv[1])
				continue
			case argv[1] == "test" && argv[0] == "go":
				continue // That is this run.
			case argv[0] == "tfdev":
				argv[0] = filepath.Join(bin, "tfdev")
			}
			command := exec.Command(argv[0], argv[1:]...)
			command.Dir, command.Env = dir, env
			process, err := e2e.Start(command, false)
			check(err)
			want := 0
			if argv[1] == "watch" {
				_, err := process.Await(`✓ start`)
				check(err)
				check(command.Process.Signal(os.Interrupt))
				want = exitInterrupted
			}
			output, code, err := process.Wait()
			check(err)
			transcript += output
			if code != want {
				t.Fatalf("%s: exit code %d\n%s", line, code, output)
			}
			if argv[1] == "install" {
				for _, name := range append(sources, "go.mod") {
					check(os.RemoveAll(filepath.Join(dir, name)))
				}
			}
		}
	}
	for _, want := range []string{"1 added", "0 failed"} {
		if !strings.Contains(transcript, want) {
			t.Errorf("the commands never said %q:\n%s", want, transcript)
		}
	}
}
