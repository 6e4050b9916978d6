package check

import (
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/ledger"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// checkApply creates the objects, and gives each a row. It fails only if there is nothing to go on with.
func (k *checker) checkApply(ctx context.Context) error {
	planned, problems, err := k.applyWhatCanBe(ctx)
	named := slices.Concat(planned, objectsInErrors(problems))
	if err != nil && len(named) == 0 {
		return err
	}
	for _, address := range slices.Concat(tfstate.Addresses(k.session.ProviderObjects()), named) {
		if k.schema.Of("resource", tfconf.ParseAddress(address).Type()) != nil {
			k.table.add(address)
		}
	}
	for _, row := range k.table.Resources {
		if cause := errorAbout(problems, row.Address); cause != nil {
			k.failWith(row.Address, Apply, cause, Result{Method: locate.Create})
		}
	}
	k.skipProtected()
	for _, row := range k.table.Resources {
		k.judgeApply(row.Address)
	}
	k.keepUnplaced(problems)
	return nil
}

// applyWhatCanBe applies the workspace. A plan that fails for one resource applies none, so the others then get
// a turn without it. It returns what every try planned to create, the problems of every try, and the last one's error.
func (k *checker) applyWhatCanBe(ctx context.Context) (planned []string, problems report.Problems, _ error) {
	for {
		result, err := k.apply(ctx, k.build, workspace.Variation{})
		planned = append(planned, engine.Addresses(result.Planned, report.Create)...)
		problems = append(problems, report.ProblemsOf(err)...)
		planFailed := err != nil && len(result.Changes) == 0 && ctx.Err() == nil
		if !planFailed || !k.narrow(problems) {
			return planned, problems, err
		}
	}
}

func (k *checker) apply(ctx context.Context, b build.Build, v workspace.Variation) (workspace.Result, error) {
	return k.session.Apply(ctx, b, workspace.ApplyOptions{Variation: v, Targets: k.narrowed, Trial: k.trial})
}

func (k *checker) skipProtected() {
	for _, verdict := range k.session.Verdicts(workspace.Rebuild) {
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
	o := k.session.State().Find(address)
	if o != nil && o.Status == "" && !k.table.is(address, Apply, Failed) {
		k.pass(address, Apply)
		return
	}
	impossible := k.table.Checks
	if o != nil {
		// One that was half made can still be destroyed.
		impossible = []Check{Plan, Import, Update}
	}
	for _, check := range impossible {
		k.skip(address, check, "the apply did not create it whole")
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

	config := k.session.Config()
	var before, targets []string
	for _, module := range config.Modules {
		for _, block := range module.Find("resource") {
			a := module.Address(block)
			before = append(before, a.Resource())
			if !hasFailed(a.Resource()) && !slices.ContainsFunc(config.Needs(a).Resources, hasFailed) {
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
