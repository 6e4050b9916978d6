package reach

import "slices"

// A graph leads from each declaration to those that use it. It does not lead through a named entry:
// the registry reaches every type, but a test uses only some.
type graph struct {
	*Program
	named map[*entry]string
	users map[*decl][]*decl
}

func (p *Program) graph() graph {
	g := graph{Program: p, named: p.entryNames(), users: map[*decl][]*decl{}}
	for d := range p.decls() {
		mentions := slices.Concat(d.head, d.inside)
		for _, e := range d.entries {
			if g.named[e] == "" {
				mentions = append(mentions, e.mentions...)
			}
		}
		for _, m := range mentions {
			for used := range p.meanings(d.file, m) {
				// A method is reached through its type, which keeps the graph small.
				if used.kind != method {
					g.users[used] = append(g.users[used], d)
				}
			}
		}
		if d.kind == method {
			for s := range p.symbolsOf(d) {
				g.users[d] = append(g.users[d], slices.DeleteFunc(slices.Clone(p.declared[s]), isMethod)...)
			}
		}
	}
	return g
}

func isMethod(d *decl) bool { return d.kind == method }

// spread returns the marked declarations, and gives all that reach one the mark of the nearest.
func spread[Mark any](g graph, mark func(*decl) (Mark, bool)) map[*decl]Mark {
	marks := map[*decl]Mark{}
	var queue []*decl
	for d := range g.decls() {
		if m, isMarked := mark(d); isMarked {
			marks[d], queue = m, append(queue, d)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, user := range g.users[queue[0]] {
			if _, isMarked := marks[user]; !isMarked {
				marks[user], queue = marks[queue[0]], append(queue, user)
			}
		}
	}
	return marks
}

// reaching returns the declarations that pass a test, and all that reach one.
func (g graph) reaching(is func(*decl) bool) map[*decl]bool {
	return spread(g, func(d *decl) (bool, bool) { return true, is(d) })
}

// serving returns what reaches a registry, if only through a variable that is set elsewhere, as by init.
func (g graph) serving() map[*decl]bool {
	sources := g.reaching(func(d *decl) bool { return len(d.entries) > 0 })
	set := map[*decl]bool{}
	for d := range sources {
		for _, m := range d.effects.writes {
			set[g.find(d.file, m, variable)] = true
		}
	}
	return g.reaching(func(d *decl) bool { return sources[d] || set[d] })
}

// imports gives the import paths in each package's files, and in its tests if those are wanted.
func (p *Program) imports(withTests bool) map[string][]string {
	paths := map[string][]string{}
	for _, f := range p.files {
		for _, spec := range f.imports {
			if (withTests || !f.isTest()) && !slices.Contains(paths[f.pkg], spec.path) {
				paths[f.pkg] = append(paths[f.pkg], spec.path)
			}
		}
	}
	return paths
}

// linked lists some packages and all that they import, the nearest first.
func linked(imports map[string][]string, packages ...string) []string {
	all := slices.Clone(packages)
	for i := 0; i < len(all); i++ {
		for _, path := range imports[all[i]] {
			if !slices.Contains(all, path) {
				all = append(all, path)
			}
		}
	}
	return all
}
