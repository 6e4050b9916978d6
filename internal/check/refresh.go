package check

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An alteration is a record of an object with one argument wrong, as after a change outside Terraform.
type alteration struct {
	object, record *tfstate.Object
	argument       *probe.Argument
	// stays says that a refresh left it wrong.
	stays bool
}

// checkRefresh sees that Read empties nothing, and puts an altered record right.
func (k *checker) checkRefresh(ctx context.Context) error {
	defer report.Running(k.Tools.Reporter, "checking the refresh")()
	for _, o := range k.due(finding.Refresh, k.objects()) {
		if k.isStateOnly(o.Type) {
			k.skip(o.Address, finding.Refresh, nothingBehind)
		} else if !k.of(o.Address).found {
			k.unknown(o.Address, finding.Refresh, notFound)
		}
	}
	objects := k.due(finding.Refresh, k.objects())
	alterations := k.alterations(objects)
	if err := k.refreshAltered(ctx, alterations); err != nil {
		return err
	}
	stayed, err := k.thoseThatCanDrift(ctx, slices.DeleteFunc(slices.Clone(alterations), func(a *alteration) bool {
		return !a.stays
	}))
	for _, o := range objects {
		isOfOther := func(a *alteration) bool { return a.object != o }
		k.judgeRefresh(o, slices.DeleteFunc(slices.Clone(stayed), isOfOther))
	}
	return err
}

// emptied looks at what the second plan's Read made of the state that the apply left.
func (k *checker) emptied(o *tfstate.Object) *finding.Finding {
	seen, fields := k.of(o.Address), k.Fields(o.Type)
	f := &finding.Finding{Cause: finding.Emptied, Method: locate.Read}
	for _, d := range delta.Between(fields.Type, o.Attributes, seen.plan.Before, nil) {
		// A switch or a count goes to zero for many sound reasons.
		_, isSwitch := d.Want.(bool)
		_, isNumber := d.Want.(json.Number)
		isEmptied := !tfstate.Zero(d.Want) && tfstate.Zero(d.Got) && !isSwitch && !isNumber
		if isEmptied && !d.Under(k.table.attributesNamed(o.Address, finding.Plan)...) {
			f.Evidence = append(f.Evidence, k.Evidence(o, d, "the apply gave", "Read gave"))
		}
	}
	return f
}

// alterations makes one for each argument that the API is not known to keep to itself.
func (k *checker) alterations(objects []*tfstate.Object) (all []*alteration) {
	for _, seed := range k.Seeds(objects, k.Session.State()) {
		o, imported := seed.Object, k.of(seed.Object.Address).imported
		excused := slices.Concat(k.Settings(o.Address).Ignore, k.table.attributesNamed(o.Address, finding.Plan))
		for _, a := range seed.Arguments(probe.Advice{}) {
			isExcused := delta.Difference{Path: a.Path, Attribute: a.Name}.Under(excused...)
			// That is the import check's to report.
			isLostByImport := imported != nil && isLost(delta.At(o.Attributes, a.Path...), delta.At(imported.Before, a.Path...))
			value := a.Altered(o.Attributes)
			if value != nil && a.IsWritten() && !isExcused && !isLostByImport {
				record := o.With(a.Path[0], value).Detached(fmt.Sprint("tfdev_check_", len(all)))
				all = append(all, &alteration{object: o, record: record, argument: a})
			}
		}
	}
	return all
}

// isLost allows for SDKv2, which gives a zero for what was never set.
func isLost(want, got any) bool { return got == nil || tfstate.Zero(got) && !tfstate.Zero(want) }

func (k *checker) refreshAltered(ctx context.Context, alterations []*alteration) error {
	var records []*tfstate.Object
	byAddress := map[string]*alteration{}
	for _, a := range alterations {
		records, byAddress[a.record.Address] = append(records, a.record), a
	}
	// A Read that fails or finds nothing goes by that argument to find the object, which shows nothing.
	return k.ReadRecords(ctx, k.variation, records, func(record *tfstate.Object, attributes any) {
		if attributes == nil {
			return
		}
		a := byAddress[record.Address]
		differences := delta.Between(k.Fields(record.Type).Type, record.Attributes, attributes, nil)
		a.stays = !slices.ContainsFunc(differences, func(d delta.Difference) bool {
			return delta.IsOrUnder(d.Attribute, a.argument.Name) || delta.IsOrUnder(a.argument.Name, d.Attribute)
		})
		if !a.stays {
			seen := k.of(a.object.Address)
			seen.refreshed = append(seen.refreshed, a.argument.Name)
		}
	}, func(lab.Failure) {})
}

// thoseThatCanDrift leaves out the arguments that force a replacement: what the API cannot change needs no refresh.
func (k *checker) thoseThatCanDrift(ctx context.Context, stayed []*alteration) (drifting []*alteration, _ error) {
	altered := map[string]*tfstate.Object{}
	var objects []*tfstate.Object
	for _, a := range stayed {
		if altered[a.object.Address] == nil {
			altered[a.object.Address], objects = a.object, append(objects, a.object)
		}
		o := altered[a.object.Address]
		altered[o.Address] = o.With(a.argument.Path[0], a.argument.Altered(o.Attributes))
	}
	for i, o := range objects {
		objects[i] = altered[o.Address]
	}
	try := func(objects []*tfstate.Object) (report.Problems, error) {
		op := engine.Op{NoRefresh: true, Targets: lab.Targets(objects)}
		plan, problems, err := k.Plan(ctx, k.variation, slices.Concat(k.Around(objects), objects), op)
		if plan == nil {
			return problems, err
		}
		changes := engine.ByAddress(plan.ResourceChanges)
		for _, a := range stayed {
			change := changes[a.object.Address]
			isIt := func(path []string) bool { return delta.Overlap(path, a.argument.Path) }
			isPlanned := slices.Contains(objects, altered[a.object.Address]) && change != nil && !change.Actions.NoOp()
			if isPlanned && !slices.ContainsFunc(delta.ReplacePaths(change), isIt) {
				drifting = append(drifting, a)
			}
		}
		return nil, nil
	}
	return drifting, lab.Isolate(ctx, objects, try, func(lab.Failure) {})
}

func (k *checker) judgeRefresh(o *tfstate.Object, stayed []*alteration) {
	seen := k.of(o.Address)
	// With no import to show it, that the API returns the value is only a guess.
	f := &finding.Finding{Cause: finding.NotRefreshed, Method: locate.Read, Warning: seen.imported == nil}
	for _, a := range stayed {
		path := a.argument.Path
		d := delta.Difference{
			Path: path, Attribute: a.argument.Name,
			Want: delta.At(o.Attributes, path...), Got: delta.At(a.record.Attributes, path...),
		}
		f.Evidence = append(f.Evidence, k.Evidence(o, d, "the API was given", "Read kept"))
	}
	if f.Warning {
		f.Setting = finding.IgnoreSetting(o.Type, f.Attributes())
	}
	findings := slices.DeleteFunc(finding.List{k.emptied(o), f}, func(f *finding.Finding) bool {
		return len(f.Evidence) == 0
	})
	switch {
	case len(findings) > 0:
		k.fail(o.Address, finding.Refresh, findings...)
	case len(seen.refreshed) > 0:
		k.pass(o.Address, finding.Refresh)
	default:
		k.skip(o.Address, finding.Refresh, "none of its arguments can be altered in the state to try it")
	}
}
