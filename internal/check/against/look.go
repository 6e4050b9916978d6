package against

import (
	"context"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// An answer is what one build made of one object: a change, or else an error.
type answer struct {
	change  *tfjson.Change
	refusal *report.Problem
}

// A view is one build's plan of the stage.
type view struct {
	// answers lacks the objects that need one which was refused.
	answers map[string]answer
	// read is what the refresh gave, and what the data sources did.
	read sample
	// refused are the blocks that the plan had to do without.
	refused []string
}

// look plans some of the stage's objects over a copy of its state. They go by their addresses in that state.
func (r *run) look(ctx context.Context, with *lab.Lab, objects []*tfstate.Object) (view, error) {
	l := looker{run: r, with: with, view: view{answers: map[string]answer{}, read: sample{}}}
	try := func(some []*tfstate.Object) (report.Problems, error) { return l.try(ctx, some) }
	err := lab.Isolate(ctx, objects, try, func(f lab.Failure) {
		if !f.InDependency {
			l.answers[f.Object.Address] = answer{refusal: f.Cause}
			l.refused = append(l.refused, resourceOf(l.plannedAs(f.Object)))
		}
	})
	return l.view, err
}

type looker struct {
	*run
	view
	with *lab.Lab
}

func (l *looker) plannedAs(o *tfstate.Object) string { return finalName(l.session.Config(), o.Address) }

func (l *looker) try(ctx context.Context, objects []*tfstate.Object) (report.Problems, error) {
	for {
		// The engine validates every block, whatever the targets.
		overlay := without(l.session.Config(), l.refused)
		records := l.recordsFor(objects)
		var targets []string
		for _, o := range slices.Concat(records, objects) {
			targets = append(targets, resourceOf(o.Address), resourceOf(l.plannedAs(o)))
		}
		op := engine.Op{Targets: slices.Compact(slices.Sorted(slices.Values(targets)))}
		plan, problems, err := l.with.Plan(ctx, workspace.Variation{Files: overlay}, records, op)
		if plan != nil {
			l.takeIn(plan, objects)
		}
		if plan != nil || err != nil {
			return nil, err
		}
		own, others := l.sort(l.trace(problems, overlay), objects)
		if len(own) > 0 {
			return own, nil
		}
		if len(others) == 0 {
			return problems, nil
		}
		l.refused = append(l.refused, others...)
	}
}

// recordsFor returns those of the objects and of what they need. What a data source needs is not known.
func (l *looker) recordsFor(objects []*tfstate.Object) []*tfstate.Object {
	needsAll, needed := slices.ContainsFunc(objects, isData), map[string]bool{}
	for _, o := range objects {
		needed[resourceOf(o.Address)] = true
		for _, resource := range l.with.Needs(o) {
			needed[resource] = true
		}
	}
	sources := l.tools.Project.Addresses()
	return slices.DeleteFunc(slices.Clone(l.session.State().Objects), func(o *tfstate.Object) bool {
		planned := l.plannedAs(o)
		isServed := l.with.Schema.Of("resource", typeOf(planned)) != nil
		isUsable := isServed && !slices.Contains(l.refused, resourceOf(planned))
		isWanted := isUsable && (needsAll || needed[resourceOf(o.Address)])
		return slices.Contains(sources, o.Provider) && !isWanted
	})
}

// sort returns an error for each of the objects that one names, and the other blocks that are named for the first time.
func (l *looker) sort(problems report.Problems, objects []*tfstate.Object) (own report.Problems, others []string) {
	for _, p := range problems {
		if p.Warning || len(p.Objects) != 1 {
			continue
		}
		named, isOwn := map[string]*report.Problem{p.Objects[0]: p}, false
		for _, o := range objects {
			if errorFor(named, o.Address) != nil || errorFor(named, l.plannedAs(o)) != nil {
				about := *p
				about.Objects, isOwn = []string{o.Address}, true
				own = append(own, &about)
			}
		}
		if block := resourceOf(p.Objects[0]); !isOwn && !slices.Contains(l.refused, block) {
			others = append(others, block)
		}
	}
	return own, others
}

func (l *looker) takeIn(plan *tfjson.Plan, objects []*tfstate.Object) {
	changes, results := engine.ByAddress(plan.ResourceChanges), sample{}
	if plan.PriorState != nil && plan.PriorState.Values != nil {
		results = valuesIn(plan.PriorState.Values.RootModule)
	}
	for _, o := range objects {
		change := changes[l.plannedAs(o)]
		switch {
		case isData(o) && results[o.Address] != nil:
			l.read[o.Address] = results[o.Address]
		case isData(o), change == nil, change.Actions.Delete():
			// Its block has gone with one that it needs.
		default:
			l.answers[o.Address] = answer{change: change}
			if change.Before != nil {
				l.read[o.Address] = change.Before
			}
		}
	}
}

func valuesIn(module *tfjson.StateModule) sample {
	values := sample{}
	if module == nil {
		return values
	}
	for _, resource := range module.Resources {
		values[resource.Address] = resource.AttributeValues
	}
	for _, child := range module.ChildModules {
		maps.Copy(values, valuesIn(child))
	}
	return values
}

// recordOf returns an object as a build's refresh left it, so that later plans need no refresh of their own.
func (v view) recordOf(o *tfstate.Object, with *lab.Lab) *tfstate.Object {
	attributes, wasRead := v.read[o.Address].(map[string]any)
	served := with.Schema.ResourceSchemas[o.Type]
	// A plan does not show the type of a dynamic value, which a record must have.
	if !wasRead || served == nil || with.Fields(o.Type).Type.HasDynamicTypes() {
		return o
	}
	return o.Refreshed(attributes, served.Version)
}
