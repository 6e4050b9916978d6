package cycle

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Prepare runs a cycle up to its apply, and resets whether or not the build has changed. Close the session after use.
func (c *Cycle) Prepare(ctx context.Context) (_ *workspace.Session, b build.Build, err error) {
	r := &run{Cycle: c}
	if r.session, err = c.Workspace.Open(ctx, workspace.Own, c.Command); err != nil {
		return nil, b, err
	}
	for _, step := range []func() error{
		func() (err error) { b, err = c.Build(ctx); return err },
		func() error { _, err := c.Install(b); return err },
		r.session.Explainer().Addresses().Err,
		func() error {
			if !r.mayDestroy(ctx) {
				return &report.Problem{What: "the objects of the last cycle must be destroyed first", Fix: "Answer yes, or use another workspace."}
			}
			return r.reset(ctx, func() (build.Build, error) { return b, nil })
		},
		func() error { return r.init(ctx) },
	} {
		if err := step(); err != nil || ctx.Err() != nil {
			return nil, b, errors.Join(err, ctx.Err(), r.session.Close())
		}
	}
	return r.session, b, nil
}
