package check

import (
	"context"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// checkImport imports each object the best way, and the next way if the provider refuses that.
// judgeImports looks at the results.
func (k *checker) checkImport(ctx context.Context) error {
	defer report.Running(k.Tools.Reporter, "checking the import")()
	objects := k.due(finding.Import, k.objects())
	ways := map[string][]lab.ImportWay{}
	for _, o := range objects {
		found, err := k.ImportWays(o)
		if err != nil {
			return err
		}
		ways[o.Address] = found
		if len(found) == 0 {
			k.unknownImportID(o, "it has no id attribute")
		}
	}
	const mostWays = 2
	for turn := range mostWays {
		objects = slices.DeleteFunc(k.due(finding.Import, objects), func(o *tfstate.Object) bool {
			return k.of(o.Address).imported != nil
		})
		for _, o := range objects {
			own := ways[o.Address]
			k.of(o.Address).way = own[min(turn, len(own)-1)]
		}
		imported := func(o *tfstate.Object, change *tfjson.Change) { k.of(o.Address).imported = change }
		failed := func(f lab.Failure) {
			wasLastWay := turn == len(ways[f.Object.Address])-1
			k.judgeFailedImport(f, wasLastWay)
		}
		if err := k.planImports(ctx, objects, imported, failed); err != nil {
			return err
		}
	}
	return nil
}

// planImports imports each object the way that it was last imported.
func (k *checker) planImports(
	ctx context.Context, objects []*tfstate.Object,
	imported func(*tfstate.Object, *tfjson.Change), failed func(lab.Failure),
) error {
	way := func(o *tfstate.Object) lab.ImportWay { return k.of(o.Address).way }
	return k.PlanImports(ctx, objects, lab.Imports{Variation: k.variation, Way: way, Imported: imported, Failed: failed})
}

func (k *checker) unknownImportID(o *tfstate.Object, why string) {
	const reason = `its import id is unknown: %s; under check.resources, add {match: %s, import_id: "{ATTRIBUTE}/{id}"}`
	k.unknown(o.Address, finding.Import, fmt.Sprintf(reason, why, o.Type))
}

// judgeFailedImport leaves the cell empty if the next way may do better.
func (k *checker) judgeFailedImport(f lab.Failure, wasLastWay bool) {
	address := f.Object.Address
	wayIsRight := k.Settings(address).ImportID != "" || k.of(address).way.ByIdentity
	switch {
	case f.InDependency:
		k.unknown(address, finding.Import, f.DependencyReason())
	case lab.HasNoImport(f.Cause):
		k.skip(address, finding.Import, "import is not implemented")
	case !k.of(address).found && !lab.IsBug(f.Cause):
		k.unknown(address, finding.Import, notFound)
	case wayIsRight || lab.IsBug(f.Cause):
		k.failWith(address, finding.Import, f.Cause, finding.Finding{
			Reason: "the import fails",
			Method: locate.ImportState,
			Fix:    "It must set all that Read needs to find the object.",
		})
	case wasLastWay:
		k.unknownImportID(f.Object, fmt.Sprintf("the plain id gives %q", f.Cause.What))
	}
}

const notFound = "Read was not seen to find it"

// judgeImports comes after the refresh check, which tells a value that Read keeps on purpose from one that it forgets.
func (k *checker) judgeImports(context.Context) error {
	for _, o := range k.due(finding.Import, k.objects()) {
		seen := k.of(o.Address)
		if seen.imported == nil {
			continue
		}
		lost := slices.DeleteFunc(k.lostByImport(o, seen.imported), func(d delta.Difference) bool {
			return k.isEquivalent(o, d) || k.isMoving(o, d)
		})
		if len(lost) == 0 {
			k.pass(o.Address, finding.Import)
			continue
		}
		f := &finding.Finding{Cause: finding.NotImported, Method: locate.Read}
		for _, d := range lost {
			f.Evidence = append(f.Evidence, k.Evidence(o, d, "the state has", "the import gave"))
		}
		f.Setting = finding.IgnoreSetting(o.Type, f.Attributes())
		k.fail(o.Address, finding.Import, f)
	}
	return nil
}

// lostByImport returns what an import gets wrong, less the secrets, what the settings ignore, and what other checks
// have named. It compares with the refreshed state, as another object may have moved a computed value since the apply.
func (k *checker) lostByImport(o *tfstate.Object, change *tfjson.Change) []delta.Difference {
	var state any = o.Attributes
	if seen := k.of(o.Address); seen.plan != nil && seen.plan.Before != nil {
		state = seen.plan.Before
	}
	fields := k.Fields(o.Type)
	excused := slices.Concat(k.Settings(o.Address).Ignore, k.table.attributesNamed(o.Address, finding.Plan))
	return slices.DeleteFunc(delta.Imported(fields.Type, state, change), func(d delta.Difference) bool {
		return d.Under(excused...) || fields.NoImportKnows(d.Attribute)
	})
}

// isEquivalent reports whether the provider was seen to take an import's value for the same as the configured one.
func (k *checker) isEquivalent(o *tfstate.Object, d delta.Difference) bool {
	seen, fields := k.of(o.Address), k.Fields(o.Type)
	if tfstate.Zero(d.Want) || tfstate.Zero(d.Got) || !fields.IsSettable(d.Attribute) {
		return false
	}
	plansChange := slices.ContainsFunc(delta.Planned(fields.Type, seen.imported), func(planned delta.Difference) bool {
		return delta.Overlap(planned.Path, d.Path)
	})
	return d.IsRespelling() || !plansChange || d.Under(seen.refreshed...)
}

// isMoving reports whether a computed value changes by itself, as a time of last use does.
func (k *checker) isMoving(o *tfstate.Object, d delta.Difference) bool {
	applied := delta.At(o.Attributes, d.Path...)
	hasMoved := tfstate.Display(applied) != tfstate.Display(d.Want)
	return hasMoved && !tfstate.Zero(d.Got) && !k.Fields(o.Type).IsSettable(d.Attribute)
}
