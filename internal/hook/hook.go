// Package hook starts and stops the user's backing service around a command.
package hook

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// Around runs hooks.setup, work and hooks.teardown.
// The teardown runs whatever became of the other two, as a failed setup may have started something.
// Commands that overlap share the service: the first starts it, and the last stops it.
func Around(ctx context.Context, p *project.Project, r report.Reporter, work func() error) error {
	hooks := p.Settings.Hooks
	if len(hooks.Setup)+len(hooks.Teardown) == 0 {
		return work()
	}
	dir, err := private.Dir(p.Root)
	if err != nil {
		return err
	}
	s := service{
		project:  p,
		reporter: r,
		turn:     flock.New(filepath.Join(dir, "hooks.lock")),
		users:    flock.New(filepath.Join(dir, "service.lock")),
	}
	defer s.users.Close()
	err = s.join(ctx)
	if err == nil {
		err = work()
	}
	return errors.Join(err, s.leave(context.WithoutCancel(ctx)))
}

// A service is what the hooks start and stop. File locks let separate tfdev processes share it.
type service struct {
	project  *project.Project
	reporter report.Reporter
	// turn is held by the one command that is joining or leaving.
	turn *flock.Flock
	// users is held, shared, by each command that needs the service.
	users *flock.Flock
}

const lockRetry = 20 * time.Millisecond

func (s service) join(ctx context.Context) error {
	if _, err := s.turn.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	defer s.turn.Close()
	err := s.runIfAlone(ctx, "setup", s.project.Settings.Hooks.Setup)
	return errors.Join(err, s.users.RLock())
}

func (s service) leave(ctx context.Context) error {
	if _, err := s.turn.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	defer s.turn.Close()
	err := s.users.Unlock()
	return errors.Join(err, s.runIfAlone(ctx, "teardown", s.project.Settings.Hooks.Teardown))
}

// runIfAlone runs a hook unless another command is using the service.
func (s service) runIfAlone(ctx context.Context, name string, argv []string) error {
	alone, _ := s.users.TryLock()
	if !alone {
		return nil
	}
	return errors.Join(s.users.Unlock(), run(ctx, s.project, s.reporter, name, argv))
}
