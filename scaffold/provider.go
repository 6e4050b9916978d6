package scaffold

import (
	"cmp"
	"go/ast"
	"path"
	"path/filepath"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// A provider is what the source in a tree says about itself.
type provider struct {
	*tree
	mod       *modfile.File
	module    string
	code      []*goFile
	constants map[string]*ast.BasicLit // package-level strings, by folder and name

	name       string
	served     []*ast.BasicLit // the addresses that main serves
	impls      []component     // implementations of the framework's Provider
	components []component
	attributes map[string]bool // the names of all attributes and blocks
	dynamic    bool            // some type's name is computed at run time
	homes      []string        // the folders of the packages that define the provider
}

// A component is a resource, data source or other thing that a provider serves.
type component struct {
	kind    Kind
	name    string        // the whole type name, or a function's name
	literal *ast.BasicLit // holds the name, or the part after the provider's
	file    *goFile       // where it is implemented; may be nil
	goType  string        // empty for SDKv2
}

func readProvider(root string) (*provider, error) {
	if !exists(filepath.Join(root, "go.mod")) {
		return nil, refuse("give the folder of a provider's Go module", "%s has no go.mod", root)
	}
	t, err := readTree(root)
	if err != nil {
		return nil, err
	}
	p := &provider{tree: t, constants: map[string]*ast.BasicLit{}, attributes: map[string]bool{}}
	if err := p.parse(); err != nil {
		return nil, err
	}
	p.survey()
	if p.name == "" {
		return nil, refuse("set the provider's TypeName, or the address that main serves, to a constant", "cannot tell the name of the provider in %s", root)
	}
	return p, nil
}

func (p *provider) parse() (err error) {
	goMod := p.file("go.mod")
	if goMod == nil {
		return refuse("replace it with a plain file", "go.mod is a link or a folder")
	}
	if p.mod, err = modfile.ParseLax("go.mod", []byte(goMod.text), nil); err != nil {
		return refuse("fix go.mod first", "%v", err)
	}
	if p.mod.Module == nil {
		return refuse("add a module line", "go.mod names no module")
	}
	p.module = p.mod.Module.Mod.Path

	for _, f := range p.files {
		if !isGoSource(f.path) {
			continue
		}
		g, err := parseGo(f)
		if err != nil {
			return err
		}
		p.code = append(p.code, g)
		for spec := range nodes[*ast.ValueSpec](g.syntax) {
			for i, value := range spec.Values {
				if lit, ok := value.(*ast.BasicLit); ok && i < len(spec.Names) && stringValue(lit) != "" {
					p.constants[g.dir+" "+spec.Names[i].Name] = lit
				}
			}
		}
	}
	return nil
}

// literal follows a constant of this module to its string literal, or returns nil.
func (p *provider) literal(g *goFile, expr ast.Expr) *ast.BasicLit {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		return expr
	case *ast.Ident:
		return p.constants[g.dir+" "+expr.Name]
	case *ast.SelectorExpr:
		if dir, ok := p.folderOf(g.importOf(expr)); ok {
			return p.constants[dir+" "+expr.Sel.Name]
		}
	}
	return nil
}

// folderOf gives the folder of one of this module's packages.
func (p *provider) folderOf(importPath string) (string, bool) {
	rest, ok := strings.CutPrefix(importPath+"/", p.module+"/")
	for _, required := range p.mod.Require {
		// A dependency may live under this module's path, unless it is in this tree too.
		if nested, inside := strings.CutPrefix(required.Mod.Path, p.module+"/"); ok && inside && strings.HasPrefix(rest, nested+"/") {
			ok = p.file(nested+"/go.mod") != nil
		}
	}
	return path.Clean(rest), ok
}

// requires gives the version of a dependency, or "".
func (p *provider) requires(modulePath string) string {
	for _, required := range p.mod.Require {
		if required.Mod.Path == modulePath {
			return required.Mod.Version
		}
	}
	return ""
}

// findName trusts the TypeName first, as that is what resource types are made from.
func (p *provider) findName() string {
	for _, impl := range p.impls {
		if providerName.MatchString(impl.name) {
			return impl.name
		}
	}
	var fromAddress, fromTypes string
	if len(p.served) > 0 {
		address, _ := tfaddr.ParseProviderSource(stringValue(p.served[0]))
		fromAddress = address.Type
	}
	if i := slices.IndexFunc(p.components, func(c component) bool { return c.kind != Function && c.name[0] != '_' }); i >= 0 {
		fromTypes, _, _ = strings.Cut(p.components[i].name, "_")
	}
	unversioned, _, _ := module.SplitPathVersion(p.module)
	_, fromModule, _ := strings.Cut(path.Base(unversioned), repoPrefix)
	if name := cmp.Or(p.settings().Name, fromTypes, fromAddress, fromModule); providerName.MatchString(name) {
		return name
	}
	return ""
}

// short is a type's name without the provider's.
func (p *provider) short(typeName string) string {
	return strings.TrimPrefix(typeName, p.name+"_")
}

// declaring finds the file of a package-level name in a folder, or returns nil.
func (p *provider) declaring(dir, name string) *goFile {
	for _, g := range p.code {
		if g.dir == dir && strings.Contains(g.text, name) && slices.Contains(slices.Collect(g.declared()), name) {
			return g
		}
	}
	return nil
}

// method finds a method of a type that is declared in dir.
func (p *provider) method(dir, goType, name string) (*goFile, *ast.FuncDecl) {
	for _, g := range p.code {
		for _, decl := range g.syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && g.dir == dir && !g.isTest() && fn.Name.Name == name && receiver(fn) == goType && fn.Body != nil {
				return g, fn
			}
		}
	}
	return nil, nil
}
