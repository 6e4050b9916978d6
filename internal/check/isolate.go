package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An attempt runs a command for some objects. It returns the command's errors, or an error that ends the run.
type attempt func([]*tfstate.Object) (report.Problems, error)

// A failure is an object that a command cannot be run for.
type failure struct {
	object *tfstate.Object
	cause  *report.Problem
	// inDependency says that the error names another object, which this one needs.
	inDependency bool
}

func (f failure) dependencyReason() string {
	return "it depends on " + f.cause.Objects[0] + ", whose plan fails"
}

// isolate runs a command over objects so that one's failure does not hide the others' results.
// A failed plan gives nothing, so it runs again without the objects that the errors name, or else on each half.
func isolate(ctx context.Context, objects []*tfstate.Object, try attempt, failed func(failure)) error {
	if len(objects) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	problems, err := try(objects)
	if err != nil || problems.Err() == nil {
		return err
	}
	if len(objects) == 1 {
		o := objects[0]
		cause := cmp.Or(errorAbout(problems, o.Address), firstError(problems))
		namesOthers := len(cause.Objects) > 0 && !slices.Contains(cause.Objects, o.Address)
		failed(failure{object: o, cause: cause, inDependency: namesOthers})
		return nil
	}
	var rest []*tfstate.Object
	for _, o := range objects {
		// A crash names all that were in flight, which proves nothing about any one of them.
		if cause := errorAbout(problems, o.Address); cause != nil && len(cause.Objects) == 1 {
			failed(failure{object: o, cause: cause})
		} else {
			rest = append(rest, o)
		}
	}
	if len(rest) < len(objects) {
		return isolate(ctx, rest, try, failed)
	}
	// A fault is usually a whole type's, so the first cut is between types.
	cut := slices.IndexFunc(objects, func(o *tfstate.Object) bool { return o.Type != objects[0].Type })
	if cut < 0 {
		cut = len(objects) / 2
	}
	if err := isolate(ctx, objects[:cut], try, failed); err != nil {
		return err
	}
	return isolate(ctx, objects[cut:], try, failed)
}
