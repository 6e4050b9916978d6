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
	// Args go to go test after tfdev's own, so they win.
	Args []string
}

// Run runs the tests and reports each. It fails if one fails, or if none ran.
// When ctx ends, the tests that are running get to destroy their objects first.
func (j Job) Run(ctx context.Context) error {
	patient, stop := context.WithCancel(proc.Patient(ctx))
	defer stop()
	args := j.args()
	j.Reporter.Report(report.Trace{Text: "go " + strings.Join(args, " ")})
	cmd := proc.Command(patient, "go", args...)
	cmd.Dir, cmd.Env = j.Project.Root, j.environment().List()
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
	follow(ctx, t, readLines(stdout), stop)
	exit := cmd.Wait()
	return t.finish(ctx, stderr.String(), exit)
}

// follow feeds the tally until go test's output ends. After an interrupt, it calls stop as soon as no test is running.
func follow(ctx context.Context, t *tally, lines <-chan []byte, stop func()) {
	interrupt := ctx.Done()
	for {
		select {
		case line, more := <-lines:
			if !more {
				return
			}
			t.read(line)
		case <-interrupt:
			interrupt = nil // A closed channel would be ready every time.
			t.sayWhatIsAwaited()
		}
		if ctx.Err() != nil && len(t.running) == 0 {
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
