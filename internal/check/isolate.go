package check

import (
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// isolate runs a command over objects so that one's failure does not hide the others' results.
// A failed plan gives nothing, so it runs again without the objects that the errors name, or else on each half.
// try returns the command's errors. failed gets each object that fails, and whether the error names another.
func isolate(ctx context.Context, objects []*tfstate.Object, try func([]*tfstate.Object) (report.Problems, error), failed func(o *tfstate.Object, cause *report.Problem, others bool)) error {
	if len(objects) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	problems, err := try(objects)
	if err != nil || problems.Err() == nil {
		return err
	}
	if len(objects) == 1 {
		cause := about(problems, objects[0].Address)
		if cause == nil {
			cause = firstError(problems)
		}
		failed(objects[0], cause, len(cause.Objects) > 0 && !slices.Contains(cause.Objects, objects[0].Address))
		return nil
	}
	rest := slices.DeleteFunc(slices.Clone(objects), func(o *tfstate.Object) bool {
		// A crash names all that were in flight.
		cause := about(problems, o.Address)
		if cause == nil || len(cause.Objects) > 1 {
			return false
		}
		failed(o, cause, false)
		return true
	})
	if len(rest) < len(objects) {
		return isolate(ctx, rest, try, failed)
	}
	// A fault is usually a whole type's, so the first cut is between types.
	half := slices.IndexFunc(objects, func(o *tfstate.Object) bool { return o.Type != objects[0].Type })
	if half < 0 {
		half = len(objects) / 2
	}
	if err := isolate(ctx, objects[:half], try, failed); err != nil {
		return err
	}
	return isolate(ctx, objects[half:], try, failed)
}
