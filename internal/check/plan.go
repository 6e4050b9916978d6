package check

import (
	"context"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// checkPlan sees that a plan right after the apply is empty.
func (k *checker) checkPlan(ctx context.Context) error {
	// Later checks need to know what Read finds, whether or not this one is due.
	made := slices.DeleteFunc(k.objects(), func(o *tfstate.Object) bool { return !k.trial.Made(o.Address) })
	k.due(finding.Plan, made)
	err := k.look(ctx, made, func(f lab.Failure) { k.failLook(finding.Plan, f, "the plan fails", locate.Read) })
	for _, o := range made {
		if change := k.of(o.Address).plan; change != nil {
			k.of(o.Address).restless = change.Actions.Create() || change.Actions.Replace()
		}
	}
	for _, o := range k.due(finding.Plan, made) {
		k.judgePlan(o)
	}
	return err
}

// look plans the last apply's configuration again, and notes each object's change.
func (k *checker) look(ctx context.Context, objects []*tfstate.Object, failed func(lab.Failure)) error {
	defer report.Running(k.Tools.Reporter, "planning again")()
	for _, o := range objects {
		k.of(o.Address).plan = nil
	}
	try := func(objects []*tfstate.Object) (report.Problems, error) {
		records := slices.Concat(k.Around(objects), objects)
		plan, problems, err := k.Plan(ctx, k.variation, records, engine.Op{Targets: lab.Targets(objects)})
		if plan == nil {
			return problems, err
		}
		changes := engine.ByAddress(plan.ResourceChanges)
		for _, o := range objects {
			seen := k.of(o.Address)
			seen.plan = changes[o.Address]
			seen.found = seen.plan != nil && seen.plan.Before != nil
		}
		return nil, nil
	}
	return lab.Isolate(ctx, objects, try, failed)
}

func (k *checker) failLook(check finding.Check, f lab.Failure, reason string, method locate.Method) {
	if f.InDependency {
		k.unknown(f.Object.Address, check, f.DependencyReason())
		return
	}
	k.failWith(f.Object.Address, check, f.Cause, finding.Finding{Reason: reason, Method: method})
}

// plannedChange returns what the last look would do to an object, and the known values that call for it.
// Where there is nothing to judge, it fills the cell, unless that is a pass of one of several updates.
func (k *checker) plannedChange(
	o *tfstate.Object, check finding.Check,
) (change *tfjson.Change, differences []delta.Difference, judged bool) {
	change = k.of(o.Address).plan
	differences = delta.Planned(k.Fields(o.Type).Type, change)
	switch {
	case change == nil:
		return nil, nil, true
	case change.Actions.NoOp():
		if check != finding.Update {
			k.pass(o.Address, check)
		}
		return change, nil, true
	case len(differences) == 0 && change.Before != nil && k.hasUnknownArgument(o, change):
		const reason = "its configuration has a value that is unknown in every plan, or follows another object's change"
		k.unknown(o.Address, check, reason)
		return change, nil, true
	}
	return change, differences, false
}

func (k *checker) hasUnknownArgument(o *tfstate.Object, change *tfjson.Change) bool {
	written := k.Session.Config().Written(tfconf.ParseAddress(o.Address))
	return slices.ContainsFunc(delta.Unknowns(change.AfterUnknown), func(path []string) bool {
		return len(path) > 0 && written.Field(path[0]) != nil
	})
}

func (k *checker) judgePlan(o *tfstate.Object) {
	change, differences, judged := k.plannedChange(o, finding.Plan)
	switch {
	case judged:
	case change.Before == nil:
		k.fail(o.Address, finding.Plan, &finding.Finding{Cause: finding.NotFound, Method: locate.Read})
	case len(differences) == 0:
		k.fail(o.Address, finding.Plan, restless(change))
	default:
		k.fail(o.Address, finding.Plan, k.findingsOf(o, differences, comparison{
			lead: "the second plan is not empty: ", wantLabel: wantedByPlan, gotLabel: "Read gave",
			judge: func(d delta.Difference) (finding.Cause, locate.Method) {
				cause := d.CauseAfterCreate()
				if k.Session.Config().Written(tfconf.ParseAddress(o.Address)).Field(d.Path[0]) == nil {
					cause = d.CauseIfLeftOut()
				}
				if cause == finding.Lost && k.Fields(o.Type).IsSecret(d.Attribute) {
					return finding.Emptied, locate.Read
				}
				return cause, cause.Method(locate.Create, locate.Read)
			},
		})...)
	}
}

// restless words a plan that changes no known value.
func restless(change *tfjson.Change) *finding.Finding {
	f := &finding.Finding{Cause: finding.Restless, Method: locate.Schema}
	f.Reason = "the second plan is not empty: " + f.Cause.Reason()
	for _, path := range delta.Unknowns(change.AfterUnknown) {
		f.Evidence = append(f.Evidence, finding.Evidence{Attribute: path[0], At: strings.Join(path, ".")})
	}
	return f
}
