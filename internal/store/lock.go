package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
)

// Lock waits until no other tfdev works in the workspace at dir. command is what the next one is told while it waits.
func Lock(ctx context.Context, dir, command string, r report.Reporter) (unlock func() error, err error) {
	top, err := private.Dir(dir)
	if err != nil {
		return nil, err
	}
	holder, lock := filepath.Join(top, "holder"), flock.New(filepath.Join(top, "lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		who, _ := os.ReadFile(holder)
		report.Notef(r, "waiting for %s, which is using %s", cmp.Or(strings.TrimSpace(string(who)), "another tfdev"), dir)
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(holder, fmt.Appendf(nil, "tfdev %s (process %d)\n", command, os.Getpid()), 0o600); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return lock.Unlock, nil
}

// AwaitEngine waits for the engine of a killed run, which can outlive the tfdev that started it.
func (s *Store) AwaitEngine(ctx context.Context, r report.Reporter) error {
	if s.record.Running == nil || !engineHolds(s.files.StatePath) {
		return nil
	}
	report.Notef(r, "waiting for the engine of a killed run to finish")
	for engineHolds(s.files.StatePath) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}
