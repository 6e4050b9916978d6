package service

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
)

// grace is how long a service gets to stop by itself. docker compose takes up to ten seconds.
const grace = 15 * time.Second

// start launches the service, and does not wait for it.
func (u *User) start() error {
	settings := u.project.Settings.Service
	address := settings.Endpoint().Address
	// Its answers would pass for the service's, and objects would be made in a server that nobody meant.
	if isTaken(address) {
		return &report.Problem{
			What: "something else already answers at " + address + ", so the service was not started",
			Fix:  "Stop that program, or give the service another port.",
		}
	}
	cmd, err := command(u.project, u.reporter)
	if err != nil {
		return err
	}
	// The last run's log may say why it died. There may be none.
	_ = os.Rename(u.folder.path(logFile), u.folder.path(oldLogFile))
	log, err := createLog(u.folder.path(logFile))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	id, err := proc.Launch(cmd)
	if err != nil {
		return &report.Problem{
			What:   "cannot start the service",
			Detail: err.Error(),
			Fix: "Install the program, or correct service.run. That is a list, the program and then each argument, " +
				"such as [gitea, web]. No shell reads it.",
		}
	}
	u.started = true
	u.record = record{
		Service: wishOf(u.project).service,
		Process: id,
		Program: filepath.Base(settings.Run[0]),
		Address: address,
		Started: time.Now(),
	}
	u.stopMonitor()
	u.monitor = newMonitor(u.record, cmd, u.folder.path(logFile), u.reporter)
	return u.folder.save(u.record)
}

// stop ends the service, if it runs, and forgets it.
func (u *User) stop() error {
	u.stopMonitor()
	if id := u.record.Process; id.Alive() {
		defer report.Busy(u.reporter, "stopping %s", u.record.Program)()
		if !id.Stop(grace) {
			return &report.Problem{
				What: fmt.Sprintf("cannot stop the service, %s", u.record.Program),
				Fix:  fmt.Sprintf("End process %d yourself.", id.PID),
			}
		}
	}
	u.record = record{}
	return u.folder.save(u.record)
}

// giveUp stops a service that never got ready, and returns why.
func (u *User) giveUp(problem *report.Problem) error {
	// What it says as it stops would push the cause out of sight.
	problem.Detail = logEnd(u.folder.path(logFile), u.reporter)
	problem.Fix += " " + seeLog(u.folder.path(logFile))
	return errors.Join(problem, u.stop())
}
