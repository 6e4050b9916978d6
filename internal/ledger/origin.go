package ledger

import (
	"cmp"
	"slices"

	"github.com/tfdev/tfdev/internal/tfconf"
)

// createdEntry is that of a new object. It takes over the names of any that it replaced, for protect: to find.
func (t *tracer) createdEntry(key Key) Entry {
	entry := Entry{Key: key, Origin: Created}
	for _, i := range t.atAddress[t.source(key.Address)] {
		entry.addNames(t.old[i])
	}
	return entry
}

// continuedEntry is that of an object that was known. It stays Created only if every candidate was Created.
func (t *tracer) continuedEntry(key Key, predecessors []int) Entry {
	entry := t.old[predecessors[0]]
	entry.Key = key
	for _, i := range predecessors {
		entry.addNames(t.old[i])
		entry.mayBe(t.old[i])
	}
	for _, e := range t.departed {
		if e.Type == key.Type && e.Fingerprint == key.Fingerprint {
			entry.mayBe(e)
		}
	}
	// A killed engine may not have saved a deletion that it reported.
	unsaved := entry.Origin == Created && !t.witnessed && t.deleted[key.Address]
	_, replaced := t.creations[key.Address]
	switch {
	case unsaved && (replaced || len(t.atAddress[key.Address]) > 1):
		entry.Origin, entry.Doubt = Unproven, RunKilled
	case unsaved:
		entry.Origin = Deleted
	case entry.Origin == Deleted && t.refreshed():
		entry.Origin = Foreign
	}
	return entry
}

// refreshed reports whether the command has found each object in the state alive.
func (t *tracer) refreshed() bool {
	return t.Ending == Succeeded && (t.command.Kind == OwnApply || t.command.Kind == UserApply)
}

// newEntry is that of an object with no proven past.
func (t *tracer) newEntry(key Key) Entry {
	entry := Entry{Key: key, Origin: Foreign}
	// To change its type, an object needs a moved block, which would have made it a predecessor.
	mustBeKept := func(e Entry) bool { return e.Type == key.Type && (e.Origin != Created || e.Guard != tfconf.NoGuard) }
	_, attempted := t.creations[key.Address]
	switch {
	case t.mayImport(key.Address):
		entry.Origin = Imported
	case t.witnessed && t.command.Kind == UserApply && !slices.ContainsFunc(t.departed, mustBeKept):
		// An apply can only create, import or move, and no kept object of this type has vanished.
		entry.Origin = Created
		return entry
	case t.witnessed && t.command.Kind == UserApply:
		entry.Origin, entry.Doubt = Unproven, LostTrack
	case t.Ending == Unwitnessed && (attempted || t.command.Kind == UserApply):
		entry.Origin, entry.Doubt = Unproven, RunKilled
	}
	for _, e := range t.departed {
		sameID := e.Type == key.Type && e.Fingerprint == key.Fingerprint
		if sameID || e.Address == key.Address || t.leadsTo(e.Address, key.Address) {
			entry.addNames(e)
			entry.mayBe(e)
		}
	}
	return entry
}

// mayBe makes the entry as safe as another that may be the same object.
func (e *Entry) mayBe(other Entry) {
	e.Guard = cmp.Or(e.Guard, other.Guard)
	switch {
	case e.Origin == Imported || other.Origin == Imported:
		e.Origin, e.Doubt = Imported, ""
	case e.Origin != other.Origin:
		e.Origin, e.Doubt = Unproven, cmp.Or(e.Doubt, other.Doubt, LostTrack)
	}
}

// addNames adds those that another entry has had to the entry's former ones.
func (e *Entry) addNames(other Entry) {
	for _, name := range append(slices.Clone(other.Formerly), other.Address) {
		if name != e.Address && !slices.Contains(e.Formerly, name) {
			e.Formerly = append(slices.Clone(e.Formerly), name)
		}
	}
}
