package lab

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An Attempt runs a command for some objects. It returns the command's errors, or an error that ends the run.
type Attempt func([]*tfstate.Object) (report.Problems, error)

// A Failure is an object that a command cannot be run for.
type Failure struct {
	Object *tfstate.Object
	Cause  *report.Problem
	// InDependency says that the error names another object, which this one needs.
	InDependency bool
}

// DependencyReason words a failure that is InDependency.
func (f Failure) DependencyReason() string {
	return "it depends on " + f.Cause.Objects[0] + ", whose plan fails"
}

// Isolate runs a command over objects so that one's failure does not hide the others' results.
// A failed plan gives nothing, so it runs again without the objects that the errors name, or else on each half.
func Isolate(ctx context.Context, objects []*tfstate.Object, try Attempt, failed func(Failure)) error {
	if len(objects) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	problems, err := try(objects)
	if err != nil || problems.Err() == nil {
		return err
	}
	if len(objects) == 1 {
		o := objects[0]
		cause := cmp.Or(ErrorAbout(problems, o.Address), FirstError(problems))
		namesOthers := len(cause.Objects) > 0 && !slices.Contains(cause.Objects, o.Address)
		failed(Failure{Object: o, Cause: cause, InDependency: namesOthers})
		return nil
	}
	var rest []*tfstate.Object
	for _, o := range objects {
		// A crash names all that were in flight, which proves nothing about any one of them.
		if cause := ErrorAbout(problems, o.Address); cause != nil && len(cause.Objects) == 1 {
			failed(Failure{Object: o, Cause: cause})
		} else {
			rest = append(rest, o)
		}
	}
	if len(rest) < len(objects) {
		return Isolate(ctx, rest, try, failed)
	}
	// A fault is usually a whole type's, so the first cut is between types.
	cut := slices.IndexFunc(objects, func(o *tfstate.Object) bool { return o.Type != objects[0].Type })
	if cut < 0 {
		cut = len(objects) / 2
	}
	if err := Isolate(ctx, objects[:cut], try, failed); err != nil {
		return err
	}
	return Isolate(ctx, objects[cut:], try, failed)
}
