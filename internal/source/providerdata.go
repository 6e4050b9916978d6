package source

import (
	"go/ast"
	"path"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/naming"
)

// A TypeRef is a named type, or a pointer to one, as a file refers to it.
type TypeRef struct {
	Name      string
	IsPointer bool
	// Package is the file's name for ImportPath. Both are empty for a type of the file's own package.
	Package, ImportPath string
}

// String is the type in Go code.
func (t TypeRef) String() string {
	code := strings.TrimPrefix(t.Package+"."+t.Name, ".")
	if t.IsPointer {
		return "*" + code
	}
	return code
}

// Alias is the name to import the package under, if its path does not end in that name.
func (t TypeRef) Alias() string {
	if t.Package == path.Base(t.ImportPath) {
		return ""
	}
	return t.Package
}

// IsStandard reports whether the type is the standard library's.
func (t TypeRef) IsStandard() bool {
	first, _, _ := strings.Cut(t.ImportPath, "/")
	return naming.IsReservedPath(first)
}

// ProviderData gives the type that most components take their request's ProviderData for, as this package can refer
// to it. It asks those of one of the framework's packages, such as datasource, then the resources, then any.
// The result is zero if none tells.
func (p *Package) ProviderData(frameworkPackage string) TypeRef {
	byPackage := map[string][]TypeRef{}
	for _, f := range p.module.Files() {
		for fn := range f.Functions() {
			if f.IsTest() || fn.Name.Name != "Configure" || !hasFrameworkSignature(fn) {
				continue
			}
			asserted := p.module.assertedProviderData(f, fn)
			if ref := p.referTo(asserted); ref.Name != "" {
				kind := f.PackageOf(fn.Type.Params.List[1].Type)
				byPackage[kind], byPackage[""] = append(byPackage[kind], ref), append(byPackage[""], ref)
			}
		}
	}
	for _, kind := range []string{frameworkPackage, "resource", ""} {
		if refs := byPackage[kind]; len(refs) > 0 {
			counts := map[TypeRef]int{}
			for _, ref := range refs {
				counts[ref]++
			}
			return slices.MaxFunc(refs, func(a, b TypeRef) int { return counts[a] - counts[b] })
		}
	}
	return TypeRef{}
}

// assertedProviderData finds T in req.ProviderData.(T), or in a helper that Configure passes that value to.
func (m *Module) assertedProviderData(f *File, configure *ast.FuncDecl) Location {
	isProviderData := func(expr ast.Expr) bool { return LastName(expr) == "ProviderData" }
	if asserted := assertedType(configure, isProviderData); asserted != nil {
		return Location{f, asserted}
	}
	for call := range Nodes[*ast.CallExpr](configure.Body) {
		helper := m.function(f, call.Fun)
		fn, isOwn := helper.Node.(*ast.FuncDecl)
		if !isOwn || fn.Type.TypeParams != nil {
			continue
		}
		var parameters []*ast.Ident
		for _, field := range fn.Type.Params.List {
			parameters = append(parameters, field.Names...)
		}
		i := slices.IndexFunc(call.Args, isProviderData)
		isPassedOn := func(expr ast.Expr) bool {
			return isProviderData(expr) || 0 <= i && i < len(parameters) && LastName(expr) == parameters[i].Name
		}
		if asserted := assertedType(fn, isPassedOn); asserted != nil {
			return Location{helper.File, asserted}
		}
	}
	return Location{}
}

func assertedType(fn *ast.FuncDecl, isOperand func(ast.Expr) bool) ast.Expr {
	for assertion := range Nodes[*ast.TypeAssertExpr](fn.Body) {
		if assertion.Type != nil && isOperand(assertion.X) {
			return assertion.Type
		}
	}
	return nil
}

// referTo gives this package's way to write a type that is written elsewhere in the module, or zero if it has none.
func (p *Package) referTo(written Location) TypeRef {
	var ref TypeRef
	node := written.Node
	if star, ok := node.(*ast.StarExpr); ok {
		node, ref.IsPointer = star.X, true
	}
	switch node := node.(type) {
	case *ast.Ident:
		ref.Name = node.Name
		ref.Package, ref.ImportPath = written.File.PackageName(), path.Join(p.module.Path, written.File.Dir)
	case *ast.SelectorExpr:
		ref.Name = node.Sel.Name
		ref.Package, ref.ImportPath = qualifier(node), written.File.importCalled(qualifier(node))
	}
	if dir, isOwn := p.module.DirOf(ref.ImportPath); isOwn && dir == p.Dir {
		return TypeRef{Name: ref.Name, IsPointer: ref.IsPointer}
	}
	if ref.ImportPath == "" || !ast.IsExported(ref.Name) {
		return TypeRef{}
	}
	return ref
}

// importCalled also finds a package whose path only holds its name, as go-github and hcloud-go do.
func (f *File) importCalled(name string) string {
	if importPath := f.Imports[name]; importPath != "" {
		return importPath
	}
	var candidates []string
	for usual, importPath := range f.Imports {
		if strings.Contains(strings.ReplaceAll(usual, "-", ""), name) {
			candidates = append(candidates, importPath)
		}
	}
	if len(candidates) != 1 {
		return ""
	}
	return candidates[0]
}
