package ledger

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A tracer works out where each object in a state came from.
type tracer struct {
	Observation
	history
	// keys are those of the state's objects, in its order.
	keys []Key
	// old are the record's entries, which the maps below index.
	old               []Entry
	atAddress, withID map[string][]int
	// destination gives where moved blocks take each old address.
	destination map[string]string
	// command is zero if none was running.
	command       Command
	discontinuity Doubt
	// witnessed says that every change to the state is the command's: tfdev read the state
	// just before and just after, and the command is not one that can put anything there.
	witnessed bool

	// created holds the addresses of the objects that the command is proven to have made.
	created map[string]bool
	// departed are the old entries that are nowhere in the state, and whose deletion was not reported.
	departed []Entry
}

func newTracer(r Record, seen Observation, keys []Key, discontinuity Doubt) *tracer {
	t := &tracer{
		Observation: seen, history: historyOf(seen.Events), keys: keys, old: r.Objects, discontinuity: discontinuity,
		atAddress: map[string][]int{}, withID: map[string][]int{}, created: map[string]bool{},
		destination: map[string]string{},
	}
	if r.Running != nil {
		t.command = *r.Running
		t.witnessed = seen.Ending != Unwitnessed && discontinuity == "" && t.command.Kind != AnyChange
	}
	for i, e := range t.old {
		t.atAddress[e.Address] = append(t.atAddress[e.Address], i)
		t.withID[e.Type+e.Fingerprint] = append(t.withID[e.Type+e.Fingerprint], i)
		if len(t.Lifecycle.Moves) > 0 {
			t.destination[e.Address] = t.Lifecycle.FinalName(tfconf.ParseAddress(e.Address)).String()
		}
	}
	return t
}

// entries returns one for each object in the state.
func (t *tracer) entries() []Entry {
	predecessors := make([][]int, len(t.keys))
	continued := map[int]bool{}
	for i, o := range t.State.Objects {
		if t.sawCreated(o, t.keys[i]) {
			t.created[o.Address] = true
			continue
		}
		predecessors[i] = t.predecessors(t.keys[i])
		for _, old := range predecessors[i] {
			continued[old] = true
		}
	}
	for i, e := range t.old {
		knownGone := t.deleted[e.Address] || e.Origin == Deleted
		if !continued[i] && !knownGone {
			t.departed = append(t.departed, e)
		}
	}
	entries := make([]Entry, len(t.keys))
	for i, o := range t.State.Objects {
		switch {
		case t.created[o.Address] && o.Deposed == "":
			entries[i] = t.createdEntry(t.keys[i])
		case len(predecessors[i]) > 0:
			entries[i] = t.continuedEntry(t.keys[i], predecessors[i])
		default:
			entries[i] = t.newEntry(t.keys[i])
		}
	}
	return entries
}

// sawCreated reports whether the engine's events prove that the command made this very object.
func (t *tracer) sawCreated(o *tfstate.Object, key Key) bool {
	if o.Deposed != "" || t.discontinuity != "" {
		return false
	}
	switch c := t.creations[o.Address]; c.last {
	case CreateComplete:
		if c.id != "" {
			return c.id == o.ID()
		}
		// With no id to go by, something else may have taken the address since a kill.
		return t.witnessed
	case CreateFailed:
		// What a failed Create saves is tainted. So may be the object that it was to replace.
		isTheOldOne := len(t.sameObjectAt(t.source(o.Address), key)) > 0 && !t.deleted[o.Address]
		return t.witnessed && o.Status == "tainted" && !isTheOldOne
	}
	return false
}

// source returns where the object at an address was before the command's moves. It is empty if nothing was.
func (t *tracer) source(address string) string {
	if from, moved := t.movedFrom[address]; moved {
		return from
	}
	if t.movedAway[address] {
		return ""
	}
	return address
}

// sameObjectAt lists the old entries at an address that have the key's id, in the same account.
func (t *tracer) sameObjectAt(address string, key Key) []int {
	key.Address = address
	return t.oldWhere(t.atAddress[address], func(e Entry) bool { return e.Key == key })
}

func (t *tracer) oldWhere(among []int, matches func(Entry) bool) (found []int) {
	for _, i := range among {
		if matches(t.old[i]) {
			found = append(found, i)
		}
	}
	return found
}

// predecessors lists the old entries that are proven to be this object. Several mean that it is one of them.
func (t *tracer) predecessors(key Key) []int {
	reportsMoves := t.command.Kind == OwnApply || t.command.Kind == OwnDestroy
	if t.witnessed && reportsMoves {
		// Whatever the command did not create stays where it was, or goes where the plan said; its id may change.
		source := t.source(key.Address)
		if same := t.sameObjectAt(source, key); len(same) > 0 {
			return same
		}
		if found := t.atAddress[source]; len(found) > 0 || t.imported[key.Address] {
			return found
		}
		// A plan that fails half-way does not announce its moves.
	}
	if found := t.sameIDByKnownWay(key); len(found) > 0 {
		return found
	}
	if t.witnessed {
		return t.movedOrUpdated(key)
	}
	return nil
}

// sameIDByKnownWay lists the old entries with the key's id and account, that were here or had a reason to come here.
func (t *tracer) sameIDByKnownWay(key Key) []int {
	userMoved := t.witnessed && (t.command.Kind == UserMove || t.command.Kind == UserApply)
	return t.oldWhere(t.withID[key.Type+key.Fingerprint], func(e Entry) bool {
		switch {
		case e.Key == key:
			return true
		case e.Alias != key.Alias, slices.Contains(t.keys, e.Key):
			return false // It is in another account, or still in its place.
		case e.Address == t.movedFrom[key.Address], t.leadsTo(e.Address, key.Address):
			return true
		}
		return userMoved && !t.mayImport(key.Address)
	})
}

// movedOrUpdated lists the old entries that a command with no events may have turned into this object.
func (t *tracer) movedOrUpdated(key Key) (found []int) {
	mayStay := t.command.Kind == UserApply || t.command.Kind == NoNewObjects || t.command.Kind == UserImport
	mayMove := (t.command.Kind == UserApply || t.command.Kind == NoNewObjects) && !t.mayImport(key.Address)
	for i, e := range t.old {
		stayed := mayStay && e.Address == key.Address
		moved := mayMove && t.leadsTo(e.Address, key.Address) && !slices.Contains(t.keys, e.Key)
		if stayed || moved {
			found = append(found, i)
		}
	}
	return found
}

// leadsTo reports whether the engine takes an object from one address to the other:
// by moved blocks, or by itself when count is added to a resource or taken off it.
func (t *tracer) leadsTo(from, to string) bool {
	return t.destination[from] == to || strings.TrimSuffix(from, "[0]") == strings.TrimSuffix(to, "[0]")
}

func (t *tracer) mayImport(address string) bool {
	a := tfconf.ParseAddress(address)
	covers := func(target string) bool { return tfconf.ParseAddress(target).Covers(a) }
	switch t.command.Kind {
	case UserImport:
		return true
	case UserApply:
		// The block may have been saved after tfdev read the files, and before the engine did.
		return t.Lifecycle.Imported(a) || slices.ContainsFunc(t.command.Imports, covers)
	}
	return t.imported[address] || slices.ContainsFunc(t.command.Imports, covers)
}
