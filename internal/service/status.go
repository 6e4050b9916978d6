package service

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A State says whether the service runs.
type State string

// The states.
const (
	// InUse is one that a command is starting, using or stopping.
	InUse State = "in_use"
	// Idle is one that runs with no command, as the settings ask or as a kill has left it.
	Idle State = "idle"
	// Died is one that ended without being told to.
	Died    State = "died"
	Stopped State = "stopped"
)

// Status is what tfdev status says of the service.
type Status struct {
	State   State     `json:"state"`
	Program string    `json:"program,omitempty"`
	Address string    `json:"address,omitempty"`
	PID     int       `json:"pid,omitempty"`
	Started time.Time `json:"started,omitzero"`
	Log     string    `json:"log,omitempty"`
	// LogEnd is given for one that has died.
	LogEnd string `json:"log_end,omitempty"`
}

func (Status) Type() string { return "service" }

func (s Status) Lines() []report.Line {
	switch s.State {
	case Stopped:
		return []report.Line{report.Plain.Linef("the service is not running")}
	case Died:
		lines := []report.Line{report.Warn.Linef("the service, %s, has died; its log is %s", s.Program, s.Log)}
		for line := range strings.Lines(s.LogEnd) {
			lines = append(lines, report.Dim.Linef("  %s", strings.TrimSuffix(line, "\n")))
		}
		return lines
	}
	since := s.Started.Local().Format(time.DateTime)
	use := "A tfdev command is using it."
	if s.State == Idle {
		use = "No command is using it; `tfdev status --stop-service` stops it."
	}
	return []report.Line{
		report.Plain.Linef("the service, %s, runs at %s", s.Program, s.Address),
		report.Dim.Linef("  It is process %d, since %s. Its log is %s.", s.PID, since, s.Log),
		report.Dim.Linef("  %s", use),
	}
}

// Report reports the Status, unless the project has no service and none is left from earlier settings.
func Report(p *project.Project, r report.Reporter) error {
	f := newFolder(p.Root)
	stored, _, err := f.load()
	if err != nil {
		return err
	}
	if stored.Service == "" {
		if settings := p.Settings.Service; settings.IsSet() {
			r.Report(Status{State: Stopped, Program: filepath.Base(settings.Run[0]), Address: settings.Endpoint().Address})
		}
		return nil
	}
	status := Status{Program: stored.Program, Address: stored.Address, Started: stored.Started, Log: f.path(logFile)}
	switch {
	case !stored.Process.Alive():
		hideSecrets(p.Settings, r)
		status.State, status.LogEnd = Died, logEnd(status.Log, r)
	case f.inUse():
		status.State, status.PID = InUse, stored.Process.PID
	default:
		status.State, status.PID = Idle, stored.Process.PID
	}
	r.Report(status)
	return nil
}

// Stop runs the teardown and stops a service that was left running. It refuses while a command uses it.
func Stop(ctx context.Context, p *project.Project, r report.Reporter) error {
	if hasRecord(p.Root) {
		u := &User{reporter: r, project: p, folder: newFolder(p.Root)}
		hideSecrets(p.Settings, r)
		alone, err := u.folder.takeTurn(ctx, r)
		if err != nil {
			return err
		}
		if err := errors.Join(u.stopIf(ctx, alone), u.folder.endTurn()); err != nil {
			return err
		}
	}
	r.Report(Status{State: Stopped})
	return nil
}

func (u *User) stopIf(ctx context.Context, alone bool) error {
	if !alone {
		return &report.Problem{
			What: "another tfdev command is using the service",
			Fix:  "End that command first, as it may still have objects to destroy.",
		}
	}
	if err := u.readRecord(); err != nil {
		return err
	}
	if u.record.Process.Alive() {
		report.Notef(u.reporter, "stopping %s, process %d", u.record.Program, u.record.Process.PID)
	}
	return u.shutDown(ctx)
}
