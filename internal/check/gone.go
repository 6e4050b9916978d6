package check

import (
	"context"
	"errors"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

const (
	removeIt            = "resp.State.RemoveResource(ctx), or d.SetId(\"\") in SDKv2."
	readMustDrop        = "On not-found, it must drop the object: " + removeIt
	deleteMustCall      = "It must call the API, and report the call's error. If the API deletes slowly, wait for that."
	skipIfNothingBehind = "If nothing is behind this resource, skip destroy under check.resources."
)

// checkGone refreshes the stale records. One that Read drops passes both Destroy and Gone.
func (k *checker) checkGone(ctx context.Context, stale staleRecords) error {
	var stillFound []*tfstate.Object
	refresh := func(records []*tfstate.Object) (report.Problems, error) {
		plan, problems, err := k.planStale(ctx, records, engine.Op{RefreshOnly: true})
		if plan == nil {
			return problems, err
		}
		drift := engine.ByAddress(plan.ResourceDrift)
		for _, record := range records {
			o, change := stale.original[record.Address], drift[record.Address]
			if change != nil && change.Actions.Delete() {
				k.pass(o.Address, Destroy)
				k.pass(o.Address, Gone)
			} else {
				stillFound = append(stillFound, o)
			}
		}
		return nil, nil
	}
	readFailed := func(f failure) {
		address := stale.original[f.object.Address].Address
		k.failWith(address, Gone, f.cause, Result{
			Reason: "Read fails once the object is gone",
			Method: locate.Read,
			Fix:    "On not-found, it must drop the object and return no error: " + removeIt,
		})
		k.skip(address, Destroy, "Read fails, so it cannot tell")
	}
	err := isolate(ctx, stale.records, refresh, readFailed)
	return errors.Join(err, k.blameDeleteOrRead(ctx, k.due(Destroy, stillFound)))
}

// blameDeleteOrRead tells a Delete that did nothing from a Read that does not notice, for objects that
// Read still finds. It imports each: only an object that exists imports whole.
func (k *checker) blameDeleteOrRead(ctx context.Context, stillFound []*tfstate.Object) error {
	importable := slices.DeleteFunc(slices.Clone(stillFound), func(o *tfstate.Object) bool {
		return k.table.is(o.Address, Import, Skipped) || k.importedBy[o.Address].argument == ""
	})
	importFailed := func(f failure) {
		// These are the engine's words for an import that finds nothing.
		if strings.Contains(f.cause.What, "non-existent") {
			k.blameRead(f.object)
		}
	}
	err := k.planImports(ctx, importable, k.judgeImportAfterDestroy, importFailed)

	// This reaches only those that the import did not decide.
	for _, o := range stillFound {
		k.fail(o.Address, Destroy, Result{
			Reason: "Read still finds it after the destroy, so either it exists and no state holds it, " +
				"or Read does not notice: id " + o.ID(),
			Method: locate.Delete,
			Fix:    deleteMustCall + "\nThen look at Read. " + readMustDrop + "\n" + skipIfNothingBehind,
		})
		k.skip(o.Address, Gone, "it may never have gone")
	}
	return err
}

func (k *checker) judgeImportAfterDestroy(o *tfstate.Object, change *tfjson.Change) {
	// What the import takes from the id proves nothing.
	fromID := tfstate.Display(o.ID()) + k.importedBy[o.Address].value.GoString()
	applied := tfstate.Leaves(o.Attributes)
	readFromAPI := slices.ContainsFunc(tfstate.Leaves(change.Before), func(value string) bool {
		return !strings.Contains(fromID, value) && slices.Contains(applied, value)
	})
	lostNow := len(k.lostByImport(o, change))
	lostBefore := len(k.table.attributesNamed(o.Address, Import))
	switch {
	case readFromAPI && lostNow <= lostBefore:
		k.blameDelete(o)
	case lostNow > 0 && k.table.is(o.Address, Import, Passed):
		k.blameRead(o)
	}
}

func (k *checker) blameDelete(o *tfstate.Object) {
	k.fail(o.Address, Destroy, Result{
		Reason: "it still exists after the destroy, and no state holds it: id " + o.ID(),
		Method: locate.Delete,
		Fix:    deleteMustCall + "\n" + skipIfNothingBehind,
	})
	k.skip(o.Address, Gone, "it never went")
}

func (k *checker) blameRead(o *tfstate.Object) {
	k.fail(o.Address, Gone, Result{
		Reason: "Read keeps the object in the state after it is gone",
		Method: locate.Read,
		Fix:    readMustDrop,
	})
	k.skip(o.Address, Destroy, "Read does not notice, so it cannot tell")
}
