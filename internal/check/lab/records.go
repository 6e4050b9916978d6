package lab

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// The functions here hand the provider records under addresses that no block has, from tfstate.Object.Detached.
// To the provider, each is an object that it once saved.

// planRecords adds records to a copy of the state, and plans for those alone.
func (l *Lab) planRecords(
	ctx context.Context, v workspace.Variation, records []*tfstate.Object, op engine.Op,
) (*tfjson.Plan, report.Problems, error) {
	op.Targets = tfstate.Addresses(records)
	state := l.Session.State()
	return l.Plan(ctx, v, slices.Concat(state.Objects, state.Data, records), op)
}

// mostRecords keeps a command line short enough for any system.
const mostRecords = 200

// ReadRecords refreshes records, and passes on what Read made of each: nil for one that it dropped.
func (l *Lab) ReadRecords(
	ctx context.Context, v workspace.Variation, records []*tfstate.Object,
	read func(record *tfstate.Object, attributes any), failed func(Failure),
) error {
	refresh := func(records []*tfstate.Object) (report.Problems, error) {
		plan, problems, err := l.planRecords(ctx, v, records, engine.Op{RefreshOnly: true})
		if plan == nil {
			return problems, err
		}
		drift := engine.ByAddress(plan.ResourceDrift)
		for _, record := range records {
			if change := drift[record.Address]; change != nil {
				read(record, change.After)
			} else {
				read(record, record.Attributes)
			}
		}
		return nil, nil
	}
	for some := range slices.Chunk(records, mostRecords) {
		if err := Isolate(ctx, some, refresh, failed); err != nil {
			return err
		}
	}
	return nil
}

// DeleteRecords calls Delete for records of objects that tfdev created.
func (l *Lab) DeleteRecords(
	ctx context.Context, v workspace.Variation, records []*tfstate.Object,
	deleted func(*tfstate.Object), failed func(Failure),
) error {
	d := deletion{Lab: l, variation: v, deleted: deleted, failed: failed, settled: map[string]bool{}}
	try := func(records []*tfstate.Object) (report.Problems, error) { return d.try(ctx, records) }
	unlessSettled := func(f Failure) {
		if !d.settled[f.Object.Address] {
			failed(f)
		}
	}
	for some := range slices.Chunk(records, mostRecords) {
		if err := Isolate(ctx, some, try, unlessSettled); err != nil {
			return err
		}
	}
	return nil
}

type deletion struct {
	*Lab
	variation workspace.Variation
	deleted   func(*tfstate.Object)
	failed    func(Failure)
	// settled holds the addresses that have their answer, so that no Delete is called again to find another's.
	settled map[string]bool
}

func (d deletion) try(ctx context.Context, records []*tfstate.Object) (report.Problems, error) {
	records = slices.DeleteFunc(slices.Clone(records), func(o *tfstate.Object) bool { return d.settled[o.Address] })
	if len(records) == 0 {
		return nil, nil
	}
	plan, problems, err := d.planRecords(ctx, d.variation, records, engine.Op{Destroy: true, NoRefresh: true})
	if plan == nil {
		return problems, err
	}
	outcome, err := d.applyToCopy(ctx, plan, tfstate.Addresses(records))
	if err != nil {
		return nil, err
	}
	problems = d.Session.Explain(ctx, d.Build, outcome)
	for _, record := range records {
		isIt := func(c engine.Change) bool { return c.Resource.Address == record.Address }
		if slices.ContainsFunc(outcome.Completed, isIt) {
			d.settled[record.Address] = true
			d.deleted(record)
		} else if cause := errorOfDelete(problems, record); cause != nil && slices.ContainsFunc(outcome.Errored, isIt) {
			d.settled[record.Address] = true
			d.failed(Failure{Object: record, Cause: cause})
		}
	}
	return problems, nil
}

// errorOfDelete finds a record's among the errors of a destroy, which have no address. It is nil if it cannot tell.
func errorOfDelete(problems report.Problems, record *tfstate.Object) *report.Problem {
	errs := slices.DeleteFunc(slices.Clone(problems), func(p *report.Problem) bool { return p.Warning })
	if slices.ContainsFunc(errs, func(p *report.Problem) bool { return p.Kind == report.ProviderCrashed }) {
		return nil
	}
	naming := slices.DeleteFunc(slices.Clone(errs), func(p *report.Problem) bool {
		return record.ID() == "" || !strings.Contains(p.What+p.Detail, record.ID())
	})
	switch {
	case len(naming) == 1:
		return naming[0]
	case len(errs) == 1:
		return errs[0]
	}
	return nil
}

// applyToCopy applies the last plan to its copy of the state, unless it would touch anything but those addresses.
func (d deletion) applyToCopy(ctx context.Context, plan *tfjson.Plan, addresses []string) (*engine.Outcome, error) {
	// The user's own TF_CLI_ARGS could have added targets.
	for _, rc := range plan.ResourceChanges {
		isRealObject := !slices.Contains(addresses, rc.Address) && rc.Mode == tfjson.ManagedResourceMode
		if isRealObject && !rc.Change.Actions.NoOp() {
			return nil, fmt.Errorf("the second Delete was not tried, as its plan would touch %s", rc.Address)
		}
	}
	site, err := d.Session.Site(ctx, d.Build, d.variation)
	if err != nil {
		return nil, err
	}
	defer site.Close()
	return site.Runner.Apply(ctx, site.ApplyOf(engine.Op{PlanFile: d.planFile(), State: d.stateCopy()})), nil
}
