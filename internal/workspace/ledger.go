package workspace

import (
	"slices"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// account brings the record up to date with a state. messages are those of the
// pending command, if there is one. In any doubt an object is not tfdev's:
// that can leave one standing, but never destroys another's.
func (r *record) account(state *tfstate.State, messages []engine.Message) {
	if len(r.Objects) == 0 {
		// A state is tfdev's own if tfdev saw it empty, and nothing else has filled it since.
		r.Accepted = len(state.Objects) == 0 || r.Accepted && r.Pending != nil
	} else if state.Lineage != r.Lineage {
		*r = record{Format: r.Format, Accepted: len(state.Objects) == 0}
	}
	var (
		began    = map[string]bool{}
		movedTo  = map[string]string{}
		imports  []tfconf.Address
		now      = map[entry]bool{}
		exact    = map[entry]entry{}
		at       = map[string]entry{}
		departed []entry
	)
	if r.Pending != nil {
		for _, address := range r.Pending.Imports {
			imports = append(imports, tfconf.ParseAddress(address))
		}
	}
	for _, m := range messages {
		if m.Type == engine.ApplyStart && m.Hook.Action == report.Create {
			began[m.Hook.Resource.Address] = true
		} else if m.Type == engine.PlannedChange && m.Change.Previous.Address != "" {
			movedTo[m.Change.Resource.Address] = m.Change.Previous.Address
		}
	}
	entries := make([]entry, len(state.Objects))
	for i, o := range state.Objects {
		entries[i] = entryOf(o)
		now[entries[i]] = true
	}
	for _, old := range r.Objects {
		key := entry{Address: old.Address, Type: old.Type, Print: old.Print}
		exact[key], at[old.Address] = old, old
		if !now[key] {
			departed = append(departed, old)
		}
	}
	for i, e := range entries {
		old, known := exact[e]
		if !known && !began[e.Address] {
			// It may be a known object that was moved, or that the command updated.
			if j := slices.IndexFunc(departed, func(d entry) bool { return d.Type == e.Type && d.Print == e.Print }); j >= 0 {
				old, known = departed[j], true
			} else if from, moved := movedTo[e.Address]; moved {
				old, known = at[from]
			} else if r.Pending != nil {
				old, known = at[e.Address]
			}
		}
		switch {
		case known:
			e.Origin, e.Guarded = old.Origin, old.Guarded
		case began[e.Address]:
			e.Origin = created
		case len(imports) > 0 && tfconf.AnyCovers(imports, tfconf.ParseAddress(e.Address)):
			e.Origin = imported
		case r.Pending != nil && r.Pending.Blind != "" && !slices.ContainsFunc(departed, func(d entry) bool { return d.Type == e.Type && d.Origin != created }):
			e.Origin = r.Pending.Blind
		default:
			e.Origin = foreign
		}
		entries[i] = e
	}
	r.Lineage, r.Objects = state.Lineage, entries
}

// unaccounted lists the objects whose creation began, but that the state does not hold.
// After a kill the last messages may be lost, so a planned creation counts too.
func unaccounted(state *tfstate.State, messages []engine.Message, killed, crashed bool) (objects []string) {
	ids := map[string]string{}
	for _, m := range messages {
		switch {
		case m.Type == engine.PlannedChange && killed && (m.Change.Action == report.Create || m.Change.Action == report.Replace):
			ids[m.Change.Resource.Address] = ""
		case m.Hook == nil || m.Hook.Action != report.Create:
		case m.Type == engine.ApplyErrored && !crashed:
			delete(ids, m.Hook.Resource.Address)
		default:
			ids[m.Hook.Resource.Address] = m.Hook.ID
		}
	}
	for _, o := range state.Objects {
		if id, ok := ids[o.Address]; ok && (id == o.ID() || id == "" && !killed || o.ID() == "") {
			delete(ids, o.Address)
		}
	}
	for address, id := range ids {
		objects = append(objects, withID(address, id))
	}
	slices.Sort(objects)
	return objects
}

func withID(address, id string) string {
	if id == "" {
		return address
	}
	return address + " (id " + id + ")"
}

// Describe lists objects with their ids, by which a person can find them.
func Describe(objects []*tfstate.Object) (texts []string) {
	for _, o := range objects {
		texts = append(texts, withID(o.Address, o.ID()))
	}
	return texts
}
