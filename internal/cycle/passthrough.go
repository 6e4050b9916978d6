package cycle

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Passthrough builds if need be, and runs an engine command of the user's against the build.
func (c *Cycle) Passthrough(ctx context.Context, command workspace.Command) error {
	var b build.Build
	var err error
	if command.NeedsBuild() {
		if b, err = c.tools.Build(ctx); err != nil {
			return err
		}
		if err := c.install(b); err != nil {
			return err
		}
	}
	session, err := c.workspace.Open(ctx, workspace.Pass)
	if err != nil {
		return err
	}
	return errors.Join(session.Run(ctx, b, command), session.Close())
}
