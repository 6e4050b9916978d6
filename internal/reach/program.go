package reach

import (
	"cmp"
	"iter"
	"strings"
)

// A Package is one of the provider's own.
type Package struct {
	Files []*File
	// Opaque says that code outside the Program uses it, such as C, assembly or another module.
	Opaque bool
}

// A Program is a provider's own packages at one moment.
type Program struct {
	// provider is its type name.
	provider string
	files    []*File
	opaque   map[*File]bool
	// packageNames gives the name of every package that the files import, by its import path.
	packageNames map[string]string
	// declared has the declarations of each name. A type's methods are among them.
	declared map[symbol][]*decl
	// aliases gives the type that each alias stands for.
	aliases map[symbol]string
	// registries are the holders of one.
	registries map[holder]bool
}

// A symbol is a package-level name.
type symbol struct{ pkg, name string }

// NewProgram indexes the packages of the provider with this type name.
// packageNames gives the name of each package that they import, by its import path.
func NewProgram(provider string, packages []Package, packageNames map[string]string) *Program {
	p := &Program{
		provider: provider, packageNames: packageNames,
		opaque: map[*File]bool{}, declared: map[symbol][]*decl{}, aliases: map[symbol]string{},
	}
	for _, pkg := range packages {
		for _, f := range pkg.Files {
			p.files = append(p.files, f)
			p.opaque[f] = f.opaque || pkg.Opaque
		}
	}
	for d := range p.decls() {
		if d.aliasOf != "" && len(d.names) > 0 {
			p.aliases[symbol{d.file.pkg, d.names[0]}] = d.aliasOf
		}
	}
	for d := range p.decls() {
		for s := range p.symbolsOf(d) {
			p.declared[s] = append(p.declared[s], d)
		}
	}
	p.registries = p.findRegistries()
	return p
}

// symbolsOf yields those that a declaration belongs to. A method of an alias belongs to the type behind it too.
func (p *Program) symbolsOf(d *decl) iter.Seq[symbol] {
	return func(yield func(symbol) bool) {
		for _, name := range d.names {
			for range mostIndirections {
				s := symbol{d.file.pkg, name}
				if !yield(s) {
					return
				}
				if name = p.aliases[s]; name == "" || d.kind != method {
					break
				}
			}
		}
	}
}

// Files returns the program's.
func (p *Program) Files() []*File { return p.files }

func (f *File) isTest() bool { return strings.HasSuffix(f.Path, "_test.go") }

func (p *Program) decls() iter.Seq[*decl] {
	return func(yield func(*decl) bool) {
		for _, f := range p.files {
			for _, d := range f.decls {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// nameOfImport returns what a file calls one of its imports.
func (p *Program) nameOfImport(spec importSpec) string {
	return cmp.Or(spec.alias, p.packageNames[spec.path])
}

// symbols yields those that a mention in a file may mean.
func (p *Program) symbols(f *File, m mention) iter.Seq[symbol] {
	return func(yield func(symbol) bool) {
		bare := cmp.Or(m.first, m.name)
		if !yield(symbol{f.pkg, bare}) {
			return
		}
		for _, spec := range f.imports {
			switch {
			case spec.alias == "." && !yield(symbol{spec.path, bare}):
				return
			case m.first != "" && p.nameOfImport(spec) == m.first && !yield(symbol{spec.path, m.name}):
				return
			}
		}
	}
}

// meanings yields the declarations that a mention in a file may need.
func (p *Program) meanings(f *File, m mention) iter.Seq[*decl] {
	return func(yield func(*decl) bool) {
		for s := range p.symbols(f, m) {
			for _, d := range p.declared[s] {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// find returns the declaration of one kind that a mention means, or nil.
func (p *Program) find(f *File, m mention, k kind) *decl {
	for d := range p.meanings(f, m) {
		if d.kind == k {
			return d
		}
	}
	return nil
}
