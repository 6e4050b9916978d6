package reach

import (
	"maps"
	"slices"
	"strings"
)

// A Change is something that differs from an earlier Program, for a person to read.
type Change struct {
	// Name is a declaration's, or empty for the file as a whole.
	Name string
	Path string
}

func (d *decl) change() Change {
	name := strings.Join(d.names, ", ")
	switch {
	case d.kind == method:
		name += "." + d.member
	case d.kind == start && name == "":
		name = "init"
	}
	return Change{Name: name, Path: d.file.Path}
}

// A difference is what has changed since an earlier Program.
type difference struct {
	// decls are those that are new or edited, or that have lost something which they mention.
	decls map[*decl]Change
	// entries gives the names of those that are new, edited or gone.
	entries map[string]Change
	// starts gives the packages that now start in another way.
	starts map[string]Change
}

func (p *Program) differenceFrom(earlier *Program) difference {
	diff := difference{decls: map[*decl]Change{}, entries: map[string]Change{}, starts: map[string]Change{}}
	namesThen, namesNow := earlier.entryNames(), p.entryNames()
	before, after := map[string]*decl{}, map[string]*decl{}
	for was, is := range changedFiles(earlier, p) {
		for _, d := range was.decls {
			before[earlier.fingerprint(d, namesThen)] = d
		}
		for _, d := range is.decls {
			after[p.fingerprint(d, namesNow)] = d
		}
		if !slices.Equal(was.importsForEffect(), is.importsForEffect()) {
			for _, f := range []*File{was, is} {
				diff.starts[f.pkg] = Change{Path: f.Path}
			}
		}
	}
	gone := map[symbol]Change{}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if d := before[key]; after[key] == nil {
			for s := range earlier.symbolsOf(d) {
				gone[s] = d.change()
			}
			if earlier.runsUnasked(d) {
				diff.starts[d.file.pkg] = d.change()
			}
		}
	}
	p.noteLosses(diff.decls, gone)
	for key, d := range after {
		if before[key] == nil {
			diff.decls[d] = d.change()
		}
	}
	then, now := earlier.fingerprintEntries(namesThen), p.fingerprintEntries(namesNow)
	noteEntries(diff.entries, then, now, namesThen)
	noteEntries(diff.entries, now, then, namesNow)
	return diff
}

// noteLosses adds what belongs to a symbol that has lost a declaration, or mentions one that has none left.
func (p *Program) noteLosses(changed map[*decl]Change, gone map[symbol]Change) {
	for s, change := range gone {
		for _, d := range p.declared[s] {
			changed[d] = change
		}
	}
	maps.DeleteFunc(gone, func(s symbol, _ Change) bool { return len(p.declared[s]) > 0 })
	if len(gone) == 0 {
		return
	}
	for d := range p.decls() {
		for _, m := range slices.Concat(mentionsIn(d)...) {
			for s := range p.symbols(d.file, m) {
				if change, isGone := gone[s]; isGone {
					changed[d] = change
				}
			}
		}
	}
}

// fingerprint describes a declaration with its comments, which may be directives, and without its named entries.
func (p *Program) fingerprint(d *decl, named map[*entry]string) string {
	f := d.file
	mentions := slices.Concat(d.head, d.inside)
	var pieces []string
	at := min(d.span.start, d.code.start)
	for _, e := range d.entries {
		if named[e] == "" {
			mentions = append(mentions, e.mentions...)
			continue
		}
		pieces = append(pieces, string(f.Text[at:e.span.start]))
		at = e.span.end
	}
	pieces = append(pieces, string(f.Text[at:d.span.end]), f.Path, f.constraint)
	return plain(append(pieces, p.importsUsed(f, mentions)...))
}

// fingerprintEntries describes each entry by its name and its code, whatever its layout.
func (p *Program) fingerprintEntries(named map[*entry]string) map[string]*entry {
	described := map[string]*entry{}
	for e, name := range named {
		f := e.owner.file
		code := strings.TrimRight(string(f.textOf(e.span)), ", \t\r\n")
		if key, value, hasKey := strings.Cut(code, `":`); hasKey {
			code = key + strings.TrimSpace(value) // gofmt lines the values up with the longest key.
		}
		described[plain(append(p.importsUsed(f, e.mentions), f.Path, name, code))] = e
	}
	return described
}

// plain joins the pieces that are not blank. Git may have changed the line ends.
func plain(pieces []string) string {
	var text strings.Builder
	for _, piece := range pieces {
		if piece = strings.TrimSpace(piece); piece != "" {
			text.WriteString(strings.ReplaceAll(piece, "\r", "") + "\n")
		}
	}
	return text.String()
}

// noteEntries adds the names of those in one that the other lacks.
func noteEntries(changed map[string]Change, one, other map[string]*entry, names map[*entry]string) {
	for key, e := range one {
		if other[key] == nil {
			changed[names[e]] = Change{Name: "its entry", Path: e.owner.file.Path}
		}
	}
}

func (f *File) importsForEffect() (paths []string) {
	for _, spec := range f.imports {
		if spec.alias == "_" {
			paths = append(paths, spec.path)
		}
	}
	return paths
}

// runsUnasked reports whether a declaration may act on a test that does not reach it.
func (p *Program) runsUnasked(d *decl) bool {
	switch {
	case d.kind == start:
		return len(d.names) == 0
	case d.kind == function && d.file.isTest():
		return slices.Contains(d.names, "TestMain")
	case d.kind == variable && len(d.names) == 0:
		return true
	case d.kind == variable || d.kind == assertion:
		return p.changesVariable(d.file, d.effects, map[*decl]bool{})
	}
	return p.opaque[d.file] && !d.file.isTest()
}
