// Package ui prints events: for a terminal, as JSON lines, or as annotations in GitHub Actions.
package ui

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/tfdev/tfdev/internal/report"
)

// Options are the streams, and how to write to them.
type Options struct {
	In       io.Reader
	Out, Err io.Writer
	JSON     bool
	Verbose  bool
	// Dir is what paths are shown relative to.
	Dir string
	// Gone, if set, is called when standard output can no longer be written, as when a pipe's reader has left.
	Gone func()
}

// A UI is a report.Reporter that prints.
type UI struct {
	Options

	mu       sync.Mutex
	secrets  secrets
	out, err palette
	// actions says that this is a run in GitHub Actions.
	actions  bool
	progress progress
	history  history
	input    input
}

// New returns a UI. Close it to take any progress line off the screen.
func New(opts Options) *UI {
	u := &UI{Options: opts, out: newPalette(opts.Out), err: newPalette(opts.Err)}
	u.actions = os.Getenv("GITHUB_ACTIONS") == "true"
	u.progress.live = isTerminal(opts.Err) && os.Getenv("TERM") != "dumb" && !opts.JSON
	return u
}

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Close ends any progress line.
func (u *UI) Close() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.stopProgress()
}

// Hide masks these values in all later output.
func (u *UI) Hide(values ...string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.secrets.add(values)
}

// Report prints an event.
func (u *UI) Report(event report.Event) {
	if trace, ok := event.(report.Trace); ok && (!u.Verbose || trace.Text == "") {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	event = u.secrets.mask(event)
	if p, ok := event.(*report.Problem); ok && p.Kind == report.Standing {
		isNew := u.history.add(p.File + p.Error())
		if !isNew {
			return
		}
	}
	if u.JSON {
		u.printJSON(event)
		return
	}
	switch event := event.(type) {
	case report.Progress:
		u.setProgress(event)
	case report.Trace:
		u.write(u.Err, u.err.dim(u.clean(event.Text)))
	case report.Notice:
		u.write(u.Err, u.err.dim(u.clean(event.Text)))
	case report.Log:
		u.printLog(event)
	case *report.Problem:
		u.printProblems(report.Problems{event}, "")
	case report.Cycle:
		u.printCycle(event)
	case report.Watching:
		u.printWatching(event)
	case report.Unchanged:
		u.printUnchanged(event)
	case report.Result:
		var lines []string
		for _, line := range event.Lines() {
			lines = append(lines, u.out.line(line.Tone, u.clean(line.Text)))
		}
		u.write(u.Out, lines...)
	}
}

func (u *UI) printLog(log report.Log) {
	head := fmt.Sprintf("%-5s │ ", log.Level)
	if log.Resource != "" {
		head += log.Resource + ": "
	}
	u.write(u.Err, indent("  ", u.err.dim(head)+u.clean(log.Text))...)
}

// Fail prints the problems in an error.
func (u *UI) Fail(err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.stopProgress()
	var problems report.Problems
	for _, problem := range report.ProblemsOf(err) {
		problems = append(problems, u.secrets.mask(problem).(*report.Problem))
	}
	if !u.JSON {
		u.printProblems(problems, "")
		return
	}
	for _, problem := range problems {
		u.printJSON(problem)
	}
}

// write prints whole lines in one piece, above the progress line.
func (u *UI) write(w io.Writer, lines ...string) {
	u.eraseProgress()
	var text []byte
	for _, line := range lines {
		text = append(append(text, line...), '\n')
	}
	if _, err := w.Write(text); err != nil && w == u.Out && u.Gone != nil {
		u.Gone()
	}
}
