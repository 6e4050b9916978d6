package ui

import (
	"bufio"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
)

// input is the one reader of the terminal. A line answers the open question, or else is a shortcut.
type input struct {
	start  sync.Once
	answer chan string
	rerun  chan struct{}
	closed chan struct{}
}

// Interactive reports whether a person is there to ask.
func (u *UI) Interactive() bool {
	return isTerminal(u.In) && isTerminal(u.Err) && !u.JSON && proc.Foreground()
}

func (u *UI) listen() {
	u.input.start.Do(func() {
		u.input.rerun, u.input.closed = make(chan struct{}, 1), make(chan struct{})
		go func() {
			defer close(u.input.closed)
			for lines := bufio.NewScanner(u.In); lines.Scan(); {
				line := strings.ToLower(strings.TrimSpace(lines.Text()))
				u.mu.Lock()
				if u.input.answer != nil {
					u.input.answer <- line
					u.input.answer = nil
				} else if line == "r" && len(u.input.rerun) == 0 {
					u.input.rerun <- struct{}{}
				}
				u.mu.Unlock()
			}
		}()
	})
}

// Rerun delivers each press of r and Enter. It is nil without a terminal.
func (u *UI) Rerun() <-chan struct{} {
	if !u.Interactive() {
		return nil
	}
	u.listen()
	return u.input.rerun
}

// Confirm lists some objects and asks a question about them. Anything but yes is no.
func (u *UI) Confirm(ctx context.Context, question string, objects []string) bool {
	answer := make(chan string, 1)
	u.mu.Lock()
	u.input.answer, u.progress.paused = answer, true
	for i, object := range objects {
		if i == mostObjects {
			u.write(u.Err, "  … and "+report.Count(len(objects)-i, "more object"))
			break
		}
		u.write(u.Err, "  "+u.err.bad("-")+" "+u.clean(u.secrets.text(object)))
	}
	_, _ = fmt.Fprint(u.Err, u.clean(question)+" [y/N] ")
	u.mu.Unlock()
	u.listen()
	line := ""
	select {
	case line = <-answer:
	case <-u.input.closed:
	case <-ctx.Done():
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.input.answer != nil {
		u.write(u.Err, "")
	}
	u.input.answer, u.progress.paused = nil, false
	return line == "y" || line == "yes"
}
