// Package service runs the user's server and hooks around the commands that talk to the API.
// Commands that overlap share them: the first starts the service and runs the setup, and
// the last runs the teardown and stops it.
package service

import (
	"context"
	"errors"
	"time"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A User is one command's use of the service and the hooks.
type User struct {
	reporter report.Reporter
	// project holds the settings that are in force, and so the teardown that goes with the last setup.
	project *project.Project
	// folder is nil until the command has joined.
	folder *folder
	record record
	// monitor follows the service's process, if it has one.
	monitor *monitor
	// started says that this command started the service.
	started bool
	// failed is the last failure of the setup.
	failed failure
}

type failure struct {
	of  wish
	at  time.Time
	err error
}

// retryAfter is how long a failed setup is not tried again. It may have written a file that
// watch takes for a save, and would then run over and over.
const retryAfter = 2 * time.Second

// NewUser returns one that has not joined yet.
func NewUser(r report.Reporter) *User { return &User{reporter: r} }

// Join returns once the service is ready and the setup has run. Call it again to follow a change
// of the settings, or to bring back a service that has died. Call Leave even if it fails.
func (u *User) Join(ctx context.Context, p *project.Project) error {
	if u.folder != nil && u.folder.root != p.Root {
		u.warn(u.Leave(ctx))
	}
	if u.failed.of == wishOf(p) && time.Since(u.failed.at) < retryAfter {
		return u.failed.err
	}
	joined := u.folder != nil
	if !joined {
		hooks := p.Settings.Hooks
		if !p.Settings.Service.IsSet() && len(hooks.Setup)+len(hooks.Teardown) == 0 && !hasRecord(p.Root) {
			return nil
		}
		u.folder, u.project = newFolder(p.Root), p
	}
	hideSecrets(p.Settings, u.reporter)
	alone, err := u.folder.takeTurn(ctx, u.reporter)
	if err != nil {
		return err
	}
	err = u.readRecord()
	if err == nil {
		err = u.follow(ctx, p, decide(u.record, wishOf(p), circumstances{
			running: u.record.Process.Alive(),
			alone:   alone,
			joined:  joined,
		}))
	}
	return errors.Join(err, u.folder.endTurnAsUser())
}

// readRecord keeps the one in memory if the file is gone, as after git clean.
func (u *User) readRecord() error {
	stored, found, err := u.folder.load()
	if found {
		u.record = stored
	}
	if err != nil || found || u.record == (record{}) {
		return err
	}
	return u.folder.save(u.record)
}

// follow carries out a plan, and takes on p's settings.
func (u *User) follow(ctx context.Context, p *project.Project, plan plan) error {
	if plan.wait {
		u.reporter.Report(&report.Problem{
			Warning: true,
			Kind:    report.Standing,
			What:    "another tfdev is using the service or the hooks with other settings, so those stay in force",
			Fix:     "To change them, let that command end first.",
		})
		u.monitorProcess()
		return nil
	}
	if plan.forget {
		u.noteEnd()
		u.record = record{}
	}
	if plan.teardown {
		u.warn(u.teardown(ctx))
	}
	if plan.stop {
		report.Notef(u.reporter, "stopping %s, as the service setting has changed", u.record.Program)
		if err := u.stop(); err != nil {
			return err
		}
	}
	u.project = p
	if plan.start {
		if err := u.start(); err != nil {
			return err
		}
	}
	u.monitorProcess()
	if p.Settings.Service.IsSet() && !u.record.Ready {
		if err := u.awaitReady(ctx); err != nil {
			return err
		}
	}
	if plan.setup {
		return u.setup(ctx)
	}
	return nil
}

func (u *User) setup(ctx context.Context) error {
	u.failed = failure{}
	u.record.Setup, u.record.SetUp = wishOf(u.project).setup, false
	if err := u.folder.save(u.record); err != nil {
		return err
	}
	if err := runHook(ctx, u.project, u.reporter, "setup", u.project.Settings.Hooks.Setup); err != nil {
		u.failed = failure{wishOf(u.project), time.Now(), err}
		return err
	}
	u.record.SetUp = true
	return u.folder.save(u.record)
}

// teardown runs even after Ctrl+C, and after a failed setup, which may have started something.
func (u *User) teardown(ctx context.Context) error {
	if u.record.Setup == "" {
		return nil
	}
	err := runHook(context.WithoutCancel(ctx), u.project, u.reporter, "teardown", u.project.Settings.Hooks.Teardown)
	u.record.Setup, u.record.SetUp = "", false
	return errors.Join(err, u.folder.save(u.record))
}

// Leave ends the command's use. It fails if the service has died under the command.
func (u *User) Leave(ctx context.Context) error {
	if u.folder == nil {
		return nil
	}
	defer func() { *u = User{reporter: u.reporter} }()
	// A command that gave up waiting for its first turn has nothing to undo.
	if !u.folder.isUser() {
		return nil
	}
	alone, err := u.folder.takeTurn(context.WithoutCancel(ctx), u.reporter)
	var died error
	if u.stopMonitor() {
		died = report.ErrReported
	}
	if err != nil {
		return err
	}
	// If that fails, Join has said so, or else the record in memory serves.
	_ = u.readRecord()
	if alone && u.record != (record{}) {
		err = u.leaveLast(ctx)
	}
	return errors.Join(died, err, u.folder.endTurn())
}

func (u *User) leaveLast(ctx context.Context) error {
	if !u.project.Settings.Service.KeepRunning || !u.record.SetUp || !u.record.Process.Alive() {
		return u.shutDown(ctx)
	}
	if u.started {
		report.Notef(u.reporter, "%s stays running; `tfdev status --stop-service` stops it", u.record.Program)
	}
	return nil
}

func (u *User) shutDown(ctx context.Context) error {
	return errors.Join(u.teardown(ctx), u.stop())
}

// warn shows a failure that must not stand in the way of the settings that replace its cause.
func (u *User) warn(err error) {
	for _, problem := range report.ProblemsOf(err) {
		problem.Warning = true
		u.reporter.Report(problem)
	}
}
