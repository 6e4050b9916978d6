package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/check/deep"
	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An Exercise says how much of one type a run has tried. A check passes only for what it has seen.
type Exercise struct {
	Type      string `json:"type"`
	UpdateRan bool   `json:"update_ran"`
	// Arguments counts them all, nested ones included.
	Arguments int `json:"arguments"`
	// NeverSet had no value at all, and NeverChanged only the author's first.
	NeverSet     []string `json:"never_set"`
	NeverChanged []string `json:"never_changed"`
	// Why says, after a deep check, why each of those was not tried.
	Why map[string]string `json:"why,omitempty"`

	set, changed map[string]bool
}

func (t *Table) exercise(typeName string) *Exercise {
	i := slices.IndexFunc(t.Exercised, func(e *Exercise) bool { return e.Type == typeName })
	if i >= 0 {
		return t.Exercised[i]
	}
	e := &Exercise{Type: typeName, set: map[string]bool{}, changed: map[string]bool{}}
	t.Exercised = append(t.Exercised, e)
	return e
}

// noteUpdate notes what a file of values changed in an object. after is nil if it is gone.
func (k *checker) noteUpdate(before, after *tfstate.Object, inPlace bool) {
	e := k.table.exercise(before.Type)
	e.UpdateRan = e.UpdateRan || inPlace
	if after == nil {
		return
	}
	k.noteSet([]*tfstate.Object{after}, k.Session.State())
	for _, d := range delta.Between(k.Fields(before.Type).Type, before.Attributes, after.Attributes, nil) {
		for name := range e.set {
			e.changed[name] = e.changed[name] || !d.IsBlank() && delta.IsOrUnder(d.Attribute, name)
		}
	}
}

func (k *checker) noteSet(objects []*tfstate.Object, state *tfstate.State) {
	for _, seed := range k.Seeds(objects, state) {
		e := k.table.exercise(seed.Object.Type)
		for _, a := range seed.Arguments(probe.Advice{}) {
			e.set[a.Name] = e.set[a.Name] || a.IsWritten()
		}
	}
}

func (k *checker) noteTried(tried map[string]*deep.Tried) {
	for typeName, t := range tried {
		e := k.table.exercise(typeName)
		e.UpdateRan, e.Why = e.UpdateRan || t.UpdateRan, t.Why
		for name := range t.Changed {
			e.set[name], e.changed[name] = true, true
		}
	}
}

// sumUpExercise fills in the lists.
func (k *checker) sumUpExercise() {
	slices.SortFunc(k.table.Exercised, func(a, b *Exercise) int { return strings.Compare(a.Type, b.Type) })
	for _, e := range k.table.Exercised {
		names := k.Fields(e.Type).ArgumentNames()
		e.Arguments = len(names)
		for _, name := range names {
			if !e.set[name] {
				e.NeverSet = append(e.NeverSet, name)
			} else if !e.changed[name] {
				e.NeverChanged = append(e.NeverChanged, name)
			}
		}
		maps.DeleteFunc(e.Why, func(name, _ string) bool { return e.changed[name] })
	}
}

func (e *Exercise) tried() int { return e.Arguments - len(e.NeverSet) - len(e.NeverChanged) }

// lines says what was not exercised. It is empty if everything was.
func (e *Exercise) lines() (lines []report.Line) {
	var parts []string
	// If every argument has changed with no update, each forces a replacement.
	if !e.UpdateRan && e.tried() < e.Arguments {
		parts = append(parts, "Update never ran")
	}
	if len(e.NeverSet) > 0 {
		parts = append(parts, "never set: "+outermost(e.NeverSet))
	}
	if len(e.NeverChanged) > 0 {
		parts = append(parts, "never changed: "+outermost(e.NeverChanged))
	}
	if len(parts) == 0 {
		return nil
	}
	lines = append(lines, report.Dim.Linef("  %s: %s", e.Type, strings.Join(parts, "; ")))
	namesByReason := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(e.Why)) {
		namesByReason[e.Why[name]] = append(namesByReason[e.Why[name]], name)
	}
	for _, why := range slices.Sorted(maps.Keys(namesByReason)) {
		lines = append(lines, report.Dim.Linef("    %s: %s", outermost(namesByReason[why]), why))
	}
	return lines
}

// outermost joins the first few of some dotted names, without those that lie inside another of them.
func outermost(names []string) string {
	const most = 12
	outer := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return other != name && delta.IsOrUnder(name, other) })
	})
	if len(outer) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(outer[:most], ", "), len(outer)-most)
	}
	return strings.Join(outer, ", ")
}
