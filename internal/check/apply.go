package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// aim narrows the applies to the resources that --type picks. The engine adds what those depend on.
func (k *checker) aim() error {
	k.narrowed = nil
	if len(k.opts.Types) == 0 {
		return nil
	}
	for _, a := range k.Session.Config().Resources() {
		if k.isToCheck(a.Type()) {
			k.narrowed = append(k.narrowed, a.Resource())
		}
	}
	if k.narrowed == nil {
		return k.nothingToCheck()
	}
	return nil
}

func (k *checker) isToCheck(typeName string) bool {
	return k.Schema.Of("resource", typeName) != nil && k.opts.wants(typeName)
}

// checkApply creates the objects, and gives each a row. It fails only if there is nothing to go on with.
func (k *checker) checkApply(ctx context.Context) error {
	planned, problems, err := k.applyWhatCanBe(ctx)
	k.applied = k.Session.State()
	named := slices.Concat(planned, objectsInErrors(problems))
	if err != nil && len(named) == 0 {
		return err
	}
	for _, address := range slices.Concat(tfstate.Addresses(k.Session.ProviderObjects()), named) {
		if k.isToCheck(tfconf.ParseAddress(address).Type()) {
			k.table.add(address)
		}
	}
	for _, row := range k.table.Resources {
		cause := lab.ErrorAbout(problems, row.Address)
		switch {
		case cause == nil:
		case slices.Contains(planned, row.Address):
			k.failWrite(ctx, row.Address, finding.Apply, cause, nil)
		default:
			k.failPlanning(row.Address, finding.Apply, cause)
		}
	}
	k.skipProtected()
	k.noteSet(k.objects(), k.applied)
	for _, row := range k.table.Resources {
		k.judgeApply(row.Address)
	}
	k.keepUnplaced(problems)
	return nil
}

// failPlanning records an error from before any Create or Update was called.
func (k *checker) failPlanning(address string, check finding.Check, cause *report.Problem) {
	method, place := k.Planner(k.table.index[address].Type, cause, false)
	k.failWith(address, check, cause, finding.Finding{Method: method, Place: cmp.Or(place, cause.Place)})
}

// failWrite records an error of Create or, for an object that was there before, of Update.
func (k *checker) failWrite(
	ctx context.Context, address string, check finding.Check, cause *report.Problem, before *tfstate.Object,
) {
	f, o := finding.Finding{Method: locate.Create}, k.Session.State().Find(address)
	if before != nil {
		f.Method = locate.Update
	}
	if o == nil && before == nil {
		f.Fix = "It saved no id, so if it got as far as making the object, that is left behind. " + finding.HalfCreated.Fix()
	}
	if o != nil && lab.IsInconsistent(cause) {
		if findings := k.inconsistencies(ctx, o, before, f.Method); len(findings) > 0 {
			k.fail(address, check, findings...)
			return
		}
	}
	k.failWith(address, check, cause, f)
}

// inconsistencies tells how a result differs from its plan. The engine has saved the result, and reports a list
// element by element, so a new plan over the result says more than its error does.
func (k *checker) inconsistencies(ctx context.Context, o, before *tfstate.Object, method locate.Method) finding.List {
	objects := []*tfstate.Object{o}
	op := engine.Op{NoRefresh: true, Targets: lab.Targets(objects)}
	plan, _, _ := k.Plan(ctx, k.variation, append(k.Around(objects), o), op)
	if plan == nil {
		return nil // The engine's own error will do.
	}
	differences := delta.Planned(k.Fields(o.Type).Type, engine.ByAddress(plan.ResourceChanges)[o.Address])
	return k.findingsOf(o, differences, comparison{
		lead: "inconsistent result after apply: ", wantLabel: "planned", gotLabel: string(method) + " gave",
		judge: func(d delta.Difference) (finding.Cause, locate.Method) {
			if before == nil {
				return d.CauseAfterCreate(), method
			}
			return d.CauseAfterUpdate(delta.At(before.Attributes, d.Path...)), method
		},
	})
}

// applyWhatCanBe applies the workspace. A plan that fails for one resource applies none, so the others then get
// a turn without it. It returns what every try planned to create, the problems of every try, and the last one's error.
func (k *checker) applyWhatCanBe(ctx context.Context) (planned []string, problems report.Problems, _ error) {
	for {
		result, err := k.apply(ctx, k.Build, workspace.Variation{})
		planned = append(planned, engine.Addresses(result.Planned, report.Create)...)
		problems = append(problems, report.ProblemsOf(err)...)
		planFailed := err != nil && len(result.Changes) == 0 && ctx.Err() == nil
		if !planFailed || !k.narrow(problems) {
			return planned, problems, err
		}
	}
}

func (k *checker) apply(ctx context.Context, b build.Build, v workspace.Variation) (workspace.Result, error) {
	k.variation = v
	result, err := k.Session.Apply(ctx, b, workspace.ApplyOptions{Variation: v, Targets: k.narrowed, Trial: k.trial})
	k.hear(k.Session.LastLog())
	return result, err
}

func (k *checker) skipProtected() {
	for _, verdict := range k.Session.Verdicts(workspace.Rebuild) {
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
}

func (k *checker) judgeApply(address string) {
	o := k.Session.State().Find(address)
	if o != nil && o.Status == "" && !k.table.is(address, finding.Apply, Failed) {
		k.pass(address, finding.Apply)
		return
	}
	impossible := k.table.Checks
	if o != nil {
		// One that was half made can still be destroyed.
		impossible = []finding.Check{finding.Plan, finding.Import, finding.Refresh, finding.Update}
	}
	for _, check := range impossible {
		k.unknown(address, check, "the apply did not create it whole")
	}
}

// objectsInErrors lists the objects that errors name.
func objectsInErrors(problems report.Problems) (addresses []string) {
	for _, p := range problems {
		for _, address := range p.Objects {
			a := tfconf.ParseAddress(address)
			if !p.Warning && a.Type() != "" && !a.IsData() {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

// narrow aims later applies at the resources that have not failed, and do not depend on one that has.
// It reports whether that leaves out any more than before, and leaves in any.
func (k *checker) narrow(problems report.Problems) bool {
	failed := map[string]bool{}
	for _, address := range objectsInErrors(problems) {
		failed[tfconf.ParseAddress(address).Resource()] = true
	}
	hasFailed := func(resource string) bool { return failed[resource] }

	config := k.Session.Config()
	var before, targets []string
	for _, module := range config.Modules {
		for _, block := range module.Find("resource") {
			a := module.Address(block)
			before = append(before, a.Resource())
			isAimedAt := k.narrowed == nil || slices.Contains(k.narrowed, a.Resource())
			if isAimedAt && !hasFailed(a.Resource()) && !slices.ContainsFunc(config.Needs(a).Resources, hasFailed) {
				targets = append(targets, a.Resource())
			}
		}
	}
	if k.narrowed != nil {
		before = k.narrowed
	}
	if len(targets) == 0 || len(targets) == len(before) {
		return false
	}
	k.narrowed = targets
	return true
}
