package check

import (
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// apply creates the objects, and gives each a row. It fails only if there is nothing to go on with.
func (k *checker) apply(ctx context.Context) error {
	result, err := k.Apply(ctx, k.build, k.applyOptions(workspace.Variation{}))
	problems, planned := report.ProblemsOf(err), engine.Addresses(result.Planned, report.Create)
	// A plan that fails for one resource applies none, so the others get a turn without it.
	for err != nil && len(result.Changes) == 0 && ctx.Err() == nil && k.narrow(problems) {
		result, err = k.Apply(ctx, k.build, k.applyOptions(workspace.Variation{}))
		problems, planned = append(problems, report.ProblemsOf(err)...), append(planned, engine.Addresses(result.Planned, report.Create)...)
	}
	for _, address := range slices.Concat(tfstate.Addresses(k.Ours()), planned, blamed(problems)) {
		if k.schema.Of("resource", tfconf.ParseAddress(address).Type()) != nil {
			k.table.add(address)
		}
	}
	if err != nil && len(planned)+len(blamed(problems)) == 0 {
		k.table = Table{}
		return err
	}
	for _, row := range k.table.Resources {
		if cause := about(problems, row.Address); cause != nil {
			k.failWith(row.Address, Apply, locate.Create, "", cause, "")
		}
	}
	for _, verdict := range k.Verdicts(workspace.Rebuild) {
		if verdict.Kept == ledger.NotKept {
			continue
		}
		reason := "it is protected (" + verdict.Why() + ")"
		if k.trial.Made(verdict.Object.Address) && verdict.Kept != ledger.WasImported {
			reason += ", so it stays, though this check created it"
		}
		for _, check := range k.table.Checks {
			k.skip(verdict.Object.Address, check, reason)
		}
	}
	for _, row := range k.table.Resources {
		rest := []Check{Plan, Import, Update}
		switch o := k.State().Find(row.Address); {
		case o == nil:
			rest = k.table.Checks
		case o.Status == "" && !k.table.is(row.Address, Apply, Failed):
			k.pass(row.Address, Apply)
			continue
		}
		for _, check := range rest {
			k.skip(row.Address, check, "the apply did not create it whole")
		}
	}
	k.keepOthers(problems)
	return nil
}

func (k *checker) applyOptions(v workspace.Variation) workspace.ApplyOptions {
	return workspace.ApplyOptions{Variation: v, Targets: k.narrowed, Trial: k.trial}
}

// blamed lists the objects that errors name.
func blamed(problems report.Problems) (addresses []string) {
	for _, p := range problems {
		for _, address := range p.Objects {
			if a := tfconf.ParseAddress(address); !p.Warning && len(a) >= 2 && !a.IsData() {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

// narrow aims later applies at the resources that have not failed, and do not depend on one that has.
// It reports whether that leaves out any more than before, and leaves in any.
func (k *checker) narrow(problems report.Problems) bool {
	var failed, all, targets []string
	for _, address := range blamed(problems) {
		failed = append(failed, tfconf.ParseAddress(address).Resource())
	}
	for _, module := range k.Config().Modules {
		for _, block := range module.Find("resource") {
			a := append(slices.Clone(module.Path), tfconf.Step{Name: block.Labels[0]}, tfconf.Step{Name: block.Labels[1]})
			if all = append(all, a.Resource()); !slices.ContainsFunc(append(k.Config().Needs(a).Resources, a.Resource()), func(name string) bool { return slices.Contains(failed, name) }) {
				targets = append(targets, a.Resource())
			}
		}
	}
	if k.narrowed != nil {
		all = k.narrowed
	}
	if len(targets) == 0 || len(targets) == len(all) {
		return false
	}
	k.narrowed = targets
	return true
}

// keepOthers adds the errors that are about no row to the findings, as they are.
func (k *checker) keepOthers(problems report.Problems) {
	for _, p := range problems {
		again := slices.ContainsFunc(k.findings, func(f *report.Problem) bool { return f.What == p.What && f.Detail == p.Detail })
		if !p.Warning && !again && !slices.ContainsFunc(p.Objects, func(address string) bool { return k.table.index[address] != nil }) {
			k.findings, k.table.broken = append(k.findings, p), true
		}
	}
}

// update applies a second set of values, and plans again to see that Read finds them.
func (k *checker) update(ctx context.Context, file string) error {
	updated := workspace.Variation{Vars: []tfconf.Var{{File: file}}}
	candidates := k.due(Update, k.Ours())
	result, err := k.Apply(ctx, k.build, k.applyOptions(updated))
	problems := report.ProblemsOf(err)
	for _, o := range candidates {
		i := slices.IndexFunc(result.Changes, func(c report.Change) bool { return c.Address == o.Address })
		switch cause := about(problems, o.Address); {
		case cause != nil:
			k.failWith(o.Address, Update, locate.Update, "", cause, "")
		case i < 0 && err != nil:
			k.skip(o.Address, Update, "the apply failed before it came to this object")
		case i < 0:
			k.skip(o.Address, Update, "the file changes nothing in it")
		case result.Changes[i].Action != report.Update:
			k.skip(o.Address, Update, "the change replaces or removes it, so Update is not called")
		}
	}
	k.keepOthers(problems)
	return k.planFor(ctx, Update, updated, func(o *tfstate.Object, change planned) Result {
		// What the plan check has named is no news here.
		if earlier := k.table.index[o.Address].Results[Plan]; earlier.Status == Failed {
			change.differences = slices.DeleteFunc(change.differences, func(d difference) bool {
				return slices.ContainsFunc(earlier.Differences, func(a report.Attribute) bool { return a.Name == d.name() })
			})
			if len(change.differences) == 0 {
				return Result{Status: Skipped, Reason: "its plan is never empty"}
			}
		}
		return Result{
			Reason: "the changed value is not read back, so the next plan makes the change again", Differences: k.words(o, change.differences), Method: locate.Update,
			Fix: "It must send every attribute that can change in place to the API, and not only save the plan as the state.",
		}
	})
}
