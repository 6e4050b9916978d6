package e2e

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// A Process is a program in the background, whose output a test can wait for.
type Process struct {
	Cmd *exec.Cmd

	terminal *os.File
	mu       sync.Mutex
	unread   string
	ended    bool
	err      error
}

// Start runs cmd with both its outputs captured, on a terminal if asked.
func Start(cmd *exec.Cmd, terminal bool) (p *Process, err error) {
	p = &Process{Cmd: cmd}
	var copying sync.WaitGroup
	if terminal {
		p.terminal, err = pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
		if err == nil {
			copying.Go(func() { _, _ = io.Copy(p, p.terminal) })
		}
	} else {
		cmd.Stdout, cmd.Stderr = p, p
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	go func() {
		err := cmd.Wait()
		copying.Wait()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.ended, p.err = true, err
	}()
	return p, nil
}

func (p *Process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unread += string(data)
	return len(data), nil
}

// Await waits for output that matches, and returns all that is unread up to the match's end.
func (p *Process) Await(pattern string) (output string, err error) {
	re := regexp.MustCompile("(?m)" + pattern)
	var match []int
	err = Until(func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		output, match = p.unread, re.FindStringIndex(p.unread)
		if match != nil {
			output, p.unread = p.unread[:match[1]], p.unread[match[1]:]
		}
		return match != nil || p.ended
	})
	if match == nil {
		err = errors.Join(err, fmt.Errorf("no output matches %q; it printed:\n%s", pattern, output))
	}
	return output, err
}

// Wait waits for the end, and returns the unread output and the exit code. It fails if the program hangs.
func (p *Process) Wait() (output string, code int, err error) {
	err = Until(func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		output, code = p.unread, exitCode(p.err)
		return p.ended
	})
	if err != nil {
		return output, -1, fmt.Errorf("%s did not end: %w; it printed:\n%s", p.Cmd, err, output)
	}
	return output, code, nil
}

// ProcessesIn lists the processes whose current folder is dir.
func ProcessesIn(dir string) (pids []int) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if target, _ := os.Readlink(link); target == dir {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// Kill ends these processes, if they are still there.
func Kill(pids ...int) {
	for _, pid := range pids {
		if p, err := os.FindProcess(pid); err == nil {
			_ = p.Kill()
		}
	}
}

// KillAllIn ends the processes whose current folder is dir, and waits until they are gone.
func KillAllIn(dir string) error {
	return Until(func() bool {
		left := ProcessesIn(dir)
		Kill(left...)
		return len(left) == 0
	})
}

// CyclePattern matches the JSON line that ends a cycle.
const CyclePattern = `^\{"type":"cycle".*\n`

type processesKey struct{}

var signals = map[string]os.Signal{"INT": os.Interrupt, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP, "KILL": os.Kill}

// Each of these takes a leading NAME: to tell several processes apart.
var processCommands = map[string]Command{
	// start [-tty] PROGRAM ARGS... runs a program in the background.
	"start": func(ts *testscript.TestScript, args []string) {
		name, args := named(args)
		terminal := args[0] == "-tty"
		if terminal {
			args = args[1:]
		}
		if args[0] == "tfdev" {
			args[0] = Tfdev(test(ts))
		}
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = ts.MkAbs(".")
		cmd.Env = environment(ts)
		p, err := Start(cmd, terminal)
		ts.Check(err)
		ts.Value(processesKey{}).(map[string]*Process)[name] = p
		ts.Defer(func() {
			_ = cmd.Process.Kill()
			// A killed engine leaves its provider behind.
			Kill(ProcessesIn(filepath.Join(cmd.Dir, "testenv"))...)
		})
	},
	// await REGEXP waits for output. All that is unread up to there becomes stdout.
	"await": withProcess(func(ts *testscript.TestScript, p *Process, args []string) {
		output, err := p.Await(args[0])
		ts.Check(err)
		fmt.Fprint(ts.Stdout(), output)
	}),
	// cycle ok|failed awaits the next cycle line of a tfdev run with --json, and asserts its outcome.
	"cycle": withProcess(func(ts *testscript.TestScript, p *Process, args []string) {
		output, err := p.Await(CyclePattern)
		ts.Check(err)
		fmt.Fprint(ts.Stdout(), output)
		if strings.Contains(output, `{"type":"cycle","ok":true`) != (args[0] == "ok") {
			ts.Fatalf("want cycle %s", args[0])
		}
	}),
	// type TEXT types a line at its terminal.
	"type": withProcess(func(ts *testscript.TestScript, p *Process, args []string) {
		_, err := p.terminal.WriteString(args[0] + "\n")
		ts.Check(err)
	}),
	// interrupt presses Ctrl+C at its terminal, which signals all that share it.
	"interrupt": withProcess(func(ts *testscript.TestScript, p *Process, _ []string) {
		_, err := p.terminal.WriteString("\x03")
		ts.Check(err)
	}),
	// signal INT|TERM|HUP|KILL signals it.
	"signal": withProcess(func(ts *testscript.TestScript, p *Process, args []string) {
		ts.Check(p.Cmd.Process.Signal(signals[args[0]]))
	}),
	// ended CODE waits for it to end with this exit code; -1 is by a signal. Its unread output becomes stdout.
	"ended": withProcess(func(ts *testscript.TestScript, p *Process, args []string) {
		output, code, err := p.Wait()
		ts.Check(err)
		fmt.Fprint(ts.Stdout(), output)
		if strconv.Itoa(code) != args[0] {
			ts.Fatalf("exit code %d, want %s", code, args[0])
		}
	}),
}

func named(args []string) (name string, rest []string) {
	if len(args) > 1 && strings.HasSuffix(args[0], ":") {
		return args[0], args[1:]
	}
	return "", args
}

func withProcess(do func(ts *testscript.TestScript, p *Process, args []string)) Command {
	return func(ts *testscript.TestScript, args []string) {
		name, args := named(args)
		do(ts, ts.Value(processesKey{}).(map[string]*Process)[name], args)
	}
}

// environment returns the story's variables, which testscript gives out only by name.
func environment(ts *testscript.TestScript) []string {
	path := ts.MkAbs(filepath.Join(ts.Getenv("HOME"), "environment"))
	ts.Check(ts.Exec("sh", "-c", `env -0 >"$0"`, path))
	return strings.Split(strings.TrimSuffix(ts.ReadFile(path), "\x00"), "\x00")
}
