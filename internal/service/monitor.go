package service

import (
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
)

// lookEvery is how often a service is looked at. One that another command started cannot be waited for.
const lookEvery = 200 * time.Millisecond

// A monitor tells the user as soon as the service dies.
type monitor struct {
	process proc.ID
	// ready turns the telling on. Before then, whoever waits for the service does it.
	ready atomic.Bool
	// quit asks for a last look. done is closed after that, or once the process has ended.
	quit, done chan struct{}
	// These may be read after done. exit is empty for a process that another command started.
	told bool
	exit string
}

// newMonitor follows a record's process. child is nil unless this command started it.
func newMonitor(of record, child *exec.Cmd, log string, r report.Reporter) *monitor {
	m := &monitor{process: of.Process, quit: make(chan struct{}), done: make(chan struct{})}
	m.ready.Store(of.Ready)
	exit := make(chan string, 1)
	if child == nil {
		exit <- ""
	} else {
		go func() {
			_ = child.Wait() // The state says the same.
			exit <- " (" + child.ProcessState.String() + ")"
		}()
	}
	go func() {
		defer close(m.done)
		if !m.awaitDeath() {
			return
		}
		m.exit = <-exit
		// What it started may still hold the port.
		m.process.Stop(grace)
		if m.told = m.ready.Load(); m.told {
			r.Report(&report.Problem{
				What:   "the service, " + of.Program + ", has died" + m.exit,
				Detail: logEnd(log, r),
				Fix:    "The next cycle or command starts it again. " + seeLog(log),
			})
		}
	}()
	return m
}

func (m *monitor) awaitDeath() (died bool) {
	for m.process.Alive() {
		select {
		case <-m.quit:
			return !m.process.Alive()
		case <-time.After(lookEvery):
		}
	}
	return true
}

// monitorProcess makes sure that the record's process, if it has one, is followed.
func (u *User) monitorProcess() {
	if u.record.Service == "" || u.monitor != nil && u.monitor.process == u.record.Process {
		return
	}
	u.stopMonitor()
	u.monitor = newMonitor(u.record, nil, u.folder.path(logFile), u.reporter)
}

// stopMonitor reports whether the monitor has told the user of a death.
func (u *User) stopMonitor() (told bool) {
	m := u.monitor
	if m == nil {
		return false
	}
	u.monitor = nil
	close(m.quit)
	<-m.done
	return m.told
}

// noteEnd says that the record's process has ended, unless the user has heard so already.
func (u *User) noteEnd() {
	if told := u.stopMonitor(); told || u.record.Service == "" {
		return
	}
	u.reporter.Report(&report.Problem{
		Warning: true,
		What:    "the service, " + u.record.Program + ", has ended since the last command",
		Detail:  logEnd(u.folder.path(logFile), u.reporter),
	})
}
