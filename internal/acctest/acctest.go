// Package acctest runs a provider's acceptance tests on either engine.
package acctest

import (
	"bufio"
	"context"
	"io"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A Job is one run of go test.
type Job struct {
	Project  *project.Project
	Engine   *engine.Engine
	Env      project.Env
	Reporter report.Reporter
	// Pattern is for -run; empty means every test.
	Pattern string
	Shard   Shard
	// Args go to go test after tfdev's own, so they win.
	Args []string
}

// Run runs the tests and reports each. It fails if one fails, or if none ran.
// When ctx ends, the tests that are running get to destroy their objects first, and no other starts.
func (j Job) Run(ctx context.Context) error {
	chosen, err := j.choose(ctx)
	if err != nil {
		return err
	}
	if chosen.isSpare {
		j.Reporter.Report(Summary{OK: true, Engine: j.Engine.String(), Shard: j.Shard.String()})
		return nil
	}
	g, err := newGate(j.Project.Root)
	if err != nil {
		return err
	}
	defer g.Close()
	patient, stop := context.WithCancel(proc.Patient(ctx))
	defer stop()
	env := j.environment().With(project.Env{gateVariable: g.Dir})
	args := j.args(g, env, chosen.run)
	j.Reporter.Report(report.Trace{Text: "go " + strings.Join(args, " ")})
	cmd := proc.Command(patient, "go", args...)
	cmd.Dir, cmd.Env = j.Project.Root, env.List()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return &report.Problem{What: "cannot start go test", Detail: err.Error(), Fix: "Install Go, and put it on PATH."}
	}
	t := newTally(j)
	follow(ctx, t, g, readLines(stdout), stop)
	exit := cmd.Wait()
	return t.finish(ctx, stderr.String(), exit)
}

// follow feeds the tally until go test's output ends. An interrupt shuts the gate, so that the test programs soon end
// by themselves, with any clean-up in TestMain. stop is then called to spare the wait for what is still to compile.
func follow(ctx context.Context, t *tally, g gate, lines <-chan []byte, stop func()) {
	interrupt := ctx.Done()
	isShut := false
	for {
		select {
		case line, more := <-lines:
			if !more {
				return
			}
			t.read(line)
		case <-interrupt:
			interrupt = nil // A closed channel would be ready every time.
			isShut = g.shut() == nil
			if !t.isIdle() || !g.isClear() {
				t.sayWhatIsAwaited()
			}
		}
		// The tally alone may be behind.
		if isShut && !t.stopped && t.isIdle() && g.isClear() {
			t.stopped = true
			stop()
		}
	}
}

// readLines uses no Scanner, as a test may print a line of any length.
func readLines(stream io.Reader) <-chan []byte {
	lines := make(chan []byte)
	go func() {
		defer close(lines)
		reader := bufio.NewReader(stream)
		for {
			line, err := reader.ReadBytes('\n')
			lines <- line
			if err != nil {
				return
			}
		}
	}()
	return lines
}
