package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A lab is a new user's home, with a fresh tfdev on PATH. It shares only Go's caches with this machine.
type lab struct {
	dir     string
	env     []string
	running []*exec.Cmd
}

func newLab() *lab {
	l := &lab{dir: must(os.MkdirTemp("", "tfdev-bench-"))}
	bin := filepath.Join(l.dir, "bin")
	check(os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")))
	// With cgo on, the rivals would be slower still.
	l.env = append(os.Environ(),
		"CGO_ENABLED=0", "CHECKPOINT_DISABLE=1", "GOBIN="+bin, "TF_CLI_CONFIG_FILE=", "GO_TELEMETRY_CHILD=2")
	var caches map[string]string
	goEnv := l.run("", "go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS")
	check(json.Unmarshal([]byte(goEnv), &caches))
	for name, value := range caches {
		l.env = append(l.env, name+"="+value)
	}
	l.run("", "go", "install", "github.com/tfdev/tfdev")
	l.env = append(l.env, "HOME="+l.dir)
	return l
}

// stop ends the programs that start began.
func (l *lab) stop() {
	for _, cmd := range l.running {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	}
	l.running = nil
}

func (l *lab) close() {
	l.stop()
	check(os.RemoveAll(l.dir))
}

// withEnv returns the lab with more variables.
func (l *lab) withEnv(env ...string) *lab {
	return &lab{dir: l.dir, env: slices.Concat(l.env, env)}
}

func (l *lab) command(dir string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, l.env
	return cmd
}

func (l *lab) run(dir string, argv ...string) string {
	out, err := l.command(dir, argv...).CombinedOutput()
	if err != nil {
		panic(fmt.Sprintf("%s: %v\n%s", argv, err, out))
	}
	return string(out)
}

// time returns how many seconds a program takes.
func (l *lab) time(dir string, argv ...string) float64 {
	start := time.Now()
	l.run(dir, argv...)
	return time.Since(start).Seconds()
}

// A background is a program that keeps running.
type background struct {
	pid   int
	lines *bufio.Reader
}

func (l *lab) start(dir string, argv ...string) background {
	cmd := l.command(dir, argv...)
	output := must(cmd.StdoutPipe())
	cmd.Stderr = cmd.Stdout
	check(cmd.Start())
	l.running = append(l.running, cmd)
	return background{cmd.Process.Pid, bufio.NewReader(output)}
}

// await returns the next line that holds some text. It panics if a cycle fails, or the program ends first.
func (b background) await(text string) string {
	// Killing a program that hangs ends its output, and so the loop below.
	timeout := time.AfterFunc(10*time.Minute, func() { _ = must(os.FindProcess(b.pid)).Kill() })
	defer timeout.Stop()
	var output strings.Builder
	for {
		line, err := b.lines.ReadString('\n')
		output.WriteString(line)
		if err != nil || strings.Contains(line, `"ok":false`) {
			panic("waiting for " + text + ":\n" + output.String())
		}
		if strings.Contains(line, text) {
			return line
		}
	}
}
