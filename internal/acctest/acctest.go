// Package acctest runs a provider's acceptance tests on either engine.
package acctest

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/reach"
	"github.com/tfdev/tfdev/internal/report"
)

// A Job is one run of the tests.
type Job struct {
	Project  *project.Project
	Engine   *engine.Engine
	Env      project.Env
	Reporter report.Reporter
	// Pattern is for -run; empty means every test.
	Pattern string
	Shard   Shard
	// Since, if set, is a git ref: only the tests run that the changes since then can reach.
	Since string
	// History, if set, is shared by the jobs of a watch. All but the first then go by it, and not by Since.
	History *History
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
	if chosen.isSpare() {
		j.Reporter.Report(Summary{OK: true, Engine: j.Engine.String(), Shard: j.Shard.String()})
		return nil
	}
	t := newTally(j)
	if chosen.isNarrowed {
		err = j.runChosen(ctx, t, chosen)
	} else {
		err = j.goTest(ctx, t, batch{run: j.Pattern, packages: []string{allPackages}})
	}
	if err != nil {
		t.endProgress()
		return err
	}
	if j.History != nil {
		j.History.owed = t.cutOff(chosen.tests)
	}
	return t.finish(ctx)
}

// A batch is the tests of one go test.
type batch struct {
	// run is for -run; empty means every test.
	run string
	// packages count only if the user names none.
	packages []string
	// texts take the place of some files.
	texts map[string][]byte
}

// runChosen starts with the tests that a focused build will do for, as their results come soonest.
func (j Job) runChosen(ctx context.Context, t *tally, s selection) error {
	batchOf := func(tests []reach.Test, texts map[string][]byte) batch {
		return batch{run: s.pattern.narrowedTo(namesOf(tests)), packages: packagesOf(tests), texts: texts}
	}
	rest := withoutNames(s.tests, namesOf(s.focused))
	if len(s.focused) > 0 {
		j.Reporter.Report(report.Trace{Text: "focused build for " + strings.Join(namesOf(s.focused), ", ")})
		if err := j.goTest(ctx, t, batchOf(s.focused, s.texts)); err != nil {
			return err
		}
		if t.failedToCompile() {
			// The whole build has the last word on that.
			rest = append(rest, t.cutOff(s.focused)...)
			t.exit = nil
			t.compilerOutput.Reset()
		}
	}
	if len(rest) > 0 && ctx.Err() == nil {
		return j.goTest(ctx, t, batchOf(rest, nil))
	}
	return nil
}

// goTest runs a batch. How that ends is for the tally to tell.
func (j Job) goTest(ctx context.Context, t *tally, b batch) error {
	g, err := newGate(j.Project.Root, b.texts)
	if err != nil {
		return err
	}
	defer g.Close()
	patient, stop := context.WithCancel(proc.Patient(ctx))
	defer stop()
	env := j.environment().With(project.Env{gateVariable: g.Dir})
	args := j.args(g, env, b)
	j.Reporter.Report(report.Trace{Text: "go " + strings.Join(args, " ")})
	cmd := proc.Command(patient, "go", args...)
	cmd.Dir, cmd.Env = j.Project.Root, env.List()
	cmd.Stderr = &t.stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return &report.Problem{What: "cannot start go test", Detail: err.Error(), Fix: "Install Go, and put it on PATH."}
	}
	t.say("compiling the tests")
	follow(ctx, t, g, readLines(stdout), stop)
	t.exit = cmp.Or(cmd.Wait(), t.exit)
	return nil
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
