package ui

import (
	"fmt"
	"slices"
	"time"

	"github.com/tfdev/tfdev/internal/report"
)

// In a pipe, only long work gets a line: one after longWork, then one every heartbeat.
const (
	longWork  = 3 * time.Second
	heartbeat = 15 * time.Second
)

// progress is the work under way. In a terminal it is one line that is redrawn and then erased.
type progress struct {
	live, drawn, paused bool
	// tasks may nest, or overlap as the destroy and the link do. The latest is shown.
	tasks []report.Progress
	since time.Time
	timer *time.Timer
}

func (u *UI) setProgress(event report.Progress) {
	p, task := &u.progress, report.Progress{Text: u.clean(event.Text), Work: event.Work}
	if !event.Done {
		p.tasks = append(p.tasks, task)
	} else if i := slices.Index(p.tasks, task); i >= 0 {
		p.tasks = slices.Delete(p.tasks, i, i+1)
	}
	if len(p.tasks) == 0 {
		u.stopProgress()
		return
	}
	if p.timer == nil {
		p.since, p.timer = time.Now(), time.AfterFunc(longWork, u.tick)
	}
	if p.live {
		u.drawProgress()
	}
}

func (u *UI) tick() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.progress.tasks) > 0 {
		u.drawProgress()
	}
}

func (u *UI) drawProgress() {
	p := &u.progress
	task := p.tasks[len(p.tasks)-1]
	text, elapsed := task.Text+"…", time.Since(p.since).Truncate(time.Second)
	if elapsed >= time.Second {
		text += " " + elapsed.String()
	}
	if !p.live {
		u.write(u.Err, text)
		p.timer.Reset(heartbeat)
		return
	}
	p.timer.Reset(time.Second)
	if !p.paused {
		// A line that wrapped could not be erased.
		_, _ = fmt.Fprint(u.Err, "\r\x1b[K"+u.err.dim(shorten(text, 78)))
		p.drawn = true
	}
}

func (u *UI) eraseProgress() {
	if u.progress.drawn {
		_, _ = fmt.Fprint(u.Err, "\r\x1b[K")
		u.progress.drawn = false
	}
}

func (u *UI) stopProgress() {
	u.eraseProgress()
	if p := &u.progress; p.timer != nil {
		p.timer.Stop()
		p.timer, p.tasks = nil, nil
	}
}

// Interrupted says why tfdev has not stopped yet, if it is waiting for the engine.
func (u *UI) Interrupted() {
	u.mu.Lock()
	defer u.mu.Unlock()
	if slices.ContainsFunc(u.progress.tasks, func(task report.Progress) bool { return task.Work == report.EngineWork }) {
		u.write(u.Err, u.err.dim("waiting for the engine to finish; Ctrl+C again asks it to stop early"))
	}
}
