package reach

import (
	"cmp"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"
)

// A registry is a list or a map of the provider's types. It is known by its Go type, wherever it is:
// the framework's []func() resource.Resource and its like, and SDKv2's map[string]*schema.Resource.
// Functions are left out, as a template that tfdev never reads may call one.

// An entry is one type's place in a registry.
type entry struct {
	owner *decl
	// span is the text to blank, with its comma.
	span     span
	mentions []mention
	effects  effects
	// key is the name in SDKv2's map.
	key text
	// maker is the framework's constructor or, where that is written in place, the type that it returns.
	maker mention
}

// A holder names something that may hold a registry: a variable or a field by its name, and a function as "name()".
type holder string

// aRegistry is the holder of one for certain.
const aRegistry holder = "<registry>"

var frameworkKinds = []string{"resource", "datasource", "ephemeral", "action", "list"}

// importOf gives the import path of pkg in pkg.Name, if the package is named after its folder.
func (r *reader) importOf(expr ast.Expr) string {
	if m, ok := r.mentionAt(expr); ok && m.first != "" {
		for _, spec := range r.imports {
			if cmp.Or(spec.alias, path.Base(spec.path)) == m.first {
				return spec.path
			}
		}
	}
	return ""
}

func (r *reader) isRegistryType(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.MapType:
		pointer, ok := expr.Value.(*ast.StarExpr)
		return ok && lastName(pointer) == "Resource" && strings.HasSuffix(r.importOf(pointer.X), "/helper/schema")
	case *ast.ArrayType:
		maker, ok := expr.Elt.(*ast.FuncType)
		if !ok || expr.Len != nil || maker.Results.NumFields() != 1 {
			return false
		}
		module, name := path.Split(r.importOf(maker.Results.List[0].Type))
		return module == "github.com/hashicorp/terraform-plugin-framework/" && slices.Contains(frameworkKinds, name)
	}
	return false
}

// holderOf follows an expression through local variables and copies. It is empty if that leads to no holder.
func (r *reader) holderOf(expr ast.Expr) holder {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.CompositeLit:
		return r.holderOfType(expr.Type)
	case *ast.SelectorExpr:
		if name := expr.Sel.Name; name == "ResourcesMap" || name == "DataSourcesMap" {
			return aRegistry
		}
		return holder(expr.Sel.Name)
	case *ast.Ident:
		if !r.isLocal(expr) {
			return holder(expr.Name)
		}
		value, ofType := r.firstValue(expr)
		if value == nil || value.End() > expr.Pos() {
			return r.holderOfType(ofType)
		}
		return cmp.Or(r.holderOfType(ofType), r.holderOf(value))
	case *ast.CallExpr:
		switch name := lastName(expr.Fun); {
		case name == "make" && len(expr.Args) > 0:
			return r.holderOfType(expr.Args[0])
		case slices.Contains(copiers, name) && len(expr.Args) > 0:
			return r.holderOf(expr.Args[0])
		default:
			return holder(name + "()")
		}
	}
	return ""
}

// copiers are the functions that pass on entries without looking at them.
var copiers = []string{"append", "Concat", "Clone", "Copy"}

func (r *reader) holderOfType(expr ast.Expr) holder {
	if r.isRegistryType(expr) {
		return aRegistry
	}
	return ""
}

// readRegistries adds the entries under root to d, and notes how registries are used. It returns the entries' nodes.
func (r *reader) readRegistries(d *decl, root ast.Node) (nodes map[ast.Node]bool) {
	nodes = map[ast.Node]bool{}
	add := func(node ast.Node, end token.Pos, key, value ast.Expr) {
		e := &entry{owner: d, span: r.spanOf(node.Pos(), end), mentions: r.mentions(node, nil), effects: r.effectsOf(node)}
		if key != nil {
			e.key = r.evaluate(key)
		} else if literal, ok := value.(*ast.FuncLit); ok {
			e.maker, e.effects = r.constructed(literal.Body), r.effectsOf(literal.Body)
		} else if maker, ok := r.mentionAt(value); ok {
			e.maker = maker
		}
		nodes[node] = true
		d.entries = append(d.entries, e)
	}
	addAll := func(elements []ast.Expr, end token.Pos) {
		for i, element := range elements {
			next := end
			if i+1 < len(elements) {
				next = elements[i+1].Pos()
			}
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				add(pair, next, pair.Key, pair.Value)
			} else {
				add(element, next, nil, element)
			}
		}
	}
	ast.Inspect(root, func(n ast.Node) bool {
		if len(nodes) > 0 && nodes[n] {
			return false
		}
		switch n := n.(type) {
		case *ast.CompositeLit:
			if r.isRegistryType(n.Type) {
				addAll(n.Elts, n.Rbrace)
			}
		case *ast.CallExpr:
			if lastName(n.Fun) == "append" && !n.Ellipsis.IsValid() && r.holderOf(n) == aRegistry {
				addAll(n.Args[1:], n.Rparen)
			}
		case *ast.AssignStmt:
			if place, ok := n.Lhs[0].(*ast.IndexExpr); ok && len(n.Lhs) == 1 && r.holderOf(place.X) == aRegistry {
				add(n, n.End(), place.Index, n.Rhs[0])
			}
		}
		return true
	})
	slices.SortFunc(d.entries, func(a, b *entry) int { return a.span.start - b.span.start })
	r.readUse(d, root)
	return nodes
}
