package source

import (
	"go/ast"
	"iter"
)

// A Package is the Go files of one folder, with an index of what they declare.
type Package struct {
	Dir   string
	Files []*File

	module    *Module
	declaring map[string]*File
	// Of functions and types, only those outside the tests are indexed.
	functions map[functionKey]Location
	types     map[string]Location
	// values holds what is assigned to each package-level name: more than one, where test packages differ.
	values map[string][]Location
}

// A functionKey has no receiver for a plain function.
type functionKey struct{ receiver, name string }

func newPackage(m *Module, dir string) *Package {
	return &Package{
		Dir:       dir,
		module:    m,
		declaring: map[string]*File{},
		functions: map[functionKey]Location{},
		types:     map[string]Location{},
		values:    map[string][]Location{},
	}
}

func (p *Package) add(f *File) {
	p.Files = append(p.Files, f)
	for _, name := range f.Declared() {
		if p.declaring[name] == nil {
			p.declaring[name] = f
		}
	}
	for spec := range Specs[*ast.ValueSpec](f) {
		p.addValues(f, spec)
	}
	if f.IsTest() {
		return
	}
	for spec := range Specs[*ast.TypeSpec](f) {
		p.types[spec.Name.Name] = Location{f, spec.Type}
	}
	for fn := range f.Functions() {
		if fn.Body == nil {
			continue
		}
		key := functionKey{Receiver(fn), fn.Name.Name}
		// Files for different platforms may each declare it.
		if _, seen := p.functions[key]; !seen {
			p.functions[key] = Location{f, fn}
		}
		if key == (functionKey{name: "init"}) {
			for assign := range Nodes[*ast.AssignStmt](fn.Body) {
				p.addValues(f, assign)
			}
		}
	}
}

func (p *Package) addValues(f *File, n ast.Node) {
	for target, value := range assignments(n) {
		if name, ok := target.(*ast.Ident); ok {
			p.values[name.Name] = append(p.values[name.Name], Location{f, value})
		}
	}
}

// Declaring gives the file that declares a package-level name, or nil. It may be a test.
func (p *Package) Declaring(name string) *File { return p.declaring[name] }

// Method finds a method of one of the package's types. It gives nils if there is none.
func (p *Package) Method(goType, name string) (*File, *ast.FuncDecl) {
	found := p.functions[functionKey{goType, name}]
	fn, _ := found.Node.(*ast.FuncDecl)
	return found.File, fn
}

// HasMethod reports whether Method would find one.
func (p *Package) HasMethod(goType, name string) bool {
	_, fn := p.Method(goType, name)
	return fn != nil
}

// Struct finds one of the package's struct types. It gives a nil type if there is none.
func (p *Package) Struct(name string) (*File, *ast.StructType) {
	found := p.types[name]
	structType, _ := found.Node.(*ast.StructType)
	return found.File, structType
}

// nodes yields every node outside the tests, with its file.
func (p *Package) nodes() iter.Seq2[*File, ast.Node] {
	return func(yield func(*File, ast.Node) bool) {
		for _, f := range p.Files {
			if f.IsTest() {
				continue
			}
			for n := range ast.Preorder(f.Syntax) {
				if !yield(f, n) {
					return
				}
			}
		}
	}
}

// Strings yields the string literals outside the tests.
func (p *Package) Strings() iter.Seq2[string, Location] {
	return func(yield func(string, Location) bool) {
		for f, n := range p.nodes() {
			lit, ok := n.(*ast.BasicLit)
			if !ok {
				continue
			}
			if text := StringValue(lit); text != "" && !yield(text, Location{f, lit}) {
				return
			}
		}
	}
}

// packageNamedBy gives the package of a name that a file uses, bare or as pkg.Name.
// For another module's, it gives nil.
func (m *Module) packageNamedBy(f *File, name ast.Expr) *Package {
	if _, isQualified := name.(*ast.SelectorExpr); !isQualified {
		return m.Package(f.Dir)
	}
	if dir, isOwn := m.DirOf(f.ImportOf(name)); isOwn {
		return m.Package(dir)
	}
	return nil
}
