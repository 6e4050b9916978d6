package reach

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A Test is a top-level test. Its package is that of its folder, though it may be written in package x_test.
type Test struct{ Package, Name string }

// A Suite is a Program that has its tests, read for the types that those use.
type Suite struct {
	graph
	configs map[*decl]config
	// These have all that reaches a registry, a test case, a block of a configuration, and a way to hide one.
	serves, isAcceptance, hasBlocks map[*decl]bool
	hides                           map[*decl]hiding
	isInspected                     bool
}

// Suite reads the tests.
func (p *Program) Suite() *Suite {
	s := &Suite{graph: p.graph(), configs: map[*decl]config{}, isInspected: p.inspector() != nil}
	var programs []string
	for d := range p.decls() {
		if isMain(d) {
			programs = append(programs, d.file.pkg)
		}
	}
	inProvider := linked(p.imports(false), programs...)
	for d := range p.decls() {
		s.configs[d] = p.readConfig(d, d.file.isTest() || !slices.Contains(inProvider, d.file.pkg))
	}
	s.serves = s.serving()
	s.isAcceptance = s.reaching(func(d *decl) bool { return s.configs[d].isAcceptance })
	s.hasBlocks = s.reaching(func(d *decl) bool { return len(s.configs[d].blocks) > 0 })
	s.hides = spread(s.graph, func(d *decl) (hiding, bool) { return s.configs[d].hidden, s.configs[d].hidden != "" })
	return s
}

func isMain(d *decl) bool { return d.kind == start && len(d.names) > 0 }

// functionsOf returns a test's: the package and its x_test may each have one.
func (p *Program) functionsOf(t Test) []*decl {
	return slices.Concat(p.declared[symbol{t.Package, t.Name}], p.declared[symbol{t.Package + "_test", t.Name}])
}

// hiding says how a test may use any type, or is empty if it uses only those that it names.
func (s *Suite) hiding(test *decl) hiding {
	switch {
	case !s.mayUseProvider(test):
		return ""
	case s.isInspected:
		return isLookedInto
	case s.hides[test] == "" && !s.hasBlocks[test]:
		return namesNoType
	}
	return s.hides[test]
}

// mayUseProvider is false for a unit test, though it may read fixtures.
func (s *Suite) mayUseProvider(test *decl) bool {
	return s.serves[test] || s.isAcceptance[test] || s.hasBlocks[test] || s.hides[test] == runsProgram
}

// An OtherFile has changed, and is not Go.
type OtherFile struct {
	Path string
	// Package is the one that is built from it, or in whose folder it is. It may be empty.
	Package string
}

// An Impact is what some changes can reach.
type Impact struct {
	suite *Suite
	// edited are the declarations that have changed, and touched those that reach one too.
	edited, touched map[*decl]Change
	// types gives what has changed in each, by its entry's name, and naming the one that a declaration names.
	types  map[string]Change
	naming map[*decl]string
	// starts gives what has changed in a package for all code that links it. program is what a main reaches.
	starts  map[string]Change
	program *Change
	others  []OtherFile

	imports, importsInTests map[string][]string
}

// Since works out what the edits since an earlier Program, and those to some other files, can reach.
func (s *Suite) Since(earlier *Program, others []OtherFile) *Impact {
	diff := s.differenceFrom(earlier)
	i := &Impact{
		suite: s, edited: diff.decls, types: diff.entries, starts: diff.starts, others: others,
		imports: s.imports(false), importsInTests: s.imports(true),
	}
	i.touched = spread(s.graph, func(d *decl) (Change, bool) {
		change, isChanged := diff.decls[d]
		return change, isChanged
	})
	for d := range s.decls() {
		i.noteEntries(d)
		if change, isTouched := i.touched[d]; isTouched && s.runsUnasked(d) {
			i.starts[d.file.pkg] = change
		} else if isTouched && isMain(d) {
			i.program = &change
		}
	}
	for _, f := range others {
		i.starts[f.Package] = Change{Path: f.Path}
	}
	changedTypes := slices.Sorted(maps.Keys(i.types))
	i.naming = spread(s.graph, func(d *decl) (string, bool) {
		if at := slices.IndexFunc(changedTypes, s.configs[d].names); at >= 0 {
			return changedTypes[at], true
		}
		return "", false
	})
	return i
}

// noteEntries adds the types in a declaration's registries that reach a change.
func (i *Impact) noteEntries(d *decl) {
	for _, e := range d.entries {
		for _, m := range e.mentions {
			for used := range i.suite.meanings(d.file, m) {
				if change, isTouched := i.touched[used]; isTouched && i.suite.named[e] != "" {
					i.types[i.suite.named[e]] = change
				}
			}
		}
	}
}

// Why says how a change can reach a test, in words that read on from its name. It is empty if none can.
func (i *Impact) Why(t Test) string {
	for _, test := range i.suite.functionsOf(t) {
		if why := i.whyFunction(test); why != "" {
			return why
		}
	}
	own := []string{t.Package, t.Package + "_test"}
	direct := slices.Concat(own, i.importsInTests[own[0]], i.importsInTests[own[1]])
	for _, pkg := range linked(i.imports, direct...) {
		if change, isChanged := i.starts[pkg]; isChanged {
			return "may depend on " + change.String()
		}
	}
	return ""
}

func (i *Impact) whyFunction(test *decl) string {
	s := i.suite
	if i.edited[test] == test.change() {
		return "has changed"
	}
	if name, isNamed := i.naming[test]; isNamed {
		return fmt.Sprintf("uses %s, which reaches %s", s.typeName(name), i.types[name])
	}
	if change, isTouched := i.touched[test]; isTouched {
		return "reaches " + change.String()
	}
	switch hiding := s.hiding(test); {
	case hiding != "" && len(i.types) > 0:
		first := slices.Min(slices.Collect(maps.Keys(i.types)))
		return fmt.Sprintf("%s, so it may use %s", hiding, s.typeName(first))
	case i.program != nil && s.mayUseProvider(test) && !s.serves[test]:
		return "may run a build of the provider, which reaches " + i.program.String()
	case s.hides[test] != "" && len(i.others) > 0:
		return fmt.Sprintf("%s, so it may read %s", s.hides[test], filepath.Base(i.others[0].Path))
	}
	return ""
}

func (p *Program) typeName(entryName string) string {
	return strings.Replace(entryName, providerMark, p.provider, 1)
}

func (c Change) String() string {
	if c.Name == "" {
		return filepath.Base(c.Path)
	}
	return c.Name + " in " + filepath.Base(c.Path)
}

// NeedsAll reports whether a test may use types that it does not name, so that no Cut will do for it.
func (s *Suite) NeedsAll(t Test) bool {
	return slices.ContainsFunc(s.functionsOf(t), func(test *decl) bool { return s.hiding(test) != "" })
}

// Focus returns what some tests need, none of which NeedsAll. It is nil if nothing can safely be left out.
// What has changed stays too, so that the compiler sees it.
func (i *Impact) Focus(tests []Test) *Cut {
	s := i.suite
	if s.isInspected {
		return nil
	}
	cutWithout := func(dropped map[*entry]bool) *Cut {
		c := &Cut{program: s.Program, stays: map[*decl]bool{}, dropped: dropped}
		for _, t := range tests {
			for _, test := range s.functionsOf(t) {
				c.keep(test)
			}
		}
		for d := range s.decls() {
			if s.runsUnasked(d) {
				c.keep(d)
			}
		}
		return c
	}
	dropped := map[*entry]bool{}
	for e := range s.named {
		dropped[e] = true
	}
	var used config
	for d := range cutWithout(dropped).stays {
		used.blocks = append(used.blocks, s.configs[d].blocks...)
		used.words = append(used.words, s.configs[d].words...)
	}
	for e, name := range s.named {
		dropped[e] = !used.names(name)
	}
	c := cutWithout(dropped)
	c.keepRoots()
	for d := range i.edited {
		c.keep(d)
	}
	c.keepAssertions()
	return c
}
