package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// checkDestroy destroys children before their parents, and looks for each while its parents still exist.
// A parent's Delete often takes its children along, which would hide a child's Delete that does nothing.
func (k *checker) checkDestroy(ctx context.Context) error {
	for tried := map[string]bool{}; ctx.Err() == nil; {
		layer := k.childless(tried)
		if len(layer) == 0 {
			return nil
		}
		for _, o := range layer {
			tried[o.Address] = true
		}
		// Its failures are in the table, and the last destroy names what is left.
		_ = k.destroy(ctx, workspace.Scope{Only: tfstate.Addresses(layer)})
		gone := slices.DeleteFunc(layer, func(o *tfstate.Object) bool {
			return !k.table.has(o.Address) || k.Session.State().Find(o.Address) != nil
		})
		if err := k.checkDestroyed(ctx, gone); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// childless lists this provider's doomed objects that no other of them rests on, less those that were tried.
func (k *checker) childless(tried map[string]bool) []*tfstate.Object {
	ours := slices.DeleteFunc(k.Session.Doomed(workspace.Rebuild), func(o *tfstate.Object) bool {
		return k.Schema.Of("resource", o.Type) == nil
	})
	needed := k.neededBy(ours)
	return slices.DeleteFunc(ours, func(o *tfstate.Object) bool { return tried[o.Address] || needed[resourceOf(o)] })
}

func (k *checker) neededBy(objects []*tfstate.Object) map[string]bool {
	needed := map[string]bool{}
	for _, o := range objects {
		for _, resource := range k.Needs(o) {
			needed[resource] = true
		}
	}
	return needed
}

func resourceOf(o *tfstate.Object) string { return tfconf.ParseAddress(o.Address).Resource() }

// destroy destroys, and fills the cells of the objects that did not go. The error names those.
func (k *checker) destroy(ctx context.Context, scope workspace.Scope) error {
	_, err := k.Session.Destroy(ctx, scope, k.thisBuild)
	k.hear(k.Session.LastLog())
	problems, left := report.ProblemsOf(err), k.Session.Doomed(scope)
	if len(problems) == 0 {
		return err
	}
	needed := k.neededBy(left)
	for _, o := range left {
		if needed[resourceOf(o)] {
			k.unknown(o.Address, finding.Destroy, "an object that depends on it could not be destroyed")
		} else {
			cause := cmp.Or(lab.ErrorAbout(problems, o.Address), lab.FirstError(problems))
			f := finding.Finding{Cause: finding.DeleteFails, Reason: finding.DeleteFails.Reason(), Method: locate.Delete}
			k.failWith(o.Address, finding.Destroy, cause, f)
		}
		k.unknown(o.Address, finding.Gone, "it was not destroyed")
		k.unknown(o.Address, finding.DeleteAgain, "it was not destroyed")
	}
	return err
}

func (k *checker) thisBuild() (build.Build, error) { return k.Build, nil }

func (k *checker) destroyTrial(ctx context.Context) error {
	_, err := k.Session.Destroy(ctx, workspace.Scope{Trial: k.trial}, k.thisBuild)
	return err
}

// staleRecords are the state's records of destroyed objects, under addresses that no block has.
// To the provider, they are objects that someone else has deleted.
type staleRecords struct {
	records []*tfstate.Object
	// original gives the destroyed object by its record's address.
	original map[string]*tfstate.Object
}

func staleRecordsOf(destroyed []*tfstate.Object) staleRecords {
	stale := staleRecords{original: map[string]*tfstate.Object{}}
	for i, o := range destroyed {
		record := o.Detached(fmt.Sprint("tfdev_check_", i))
		stale.records, stale.original[record.Address] = append(stale.records, record), o
	}
	return stale
}

const nothingBehind = "its Read and Delete call nothing, so it exists only in the state"

func (k *checker) isStateOnly(typeName string) bool { return k.Code(typeName).IsStateOnly() }

// checkDestroyed runs the checks that hand the provider the record of an object that is gone.
func (k *checker) checkDestroyed(ctx context.Context, destroyed []*tfstate.Object) error {
	defer report.Running(k.Tools.Reporter, "checking what the destroy left")()
	var toLookFor []*tfstate.Object
	for _, o := range destroyed {
		switch {
		case k.isStateOnly(o.Type):
			k.of(o.Address).leaves = ""
			for _, check := range []finding.Check{finding.Destroy, finding.Gone, finding.DeleteAgain} {
				k.skip(o.Address, check, nothingBehind)
			}
		case k.isSkipped(o.Address, finding.Destroy):
			// With nothing behind it to destroy, there is nothing for Read to miss.
			k.of(o.Address).leaves = "check.resources skips its destroy, so it may be one of a kind"
			k.skip(o.Address, finding.Destroy, "skipped by check.resources")
			k.skip(o.Address, finding.Gone, "skipped by check.resources")
		case !k.of(o.Address).found:
			k.unknown(o.Address, finding.Destroy, notFound+" while it existed")
			k.unknown(o.Address, finding.Gone, notFound+" while it existed")
		default:
			toLookFor = append(toLookFor, o)
		}
	}
	k.due(finding.Gone, toLookFor)
	if err := k.checkGone(ctx, staleRecordsOf(toLookFor)); err != nil {
		return err
	}
	return k.checkDeleteAgain(ctx, staleRecordsOf(k.due(finding.DeleteAgain, destroyed)))
}

// checkDeleteAgain destroys the stale records, which calls Delete for objects that are already gone.
func (k *checker) checkDeleteAgain(ctx context.Context, stale staleRecords) error {
	deleted := func(record *tfstate.Object) {
		address := stale.original[record.Address].Address
		if k.table.is(address, finding.Destroy, Failed) || !k.of(address).found {
			k.unknown(address, finding.DeleteAgain, "it was not seen to be gone before the second Delete")
		}
		k.pass(address, finding.DeleteAgain)
	}
	return k.DeleteRecords(ctx, k.variation, stale.records, deleted, func(f lab.Failure) {
		k.failWith(stale.original[f.Object.Address].Address, finding.DeleteAgain, f.Cause, finding.Finding{
			Cause: finding.StrictDelete, Reason: finding.StrictDelete.Reason(), Method: locate.Delete,
			Setting: "To make these warnings, put this in tfdev.yaml:\n  check:\n    warn: [delete-again]",
		})
	})
}
