// Package proc starts programs out of the terminal's reach, so that tfdev decides what Ctrl+C stops.
package proc

import (
	"context"
	"os/exec"
	"time"
)

// Command is exec.CommandContext for a program with no terminal of its own.
// The end of ctx interrupts it and all that it started.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = time.Minute
	detach(cmd)
	return cmd
}

type abortKey struct{}

// WithAbort notes in ctx a second context, which ends when the user insists.
func WithAbort(ctx, abort context.Context) context.Context {
	return context.WithValue(ctx, abortKey{}, abort)
}

// Patient returns the context for work that must not be cut short, such as an
// apply. It outlives ctx, and ends only with the one given to WithAbort.
func Patient(ctx context.Context) context.Context {
	if abort, ok := ctx.Value(abortKey{}).(context.Context); ok {
		return WithAbort(abort, abort)
	}
	return context.WithoutCancel(ctx)
}
