package importer

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/tfstate"
)

// A linker turns ids into references, and never into a cycle.
type linker struct {
	byID     map[string][]*object
	refersTo map[*object][]*object
	count    int
	literal  []Literal
}

func newLinker(objects []*object) *linker {
	l := &linker{byID: map[string][]*object{}, refersTo: map[*object][]*object{}}
	for _, o := range objects {
		if o.id() != "" {
			l.byID[o.id()] = append(l.byID[o.id()], o)
		}
	}
	return l
}

// target returns the one other object that a value is the id of, or else why there is none.
// Both are empty for a value that is no other object's id.
func (l *linker) target(from *object, value string) (target *object, why string) {
	matches := l.byID[value]
	other := slices.IndexFunc(matches, func(o *object) bool { return o != from })
	switch {
	case other < 0:
		return nil, ""
	case isTooPlain(value):
		return nil, "it is too plain to be sure that it means " + matches[other].address()
	case len(matches) > 1:
		return nil, "it is the id of both " + matches[0].address() + " and " + matches[1].address()
	}
	return matches[0], ""
}

// isTooPlain reports whether a value could equal an id by chance.
func isTooPlain(value string) bool {
	isNumber := strings.Trim(value, "0123456789") == ""
	isBool := strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
	return isNumber || isBool || strings.TrimSpace(value) == ""
}

// links reports whether anything in a value could be linked.
func (l *linker) links(from *object, value any) bool {
	return slices.ContainsFunc(tfstate.Leaves(value), func(leaf string) bool {
		target, _ := l.target(from, leaf)
		return target != nil
	})
}

// link returns the object to refer to in place of a value, or nil. It notes each id that stays literal.
func (l *linker) link(from *object, attribute, value string) *object {
	target, why := l.target(from, value)
	if target != nil && l.reaches(target, from, map[*object]bool{}) {
		target, why = nil, "a reference to "+target.address()+" would make a cycle"
	}
	if why != "" {
		l.literal = append(l.literal, Literal{from.address(), attribute, value, why})
	}
	if target != nil {
		l.refersTo[from] = append(l.refersTo[from], target)
		l.count++
	}
	return target
}

func (l *linker) reaches(from, to *object, seen map[*object]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(l.refersTo[from], func(next *object) bool { return l.reaches(next, to, seen) })
}
