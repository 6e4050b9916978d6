package reach

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// A Doubt is what may have stopped compiling, since a Program that did.
type Doubt struct {
	program *Program
	decls   map[*decl]bool
}

// Since returns what the edits since an earlier Program put in doubt: all of each changed file and, after an edit
// outside function bodies, whatever else depends on it.
//
// An expression gets its type from the names in it. So a declaration compiles as before, unless it mentions a name
// whose declaration has changed outside its body, or mentions there another such name.
func (p *Program) Since(earlier *Program) Doubt {
	doubt := Doubt{program: p, decls: map[*decl]bool{}}
	changed := map[symbol]bool{}
	for was, is := range changedFiles(earlier, p) {
		before, after := earlier.heads(was), p.heads(is)
		for _, d := range is.decls {
			doubt.decls[d] = true
		}
		noteMissing(changed, before, after)
		noteMissing(changed, after, before)
	}
	for path, name := range p.packageNames {
		if was, known := earlier.packageNames[path]; known && was != name {
			return Doubt{program: p, decls: p.Uncut().stays}
		}
	}
	for grew := len(changed) > 0; grew; {
		grew = doubt.spread(changed)
	}
	return doubt
}

// changedFiles pairs each file that differs with what it was. One that is new or gone has an empty partner.
func changedFiles(earlier, later *Program) map[*File]*File {
	gone := map[string]*File{}
	for _, f := range earlier.files {
		gone[f.Path] = f
	}
	pairs := map[*File]*File{}
	for _, is := range later.files {
		was := gone[is.Path]
		delete(gone, is.Path)
		switch {
		case was == nil:
			pairs[&File{}] = is
		case was != is && (was.pkg != is.pkg || !bytes.Equal(was.Text, is.Text)):
			pairs[was] = is
		}
	}
	for _, was := range gone {
		pairs[was] = &File{}
	}
	return pairs
}

// heads describes each declaration of a file as other code sees it, and gives the symbols that it belongs to.
func (p *Program) heads(f *File) map[string][]symbol {
	heads := map[string][]symbol{}
	for _, d := range f.decls {
		outside := d.code
		if d.body != (span{}) {
			outside.end = d.body.start
		}
		heads[p.describe(d, outside)] = slices.Collect(p.symbolsOf(d))
	}
	return heads
}

// describe returns a part of a declaration, with all else in its file that the meaning of that part depends on.
func (p *Program) describe(d *decl, part span) string {
	// A group's keyword is outside the code of its members.
	words := []string{strconv.Itoa(int(d.kind)), string(d.file.textOf(part))}
	mentions := d.head
	if part.end == d.code.end {
		mentions = slices.Concat(mentionsIn(d)...)
	}
	return strings.Join(append(words, p.importsUsed(d.file, mentions)...), "\n")
}

// importsUsed lists the name and the path of each import that some mentions in a file may mean.
func (p *Program) importsUsed(f *File, mentions []mention) (words []string) {
	for _, spec := range f.imports {
		name := p.nameOfImport(spec)
		if name == "." || slices.ContainsFunc(mentions, func(m mention) bool { return m.first == name }) {
			words = append(words, name, spec.path)
		}
	}
	return words
}

// noteMissing adds the symbols of those in one that the other lacks.
func noteMissing(changed map[symbol]bool, one, other map[string][]symbol) {
	for key, symbols := range one {
		if _, same := other[key]; !same {
			for _, s := range symbols {
				changed[s] = true
			}
		}
	}
}

// spread puts in doubt what mentions a changed symbol. It reports whether that changed more symbols.
func (doubt Doubt) spread(changed map[symbol]bool) (grew bool) {
	p, before := doubt.program, len(changed)
	// Nearly every mention is told by its words alone.
	words := map[string]bool{}
	for s := range changed {
		words[s.name] = true
	}
	for d := range p.decls() {
		isChanged := func(m mention) bool {
			if !words[m.name] && !words[m.first] {
				return false
			}
			for s := range p.symbols(d.file, m) {
				if changed[s] {
					return true
				}
			}
			return false
		}
		hasChanged := func(mentions []mention) bool { return slices.ContainsFunc(mentions, isChanged) }
		if !slices.ContainsFunc(mentionsIn(d), hasChanged) {
			continue
		}
		doubt.decls[d] = true
		// A variable may get its type from any part of its value.
		if d.body == (span{}) || hasChanged(d.head) {
			for s := range p.symbolsOf(d) {
				changed[s] = true
			}
		}
	}
	return len(changed) > before
}

// SettledBy reports whether a Cut has all that is in doubt, so that to compile it is proof enough.
func (doubt Doubt) SettledBy(c *Cut) bool {
	for d := range doubt.decls {
		if !c.stays[d] || slices.ContainsFunc(d.entries, func(e *entry) bool { return c.dropped[e] }) {
			return false
		}
	}
	return true
}

// Cut returns the least that must compile to settle the doubt. It is not for running: other functions have no bodies.
func (doubt Doubt) Cut() *Cut {
	c := &Cut{program: doubt.program, stays: map[*decl]bool{}, bodies: doubt.decls}
	c.keepRoots()
	for d := range doubt.decls {
		c.keep(d)
	}
	return c
}
