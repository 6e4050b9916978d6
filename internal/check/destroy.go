package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// destroy removes what the check made, and returns the objects that went. The error names those that did not.
func (k *checker) destroy(ctx context.Context) (gone []*tfstate.Object, err error) {
	before := k.session.ProviderObjects()
	err = k.destroyTrial(ctx)
	problems := report.ProblemsOf(err)
	left := k.session.Doomed(workspace.Scope{Trial: k.trial})
	for _, o := range before {
		if k.session.State().Find(o.Address) == nil {
			gone = append(gone, o)
			continue
		}
		if err == nil {
			continue // It is protected.
		}
		if anyDependsOn(left, o) {
			k.skip(o.Address, Destroy, "an object that depends on it could not be destroyed")
		} else {
			cause := cmp.Or(errorAbout(problems, o.Address), firstError(problems))
			k.failWith(o.Address, Destroy, cause, Result{Reason: "the destroy fails", Method: locate.Delete})
		}
		k.skip(o.Address, Gone, "it was not destroyed")
		k.skip(o.Address, DeleteAgain, "it was not destroyed")
	}
	return gone, err
}

func (k *checker) destroyTrial(ctx context.Context) error {
	thisBuild := func() (build.Build, error) { return k.build, nil }
	_, err := k.session.Destroy(ctx, workspace.Scope{Trial: k.trial}, thisBuild)
	return err
}

func anyDependsOn(objects []*tfstate.Object, o *tfstate.Object) bool {
	resource := tfconf.ParseAddress(o.Address).Resource()
	return slices.ContainsFunc(objects, func(other *tfstate.Object) bool {
		return slices.Contains(other.Dependencies, resource)
	})
}

// staleRecords are the state's records of destroyed objects, under addresses that no block has.
// To the provider, they are objects that someone else has deleted.
type staleRecords struct {
	records []*tfstate.Object
	// original gives the destroyed object by its record's address.
	original map[string]*tfstate.Object
}

// checkDestroyed runs the checks that hand the provider the record of an object that is gone.
func (k *checker) checkDestroyed(ctx context.Context, destroyed []*tfstate.Object) error {
	defer report.Running(k.tools.Reporter, "checking what the destroy left")()
	for _, check := range []Check{Destroy, Gone, DeleteAgain} {
		k.skipAsSet(check, destroyed)
	}
	stale := staleRecords{original: map[string]*tfstate.Object{}}
	for i, o := range destroyed {
		if !k.table.has(o.Address) {
			continue
		}
		record := o.Detached(fmt.Sprint("tfdev_check_", i))
		stale.records = append(stale.records, record)
		stale.original[record.Address] = o
		// With nothing behind it to destroy, there is nothing for Read to miss.
		if k.table.is(o.Address, Destroy, Skipped) {
			k.skip(o.Address, Gone, k.table.result(o.Address, Destroy).Reason)
		}
	}
	if err := k.checkGone(ctx, stale); err != nil {
		return err
	}
	return k.checkDeleteAgain(ctx, stale)
}

// planStale adds stale records to a copy of the state, and plans for those alone.
func (k *checker) planStale(
	ctx context.Context, records []*tfstate.Object, op engine.Op,
) (*tfjson.Plan, report.Problems, error) {
	state := k.session.State()
	op.Targets = tfstate.Addresses(records)
	return k.plan(ctx, workspace.Variation{}, slices.Concat(state.Objects, state.Data, records), op)
}
