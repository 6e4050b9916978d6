package reach

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Cut is the part of a Program that stays.
type Cut struct {
	program *Program
	stays   map[*decl]bool
	// dropped are the entries that go.
	dropped map[*entry]bool
	// bodies, if set, has the only functions whose bodies stay.
	bodies map[*decl]bool
}

// Uncut returns the Cut that leaves everything.
func (p *Program) Uncut() *Cut {
	c := &Cut{program: p, stays: map[*decl]bool{}}
	for d := range p.decls() {
		c.stays[d] = true
	}
	return c
}

// Focus returns what the provider needs to serve some types. Those of other providers make no difference.
// It keeps the spare types as well, if the provider has them. The error says why nothing can safely be left out.
func (p *Program) Focus(types, spare []string) (*Cut, error) {
	if f := p.inspector(); f != nil {
		return nil, fmt.Errorf("%s looks at the contents of a registry of types", f.Path)
	}
	names := p.entryNames()
	if len(names) == 0 {
		return nil, errors.New("no registry of types was found")
	}
	if unknown := p.unregistered(types, names); unknown != "" {
		return nil, fmt.Errorf("the entry of %s was not found", unknown)
	}
	kept := slices.Concat(types, spare)
	c := &Cut{program: p, stays: map[*decl]bool{}, dropped: map[*entry]bool{}}
	for e, name := range names {
		c.dropped[e] = !slices.ContainsFunc(kept, func(t string) bool { return isCalled(name, t) })
	}
	c.keepRoots()
	c.keepAssertions()
	return c, nil
}

// entryNames gives the type name of each entry that may be left out.
func (p *Program) entryNames() map[*entry]string {
	names := map[*entry]string{}
	for d := range p.decls() {
		if p.opaque[d.file] || d.file.isTest() {
			continue
		}
		for _, e := range d.entries {
			name := p.nameOf(e)
			// A key without a prefix is no type's name yet.
			if strings.Contains(name, "_") || name == providerMark {
				names[e] = name
			}
		}
	}
	return names
}

// unregistered returns a type that looks like one of the provider's and has no entry, or "".
// It may be misspelt, or made at run time from another's entry.
func (p *Program) unregistered(types []string, names map[*entry]string) string {
	prefixes := map[string]bool{p.provider: true}
	for _, name := range names {
		prefixes[prefixOf(name)] = true
	}
	for _, t := range types {
		isRegistered := false
		for _, name := range names {
			isRegistered = isRegistered || isCalled(name, t)
		}
		if prefixes[prefixOf(t)] && !isRegistered {
			return t
		}
	}
	return ""
}

// keepRoots keeps what runs or exists whatever the provider is asked.
func (c *Cut) keepRoots() {
	for d := range c.program.decls() {
		if c.program.isRoot(d) {
			c.keep(d)
		}
	}
}

func (p *Program) isRoot(d *decl) bool {
	switch d.kind {
	case start, variable, constant:
		return true
	case assertion:
		return p.opaque[d.file] || p.changesVariable(d.file, d.effects, map[*decl]bool{})
	}
	return p.opaque[d.file]
}

// keepAssertions keeps those that need nothing more. A file that stays whole then needs no check of its own.
func (c *Cut) keepAssertions() {
	for d := range c.program.decls() {
		if d.kind == assertion && !c.stays[d] {
			c.stays[d] = !slices.ContainsFunc(d.head, func(m mention) bool { return c.lacks(d.file, m) })
		}
	}
}

func (c *Cut) lacks(f *File, m mention) bool {
	for d := range c.program.meanings(f, m) {
		if !c.stays[d] {
			return true
		}
	}
	return false
}

// keep keeps a declaration, and all that it can reach.
func (c *Cut) keep(d *decl) {
	if c.stays[d] {
		return
	}
	c.stays[d] = true
	// Those of the same name are a type's methods, or a mistake that the compiler must see.
	for _, name := range d.names {
		c.keepAll(d.file, []mention{{name: name}})
	}
	for _, mentions := range c.mentionsLeft(d) {
		c.keepAll(d.file, mentions)
	}
}

func (c *Cut) keepAll(f *File, mentions []mention) {
	for _, m := range mentions {
		for d := range c.program.meanings(f, m) {
			c.keep(d)
		}
	}
}

// isEmptied reports whether a function that stays loses its body.
func (c *Cut) isEmptied(d *decl) bool {
	return c.bodies != nil && !c.bodies[d] && d.body != span{} && !c.program.opaque[d.file]
}

// mentionsLeft lists those in what is left of a declaration that stays.
func (c *Cut) mentionsLeft(d *decl) [][]mention {
	if c.isEmptied(d) {
		return [][]mention{d.head}
	}
	left := [][]mention{d.head, d.inside}
	for _, e := range d.entries {
		if !c.dropped[e] {
			left = append(left, e.mentions)
		}
	}
	return left
}

// mentionsIn lists all those in a declaration.
func mentionsIn(d *decl) [][]mention { return new(Cut).mentionsLeft(d) }

// Lines counts the lines of the declarations that stay, and of those that go.
func (c *Cut) Lines() (left, cut int) {
	for d := range c.program.decls() {
		if lines := countLines(d.file.textOf(d.span)); c.stays[d] {
			left += lines
		} else {
			cut += lines
		}
	}
	return left, cut
}

// LeastCut is how many lines a Cut must leave out to be worth its while: some tenths of a second's worth.
const LeastCut = 5000

// Pays reports whether enough goes.
func (c *Cut) Pays() bool {
	_, cut := c.Lines()
	return cut >= LeastCut
}
