package check

import (
	"context"
	"errors"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// checkGone refreshes the stale records. One that Read drops passes both Destroy and Gone.
func (k *checker) checkGone(ctx context.Context, stale staleRecords) error {
	var stillFound []*tfstate.Object
	read := func(record *tfstate.Object, attributes any) {
		o := stale.original[record.Address]
		if attributes != nil {
			stillFound = append(stillFound, o)
			return
		}
		k.of(o.Address).leaves = ""
		k.pass(o.Address, finding.Destroy)
		k.pass(o.Address, finding.Gone)
	}
	readFailed := func(f lab.Failure) {
		address := stale.original[f.Object.Address].Address
		k.of(address).leaves = "" // The same Read worked before the Delete.
		k.failWith(address, finding.Gone, f.Cause, finding.Finding{
			Cause: finding.Unnoticed, Reason: "Read fails once the object is gone", Method: locate.Read,
		})
		k.unknown(address, finding.Destroy, "Read fails, so it cannot tell")
	}
	err := k.ReadRecords(ctx, k.variation, stale.records, read, readFailed)
	return errors.Join(err, k.blameDeleteOrRead(ctx, stillFound))
}

// blameDeleteOrRead tells a Delete that did nothing from a Read that does not notice, for objects that
// Read still finds. It imports each: only an object that exists imports whole.
func (k *checker) blameDeleteOrRead(ctx context.Context, stillFound []*tfstate.Object) error {
	importable := slices.DeleteFunc(slices.Clone(stillFound), func(o *tfstate.Object) bool {
		return k.of(o.Address).imported == nil
	})
	importFailed := func(f lab.Failure) {
		// These are the engine's words for an import that finds nothing.
		if strings.Contains(f.Cause.What, "non-existent") {
			k.blameRead(f.Object)
		}
	}
	err := k.planImports(ctx, importable, k.judgeImportAfterDestroy, importFailed)

	// This reaches only those that the import did not decide.
	for _, o := range stillFound {
		k.fail(o.Address, finding.Destroy, &finding.Finding{
			Cause: finding.NotDeleted, Method: locate.Delete, Setting: skipDestroy(o),
			Reason: "Read still finds it after the destroy, so either it exists and no state holds it, " +
				"or Read does not notice: id " + o.ID(),
			Fix: finding.NotDeleted.Fix() + "\nThen look at Read. " + finding.Unnoticed.Fix(),
		})
		k.unknown(o.Address, finding.Gone, "it may never have gone")
	}
	return err
}

func skipDestroy(o *tfstate.Object) string {
	return finding.Setting("If the API has nothing to delete", o.Type, "skip", "[destroy]")
}

func (k *checker) judgeImportAfterDestroy(o *tfstate.Object, change *tfjson.Change) {
	seen := k.of(o.Address)
	// What the import takes from the id proves nothing.
	key, _ := seen.way.Key(o)
	fromID := tfstate.Display(o.ID()) + key.GoString()
	applied := tfstate.Leaves(o.Attributes)
	readFromAPI := slices.ContainsFunc(tfstate.Leaves(change.Before), func(value string) bool {
		return !strings.Contains(fromID, value) && slices.Contains(applied, value)
	})
	lostNow, lostBefore := len(k.lostByImport(o, change)), len(k.lostByImport(o, seen.imported))
	switch {
	case readFromAPI && lostNow <= lostBefore:
		k.blameDelete(o)
	case lostNow > lostBefore:
		k.blameRead(o)
	}
}

func (k *checker) blameDelete(o *tfstate.Object) {
	k.fail(o.Address, finding.Destroy, &finding.Finding{
		Cause: finding.NotDeleted, Method: locate.Delete, Setting: skipDestroy(o),
		Reason: "it still exists after the destroy, and no state holds it: id " + o.ID(),
	})
	k.unknown(o.Address, finding.Gone, "it never went")
}

func (k *checker) blameRead(o *tfstate.Object) {
	k.of(o.Address).leaves = ""
	k.fail(o.Address, finding.Gone, &finding.Finding{Cause: finding.Unnoticed, Method: locate.Read})
	k.unknown(o.Address, finding.Destroy, "Read does not notice, so it cannot tell")
}

// lookAgain looks for the children that outlasted their own Delete, now that their parents are destroyed too.
func (k *checker) lookAgain(ctx context.Context) error {
	var children []*tfstate.Object
	for _, o := range k.applied.Objects {
		if k.table.is(o.Address, finding.Destroy, Failed) && k.Session.State().Find(o.Address) == nil {
			k.of(o.Address).leaves = "it outlasts its Delete, so each copy would be left behind"
			if len(k.Needs(o)) > 0 {
				children = append(children, o)
			}
		}
	}
	stale := staleRecordsOf(children)
	return k.ReadRecords(ctx, k.variation, stale.records, func(record *tfstate.Object, attributes any) {
		if attributes != nil {
			return
		}
		address := stale.original[record.Address].Address
		k.of(address).leaves = ""
		for _, f := range k.table.Findings {
			if f.Cause == finding.NotDeleted && slices.Contains(f.Addresses, address) {
				f.Detail = "It went only when its parent was destroyed, so this run left nothing behind."
			}
		}
	}, func(lab.Failure) {})
}
