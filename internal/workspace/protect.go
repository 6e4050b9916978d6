package workspace

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A Scope is how much a destroy takes. Protected objects are outside every one.
type Scope int

// The scopes.
const (
	// Rebuild takes this provider's objects that tfdev created, and those that depend on them.
	Rebuild Scope = iota
	// Created takes all that tfdev created.
	Created
	// Foreign also takes those that were in the state without tfdev's doing.
	Foreign
)

// guard notes which objects have prevent_destroy, so that it outlasts their block.
func (s *Session) guard() {
	lifecycle := s.Config.Lifecycle()
	for i, e := range s.record.Objects {
		names := lifecycle.Names(tfconf.ParseAddress(e.Address))
		// A file that does not parse can add protection, but not lift it.
		if prevented, declared := lifecycle.PreventsDestroy(names[len(names)-1]); prevented || declared && s.broken == nil {
			s.record.Objects[i].Guarded = prevented
		}
	}
}

// Kept lists the objects that a destroy of this scope must leave, as of the present files.
func (s *Session) Kept(scope Scope) (kept []report.Kept) {
	s.guard()
	lifecycle := s.Config.Lifecycle()
	var patterns []tfconf.Pattern
	for _, text := range s.Project.Settings.Protect {
		patterns = append(patterns, tfconf.NewPattern(text))
	}
	why := make([]string, len(s.State.Objects))
	var queue []int
	for i, e := range s.record.Objects {
		for _, a := range lifecycle.Names(tfconf.ParseAddress(e.Address)) {
			switch {
			case e.Origin == imported, tfconf.AnyCovers(lifecycle.Imports, a):
				why[i] = "imported"
			case e.Guarded && !tfconf.AnyCovers(lifecycle.Released, a):
				why[i] = "prevent_destroy"
			case slices.ContainsFunc(patterns, func(p tfconf.Pattern) bool { return p.Match(a) }):
				why[i] = "under protect:"
			case tfconf.AnyCovers(lifecycle.Released, a):
				why[i] = "in a removed block"
			case e.Origin == foreign && scope != Foreign:
				why[i] = "not created by tfdev"
			}
		}
		if why[i] != "" {
			queue = append(queue, i)
		}
	}
	if len(queue) == 0 {
		return nil
	}
	byResource, byID := s.index()
	for ; len(queue) > 0; queue = queue[1:] {
		o := s.State.Objects[queue[0]]
		names := lifecycle.Names(tfconf.ParseAddress(o.Address))
		var needs []int
		for _, resource := range slices.Concat(o.Dependencies, s.Config.DependsOn(names[len(names)-1])) {
			needs = append(needs, byResource[resource]...)
		}
		// An id that was pasted in, as generated configuration does, is a dependency that the engine cannot see.
		for _, value := range tfstate.Leaves(o.Attributes) {
			if value != o.ID() {
				needs = append(needs, byID[value]...)
			}
		}
		for _, i := range needs {
			if why[i] == "" {
				why[i], queue = "needed by "+o.Address, append(queue, i)
			}
		}
	}
	for i, o := range s.State.Objects {
		if why[i] != "" {
			kept = append(kept, report.Kept{Address: o.Address, Why: why[i]})
		}
	}
	return kept
}

// index finds the state's objects by resource, and by any id too distinct to match by chance.
func (s *Session) index() (byResource, byID map[string][]int) {
	byResource, byID = map[string][]int{}, map[string][]int{}
	lifecycle := s.Config.Lifecycle()
	for i, o := range s.State.Objects {
		for _, a := range lifecycle.Names(tfconf.ParseAddress(o.Address)) {
			byResource[a.Resource()] = append(byResource[a.Resource()], i)
		}
		if id := o.ID(); len(id) >= 4 && strings.Trim(id, "0123456789") != "" || len(id) >= 7 {
			byID[id] = append(byID[id], i)
		}
	}
	return byResource, byID
}

// Doomed lists the objects that a destroy of this scope takes.
func (s *Session) Doomed(scope Scope) []*tfstate.Object {
	kept := keptSet(s.Kept(scope))
	ours := s.addresses()
	free := slices.DeleteFunc(slices.Clone(s.State.Objects), func(o *tfstate.Object) bool { return kept[o.Address] != "" })
	if scope != Rebuild {
		return free
	}
	taken := func(o *tfstate.Object) bool {
		return slices.Contains(ours, o.Provider) || s.Trial != nil && !s.Trial.Before[o.Address]
	}
	going := map[string]bool{}
	for _, o := range free {
		if taken(o) {
			going[tfconf.ParseAddress(o.Address).Resource()] = true
		}
	}
	// The state's dependencies are transitive, so one pass finds every dependent.
	return slices.DeleteFunc(free, func(o *tfstate.Object) bool {
		return !taken(o) && !slices.ContainsFunc(o.Dependencies, func(resource string) bool { return going[resource] })
	})
}

func keptSet(kept []report.Kept) map[string]string {
	set := make(map[string]string, len(kept))
	for _, k := range kept {
		set[k.Address] = k.Why
	}
	return set
}

// protectedIn is keptSet with the objects that a plan imports, which no state holds yet.
func protectedIn(planned []engine.Change, kept []report.Kept) map[string]string {
	why := keptSet(kept)
	for _, change := range planned {
		if change.Importing != nil {
			why[change.Resource.Address] = "being imported"
		}
	}
	return why
}

// targets names the doomed objects for -target, a whole resource at a time
// where it can. It returns none when they are all the objects there are.
func (s *Session) targets(doomed []*tfstate.Object) (targets []string) {
	if len(doomed) == len(s.State.Objects) {
		return nil
	}
	resource := func(o *tfstate.Object) string {
		a := tfconf.ParseAddress(o.Address)
		a[len(a)-1].Key = ""
		return a.String()
	}
	left := map[string]int{}
	for _, o := range s.State.Objects {
		left[resource(o)]++
	}
	for _, o := range doomed {
		left[resource(o)]--
	}
	for _, o := range doomed {
		if left[resource(o)] == 0 {
			targets = append(targets, resource(o))
		} else {
			targets = append(targets, o.Address)
		}
	}
	return slices.Compact(targets)
}
