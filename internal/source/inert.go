package source

import (
	"go/ast"
	"regexp"
)

// inertImport matches the packages that cannot reach an API or a disk: the SDKs, and the computing parts of Go's own.
var inertImport = regexp.MustCompile(`^(github\.com/hashicorp/terraform-plugin-.*|` +
	`(crypto|encoding|math|hash|unicode)(/.*)?|bytes|cmp|context|errors|fmt|log|maps|regexp|slices|sort|strconv|` +
	`strings|time)$`)

// IsInert reports whether a method surely touches nothing outside the state: neither it, nor anything that it
// mentions, uses the receiver's fields, SDKv2's meta, or a package that could. In doubt it says no.
func (c Component) IsInert(method string) bool {
	found := c.Method(method)
	if found.Node == nil {
		return false
	}
	search := inertSearch{module: c.module, seen: map[ast.Node]bool{}}
	if field, ok := found.Node.(*ast.KeyValueExpr); ok {
		found.Node = field.Value
	}
	return !usesOwnArguments(found.Node, c.IsFramework()) && search.isInert(found)
}

// usesOwnArguments reports whether a function mentions what holds its client: the receiver, or SDKv2's last parameter.
func usesOwnArguments(node ast.Node, isFramework bool) bool {
	var holders *ast.FieldList
	var body *ast.BlockStmt
	switch fn := node.(type) {
	case *ast.FuncDecl:
		holders, body = fn.Type.Params, fn.Body
		if isFramework {
			holders = fn.Recv
		}
	case *ast.FuncLit:
		holders, body = fn.Type.Params, fn.Body
	}
	if holders == nil || len(holders.List) == 0 {
		return false
	}
	for _, holder := range holders.List[len(holders.List)-1].Names {
		for name := range Nodes[*ast.Ident](body) {
			if name.Name == holder.Name && name.Name != "_" {
				return true
			}
		}
	}
	return false
}

type inertSearch struct {
	module *Module
	seen   map[ast.Node]bool
}

func (s inertSearch) isInert(at Location) bool {
	if s.seen[at.Node] {
		return true
	}
	s.seen[at.Node] = true
	pkg, root := s.module.Package(at.File.Dir), at.Node
	if fn, ok := root.(*ast.FuncDecl); ok {
		root = fn.Body
	}
	inert := true
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if path := at.File.ImportOf(n); path != "" {
				inert = inert && inertImport.MatchString(path)
				return false
			}
			// With no types to go by, it may be any method of that name.
			for key, method := range pkg.functions {
				if key.receiver != "" && key.name == n.Sel.Name {
					inert = inert && s.isInert(method)
				}
			}
		case *ast.Ident:
			inert = inert && s.nameIsInert(pkg, n.Name)
		}
		return inert
	})
	return inert
}

func (s inertSearch) nameIsInert(pkg *Package, name string) bool {
	if fn, ok := pkg.functions[functionKey{name: name}]; ok {
		return s.isInert(fn)
	}
	if declared, ok := pkg.types[name]; ok {
		return s.isInert(declared)
	}
	file := pkg.Declaring(name)
	if file == nil || file.IsTest() {
		return true // It is local, or built in.
	}
	for _, value := range pkg.values[name] {
		if !s.isInert(value) {
			return false
		}
	}
	// A variable with no value of its own is set elsewhere, as a client is.
	return len(pkg.values[name]) > 0
}
