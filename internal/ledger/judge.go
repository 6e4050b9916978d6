package ledger

import (
	"cmp"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Rules are what the settings and the configuration say about keeping objects.
type Rules struct {
	Protect   []tfconf.Pattern
	Lifecycle tfconf.Lifecycle
	// Needs gives what a resource's block rests on.
	Needs func(tfconf.Address) tfconf.Needs
	// AnyOrigin is the user's leave to destroy objects that are not proven to be tfdev's. Protected ones still stay.
	AnyOrigin bool
}

// A Reason is why an object must not be destroyed.
type Reason string

// The reasons.
const (
	// NotKept is that of an object which tfdev may destroy.
	NotKept          Reason = ""
	WasImported      Reason = "imported"
	IsGuarded        Reason = "guarded"
	IsProtected      Reason = "protected"
	IsReleased       Reason = "removed"
	IsForeign        Reason = "foreign"
	IsUnproven       Reason = "unproven"
	IsDeleted        Reason = "deleted"
	IsNeeded         Reason = "needed"
	MayBeSame        Reason = "same"
	IsNamedForImport Reason = "named_by_import"
)

// A Verdict says whose an object is, and whether it stays.
type Verdict struct {
	Object *tfstate.Object
	Entry  Entry
	Kept   Reason
	// For is the address of the other object, or of the import block, for whose sake it is kept.
	For string
}

// Why words the reason for keeping the object.
func (v Verdict) Why() string {
	switch v.Kept {
	case WasImported:
		return "imported"
	case IsGuarded:
		return string(v.Entry.Guard)
	case IsProtected:
		return "under protect:"
	case IsReleased:
		return "in a removed block"
	case IsForeign:
		return "not created by tfdev"
	case IsUnproven:
		return "not proven to be tfdev's: " + v.Entry.Doubt.Text()
	case IsDeleted:
		return "destroyed already; only its record is left"
	case IsNeeded:
		return "needed by " + v.For
	case MayBeSame:
		return "may be the same object as " + v.For
	case IsNamedForImport:
		return "named by the import block for " + v.For
	}
	return ""
}

// Verdicts has one for each object in a state, in its order.
type Verdicts []Verdict

// Judge says of each object in the state whether it must be kept. One that the record does not know is kept.
func (r Record) Judge(state *tfstate.State, rules Rules) Verdicts {
	entries := make(map[Key]Entry, len(r.Objects))
	for _, e := range r.Objects {
		if other, twice := entries[e.Key]; twice {
			e.mayBe(other)
		}
		entries[e.Key] = e
	}
	verdicts := make(Verdicts, len(state.Objects))
	for i, o := range state.Objects {
		key := keyOf(o)
		entry, known := entries[key]
		if !known {
			entry = Entry{Key: key, Origin: Foreign}
		}
		verdicts[i] = rules.judge(o, entry)
	}
	keepNeeded(verdicts, state, rules)
	return verdicts
}

// Recall is Judge for a state that cannot be read now, from the record alone.
func (r Record) Recall(rules Rules) (verdicts Verdicts) {
	for _, e := range r.Objects {
		verdicts = append(verdicts, rules.judge(&tfstate.Object{Address: e.Address, Type: e.Type}, e))
	}
	return verdicts
}

// judge looks at one object by itself.
func (rules Rules) judge(o *tfstate.Object, entry Entry) Verdict {
	names := rules.Lifecycle.Names(tfconf.ParseAddress(o.Address))
	guard, _ := rules.Lifecycle.Block(names[0])
	entry.Guard = cmp.Or(guard, entry.Guard)
	if o.SkipDestroy {
		entry.Guard = cmp.Or(entry.Guard, tfconf.NeverDestroy)
	}
	released := slices.ContainsFunc(names, func(a tfconf.Address) bool {
		return tfconf.AnyCovers(rules.Lifecycle.Released, a)
	})
	v := Verdict{Object: o, Entry: entry}
	switch {
	case entry.Origin == Deleted:
		v.Kept = IsDeleted
	case entry.Origin == Imported, slices.ContainsFunc(names, rules.Lifecycle.Imported):
		v.Kept = WasImported
	case entry.Guard != tfconf.NoGuard && !released:
		v.Kept = IsGuarded
	case rules.protects(entry):
		v.Kept = IsProtected
	case released:
		v.Kept = IsReleased
	case entry.Origin == Created, rules.AnyOrigin:
		v.Kept = NotKept
	case entry.Origin == Unproven:
		v.Kept = IsUnproven
	default:
		v.Kept = IsForeign
	}
	return v
}

// Kept lists the objects that stay, and why.
func (verdicts Verdicts) Kept() (kept []report.Kept) {
	for _, v := range verdicts {
		if v.Kept != NotKept {
			kept = append(kept, report.Kept{Address: v.Object.Address, Why: v.Why()})
		}
	}
	return kept
}

// ByAddress indexes the verdicts. Objects that share an address are kept together or not at all.
func (verdicts Verdicts) ByAddress() map[string]Verdict {
	index := make(map[string]Verdict, len(verdicts))
	for _, v := range verdicts {
		index[v.Object.Address] = v
	}
	return index
}
