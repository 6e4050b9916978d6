package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An Observation is a state as it was just read, and what is known of how it came to be so.
type Observation struct {
	State *tfstate.State
	Place Place
	// OldPlaceInUse is as Record.Displacement takes it.
	OldPlaceInUse bool
	// Last is tfdev's copy of the state that the record describes. It supplies ids, and may be nil.
	Last *tfstate.State

	// Events and Ending are those of the record's running command, if it has one.
	Events []Event
	Ending Ending

	Lifecycle tfconf.Lifecycle
	// Unparsed says that some of the configuration could not be read. It can then add a guard, but not lift one.
	Unparsed bool
	Time     time.Time
}

// News is what an Update found that the user must hear of, or that must not be lost.
type News struct {
	// Discontinuity is set if the state is not the one that the record was about.
	Discontinuity Doubt
	// Strays are those that were not known before.
	Strays []Stray
	// Unexplained says that objects have left the state with no command of tfdev's to show for it.
	// The last copy may then be their only record.
	Unexplained bool
}

// Update returns the record brought up to date with a state.
func (r Record) Update(seen Observation) (Record, News) {
	keys := make([]Key, len(seen.State.Objects))
	for i, o := range seen.State.Objects {
		keys[i] = keyOf(o)
	}
	if r.Place == (Place{}) {
		r = r.withAliases(keys)
	}
	r = r.withSteadyKeys(seen.State, keys)
	news := News{Discontinuity: r.discontinuity(seen, keys)}
	if news.Discontinuity != "" {
		r = r.Disowned(news.Discontinuity)
	}
	t := newTracer(r, seen, keys, news.Discontinuity)
	entries := t.entries()
	for i, o := range seen.State.Objects {
		entries[i].Attributes = attributesOf(o)
	}

	next := r
	next.Place, next.Lineage, next.Serial = seen.Place, seen.State.Lineage, seen.State.Serial
	next.Objects, next.Running = withGuards(entries, seen), nil
	next.Accepted = r.stillAccepted(seen, news.Discontinuity)
	next.Applied = r.lastApply(seen, news.Discontinuity)
	if news.Discontinuity == WorkspaceCopied {
		// The original answers for them.
		next.Strays = nil
		return next, news
	}
	news.Strays = remember(nil, t.strays(), seen.State)
	news.Unexplained = !t.witnessed && len(t.departed) > 0
	next.Strays = remember(r.Strays, news.Strays, seen.State)
	return next, news
}

// withAliases fills in what a record of format 1 does not have.
func (r Record) withAliases(keys []Key) Record {
	aliases := map[string]string{}
	for _, key := range keys {
		aliases[key.Address] = key.Alias
	}
	r.Objects = slices.Clone(r.Objects)
	for i, e := range r.Objects {
		r.Objects[i].Alias = aliases[e.Address]
	}
	return r
}

// withSteadyKeys gives an entry its object's new fingerprint, if only the identity has come or gone.
func (r Record) withSteadyKeys(state *tfstate.State, keys []Key) Record {
	now := map[[2]string]string{}
	for i, o := range state.Objects {
		if o.ID() == "" {
			now[[2]string{o.Address, attributesOf(o)}] = keys[i].Fingerprint
		}
	}
	r.Objects = slices.Clone(r.Objects)
	for i, e := range r.Objects {
		if fingerprint, same := now[[2]string{e.Address, cmp.Or(e.Attributes, e.Fingerprint)}]; same {
			r.Objects[i].Fingerprint = fingerprint
		}
	}
	return r
}

func attributesOf(o *tfstate.Object) string {
	if o.ID() != "" {
		return ""
	}
	return private.Digest(o.Attributes)
}

// discontinuity says why the state is not the recorded one or a later form of it. It is empty if it is.
func (r Record) discontinuity(seen Observation, keys []Key) Doubt {
	if displacement := r.Displacement(seen.Place, seen.OldPlaceInUse); displacement != "" {
		return displacement
	}
	if len(r.Objects) == 0 {
		return "" // There is nothing to lose, and nothing to claim by mistake.
	}
	sameObjects := slices.EqualFunc(r.Objects, keys, func(e Entry, key Key) bool { return e.Key == key })
	// The engine raises the serial with every change, so an equal one with other objects is another branch.
	older := seen.State.Serial < r.Serial || seen.State.Serial == r.Serial && !sameObjects
	if seen.State.Lineage != r.Lineage || older {
		return StateReplaced
	}
	return ""
}

// stillAccepted reports whether tfdev may work in the state without being told to.
func (r Record) stillAccepted(seen Observation, discontinuity Doubt) bool {
	switch {
	case len(seen.State.Objects) == 0:
		return true
	case discontinuity != "":
		return false
	case len(r.Objects) == 0:
		// tfdev saw it empty, but what has filled it since must be a command of tfdev's.
		return r.Accepted && r.Running != nil
	}
	return r.Accepted
}

// lastApply returns the apply whose build and configuration fit the state best.
func (r Record) lastApply(seen Observation, discontinuity Doubt) Apply {
	noState := seen.State.Lineage == "" && len(seen.State.Objects) == 0
	sameLineage := seen.State.Lineage == r.Lineage
	if noState || discontinuity != "" && !sameLineage {
		return Apply{}
	}
	wrote := !sameLineage || seen.State.Serial != r.Serial
	if r.Running != nil && r.Running.Apply.Build != "" && (wrote || seen.Ending == Succeeded) {
		return r.Running.Apply
	}
	return r.Applied
}

// withGuards notes each object's guard, so that it outlasts the block.
func withGuards(entries []Entry, seen Observation) []Entry {
	for i, e := range entries {
		guard, declared := seen.Lifecycle.Block(tfconf.ParseAddress(e.Address))
		if guard != tfconf.NoGuard || declared && !seen.Unparsed {
			entries[i].Guard = guard
		}
	}
	return entries
}
