package ledger

import (
	"slices"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A keeper extends the verdicts to whatever a kept object rests on, or may itself be.
type keeper struct {
	verdicts Verdicts
	rules    Rules
	// objects and data index the state by resource, under every name that moved blocks give it.
	objects map[string][]int
	data    map[string][]*tfstate.Object
	// queue holds the kept objects that have yet to be looked into.
	queue []int
	// free holds those that are not kept so far.
	free []int
}

func keepNeeded(verdicts Verdicts, state *tfstate.State, rules Rules) {
	k := &keeper{verdicts: verdicts, rules: rules, objects: map[string][]int{}, data: map[string][]*tfstate.Object{}}
	for i, v := range verdicts {
		switch v.Kept {
		case NotKept:
			k.free = append(k.free, i)
		case IsDeleted: // It is gone, so it needs nothing.
		default:
			k.queue = append(k.queue, i)
		}
	}
	if len(k.free) == 0 || len(k.queue)+len(rules.Lifecycle.Imports) == 0 {
		return
	}
	k.index(state)
	k.drain()
	// An import that has yet to be applied has no object to speak for it.
	for _, block := range rules.Lifecycle.Imports {
		k.keepResources(block.Needs.Resources, IsNamedForImport, block.To.String())
		k.keepMentioned(mentionsInImport(block), IsNamedForImport, block.To.String())
	}
	k.drain()
}

func (k *keeper) index(state *tfstate.State) {
	for i, o := range state.Objects {
		for _, a := range k.rules.Lifecycle.Names(tfconf.ParseAddress(o.Address)) {
			k.objects[a.Resource()] = append(k.objects[a.Resource()], i)
		}
	}
	for _, d := range state.Data {
		name := tfconf.ParseAddress(d.Address).Resource()
		k.data[name] = append(k.data[name], d)
	}
}

func (k *keeper) drain() {
	for ; len(k.queue) > 0 && len(k.free) > 0; k.queue = k.queue[1:] {
		o := k.verdicts[k.queue[0]].Object
		k.keepWhere(MayBeSame, o.Address, func(other *tfstate.Object) bool { return mayBeSame(o, other) })
		needs := k.rules.Needs(k.rules.Lifecycle.FinalName(tfconf.ParseAddress(o.Address)))
		k.keepResources(slices.Concat(o.Dependencies, needs.Resources), IsNeeded, o.Address)
		k.keepMentioned(mentionsIn(o, needs.Values), IsNeeded, o.Address)
	}
}

// keepResources keeps the objects of some resources, and those that some data sources have read.
func (k *keeper) keepResources(resources []string, reason Reason, needer string) {
	for _, resource := range resources {
		for _, i := range k.objects[resource] {
			k.keep(i, reason, needer)
		}
		for _, d := range k.data[resource] {
			k.keepMentioned(mentionsIn(d, nil), reason, needer)
		}
	}
}

func (k *keeper) keepMentioned(m mentions, reason Reason, needer string) {
	k.keepWhere(reason, needer, m.include)
}

func (k *keeper) keepWhere(reason Reason, needer string, matches func(*tfstate.Object) bool) {
	for _, i := range k.free {
		if k.verdicts[i].Kept == NotKept && matches(k.verdicts[i].Object) {
			k.keep(i, reason, needer)
		}
	}
	k.free = slices.DeleteFunc(k.free, func(i int) bool { return k.verdicts[i].Kept != NotKept })
}

func (k *keeper) keep(i int, reason Reason, needer string) {
	if k.verdicts[i].Kept == NotKept {
		k.verdicts[i].Kept, k.verdicts[i].For = reason, needer
		k.queue = append(k.queue, i)
	}
}

// mayBeSame reports whether destroying one entry of a state could destroy the other's object.
// Two provider blocks may lead to one account, so their aliases prove nothing.
func mayBeSame(a, b *tfstate.Object) bool {
	switch {
	case a.Address == b.Address:
		return true // One is deposed, and the engine targets an address as a whole.
	case a.Type != b.Type:
		return false
	case a.ID() != "" && b.ID() != "":
		return a.ID() == b.ID()
	case len(a.Identity) > 0 && len(b.Identity) > 0:
		return tfstate.Display(a.Identity) == tfstate.Display(b.Identity)
	}
	// With nothing made to tell them apart, they may be one if they share a name, or differ in nothing that both have.
	differ := false
	for name, value := range a.Attributes {
		other := b.Attributes[name]
		if tfstate.Zero(value) || tfstate.Zero(other) {
			continue
		}
		equal := tfstate.Display(value) == tfstate.Display(other)
		if equal && name == "name" {
			return true
		}
		differ = differ || !equal
	}
	return !differ
}
