package importer

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/tfstate"
)

// A linker turns ids and names into references, and never into a cycle.
//
// No plan can tell a wrong reference from a right one, as both have the same value. So equal values are not enough
// for a name, which needs an argument that speaks of its object's type as well.
type linker struct {
	types   []string
	byValue map[string][]key
	// meant holds the answers of typesMeant.
	meant    map[typeArgument][]string
	refersTo map[*object][]*object
	count    int
	literal  []Literal
}

type typeArgument struct{ resourceType, argument string }

func newLinker(objects []*object, schemas map[string]*tfjson.Schema) *linker {
	l := &linker{
		types:    slices.Sorted(maps.Keys(schemas)),
		byValue:  map[string][]key{},
		meant:    map[typeArgument][]string{},
		refersTo: map[*object][]*object{},
	}
	for _, o := range objects {
		for _, k := range o.keys(schemas[o.Type].Block) {
			l.byValue[k.value] = append(l.byValue[k.value], k)
		}
	}
	return l
}

// target returns the key of the one other object that an argument's value means, or else why there is none.
// Both are empty for a value that does not even look like a reference.
func (l *linker) target(from *object, argument, value string) (target *key, why string) {
	var others, named []key
	isOwn := false
	for _, k := range l.byValue[value] {
		isSiblingsName := k.of.Type == from.Type && k.attribute == argument
		switch {
		case k.of == from:
			isOwn = true
		case isSiblingsName || !from.holdsAll(k.scope):
		case l.speaksOf(from, argument, k.of):
			named = append(named, k)
		case !k.isName || !isCaption(argument):
			others = append(others, k)
		}
	}
	candidates := named
	if len(named) == 0 {
		candidates = others
	}
	if len(candidates) == 0 {
		return nil, ""
	}
	first := candidates[0]
	switch {
	case isTooPlain(value):
		return nil, "it is too plain to be sure that it means " + first.String()
	case len(candidates) > 1:
		return nil, "it may mean " + first.String() + " or " + candidates[1].String()
	case len(named) == 0 && isOwn:
		return nil, "it may mean " + first.String() + " or " + from.address()
	case len(named) == 0 && !first.isTelling():
		return nil, "nothing but its value says that it means " + first.String()
	}
	return &first, ""
}

// isTelling reports whether a key's value is evidence by itself: an id, unless that is a word that a person chose.
func (k key) isTelling() bool {
	isWord := !strings.ContainsFunc(k.value, func(r rune) bool { return !unicode.IsLetter(r) })
	return k.attribute == "id" && (!k.isName || !isWord)
}

// holdsAll reports whether each of these is among the object's values, or a part of what it is imported by.
func (o *object) holdsAll(scope []string) bool {
	if len(scope) == 0 {
		return true
	}
	held := slices.Concat(append(o.importedBy(), tfstate.Leaves(o.values))...)
	return !slices.ContainsFunc(scope, func(part string) bool { return !slices.Contains(held, part) })
}

func (l *linker) speaksOf(from *object, argument string, to *object) bool {
	at := typeArgument{from.Type, argument}
	if _, known := l.meant[at]; !known {
		l.meant[at] = typesMeant(from.Type, argument, l.types)
	}
	return slices.Contains(l.meant[at], to.Type)
}

// isTooPlain reports whether a value could equal an id by chance.
func isTooPlain(value string) bool {
	isNumber := strings.Trim(value, "0123456789") == ""
	isBool := strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
	return isNumber || isBool || strings.TrimSpace(value) == ""
}

// links reports whether anything in an argument's value could be linked.
func (l *linker) links(from *object, argument string, value any) bool {
	return slices.ContainsFunc(tfstate.Leaves(value), func(leaf string) bool {
		target, _ := l.target(from, argument, leaf)
		return target != nil
	})
}

// link returns the key to refer to in place of a value, or nil. It notes each id or name that stays literal.
func (l *linker) link(from *object, argument, value string) *key {
	target, why := l.target(from, argument, value)
	if target != nil && l.reaches(target.of, from, map[*object]bool{}) {
		target, why = nil, "a reference to "+target.String()+" would make a cycle"
	}
	if why != "" {
		l.literal = append(l.literal, Literal{from.address(), argument, value, why})
	}
	if target != nil {
		l.refersTo[from] = append(l.refersTo[from], target.of)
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
