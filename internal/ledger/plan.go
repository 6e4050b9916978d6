package ledger

import (
	"cmp"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Doomed lists the objects that a destroy takes: those that are not kept, and that it is
// aimed at or that depend on one that it is aimed at.
func (verdicts Verdicts) Doomed(aimedAt func(*tfstate.Object) bool) (doomed []*tfstate.Object) {
	going := map[string]bool{}
	for _, v := range verdicts {
		if v.Kept == NotKept && aimedAt(v.Object) {
			going[tfconf.ParseAddress(v.Object.Address).Resource()] = true
		}
	}
	for _, v := range verdicts {
		// The state's dependencies are transitive, so one pass finds every dependent.
		dependent := slices.ContainsFunc(v.Object.Dependencies, func(resource string) bool { return going[resource] })
		if v.Kept == NotKept && (aimedAt(v.Object) || dependent) {
			doomed = append(doomed, v.Object)
		}
	}
	return doomed
}

// Undeclared lists the objects that are not kept and have no resource block, which any apply destroys.
func (verdicts Verdicts) Undeclared(lifecycle tfconf.Lifecycle) (objects []*tfstate.Object) {
	for _, v := range verdicts {
		_, declared := lifecycle.Block(tfconf.ParseAddress(v.Object.Address))
		if v.Kept == NotKept && !declared {
			objects = append(objects, v.Object)
		}
	}
	return objects
}

// Targets names the doomed objects for -target, a whole resource at a time
// where it can. It returns none when they are all the objects there are.
func (verdicts Verdicts) Targets(doomed []*tfstate.Object) (targets []string) {
	if len(doomed) == len(verdicts) {
		return nil
	}
	staying := map[string]int{}
	for _, v := range verdicts {
		staying[v.Object.Resource()]++
	}
	for _, o := range doomed {
		staying[o.Resource()]--
	}
	for _, o := range doomed {
		if staying[o.Resource()] == 0 {
			targets = append(targets, o.Resource())
		} else {
			targets = append(targets, o.Address)
		}
	}
	return slices.Compact(targets)
}

// A Change is what a plan has in store for one object.
type Change struct {
	Address string
	// From is its address in the state, if the plan moves it.
	From string
	// Action is Replace in either order: the engine's messages do not tell create_before_destroy apart.
	Action    report.Action
	Importing bool
	// Tainted says that it is replaced because an earlier apply failed.
	Tainted bool
}

func (c Change) addressInState() string { return cmp.Or(c.From, c.Address) }

// An Objection is a change that must not be applied, and why.
type Objection struct {
	Change
	Kept report.Kept
}

const unchecked = "it was not in the state that tfdev checked"

// CheckDestroy returns the objections to the plan of a destroy. It may delete objects that are not kept, and no more.
func (verdicts Verdicts) CheckDestroy(plan []Change) (objections []Objection) {
	index := verdicts.ByAddress()
	for _, change := range plan {
		v, judged := index[change.addressInState()]
		why := v.Why()
		switch {
		case !slices.Contains([]report.Action{report.Delete, report.Replace, report.Forget}, change.Action):
			continue
		case !judged:
			why = unchecked
		case v.Kept != NotKept:
		case change.Action != report.Delete:
			why = "the engine would drop it from the state, and not destroy it"
		default:
			continue
		}
		objections = append(objections, Objection{change, report.Kept{Address: change.addressInState(), Why: why}})
	}
	return objections
}

// CheckApply returns the objections to the plan of an apply, which may not destroy, replace or drop a kept object.
// released are the targets of removed blocks, by which the user asks for an object to be dropped.
func (verdicts Verdicts) CheckApply(plan []Change, released []tfconf.Address) (objections []Objection) {
	index, toKept := verdicts.ByAddress(), verdicts.KeptChanges(plan)
	for _, change := range plan {
		asked := tfconf.AnyCovers(released, tfconf.ParseAddress(change.Address))
		harms := change.Action == report.Delete || change.Action == report.Replace ||
			change.Action == report.Forget && !asked
		kept, isKept := toKept[change.Address]
		if _, judged := index[change.addressInState()]; !judged && !isKept {
			kept, isKept = report.Kept{Address: change.addressInState(), Why: unchecked}, true
		}
		if isKept && harms {
			objections = append(objections, Objection{change, kept})
		}
	}
	return objections
}

// KeptChanges picks out the changes to kept objects, and to those that the plan imports, by their planned address.
func (verdicts Verdicts) KeptChanges(plan []Change) map[string]report.Kept {
	index, toKept := verdicts.ByAddress(), map[string]report.Kept{}
	for _, change := range plan {
		address := change.addressInState()
		if change.Importing {
			toKept[change.Address] = report.Kept{Address: address, Why: "being imported"}
		} else if v := index[address]; v.Kept != NotKept {
			toKept[change.Address] = report.Kept{Address: address, Why: v.Why()}
		}
	}
	return toKept
}
