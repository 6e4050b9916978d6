package cycle

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Prepare runs a cycle up to its apply, and resets whether or not the build has changed. Close the session after use.
func (c *Cycle) Prepare(ctx context.Context) (*workspace.Session, build.Build, error) {
	session, err := c.workspace.Open(ctx, workspace.Own)
	if err != nil {
		return nil, build.Build{}, err
	}
	b, err := (&run{Cycle: c, session: session}).prepare(ctx)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return nil, b, errors.Join(err, session.Close())
	}
	return session, b, nil
}

func (r *run) prepare(ctx context.Context) (build.Build, error) {
	b, err := r.tools.Build(ctx)
	if err != nil {
		return b, err
	}
	if err := errors.Join(r.install(b), r.session.Explainer().CheckProviderSources().Err(), ctx.Err()); err != nil {
		return b, err
	}
	if !r.mayDestroy(ctx) {
		return b, &report.Problem{
			What: "the objects of the last cycle must be destroyed first",
			Fix:  "Answer yes, or use another workspace.",
		}
	}
	if err := r.destroyLastCycle(ctx, ready(b)); err != nil {
		return b, err
	}
	return b, r.init(ctx)
}
