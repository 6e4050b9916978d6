package scaffold

import (
	"go/ast"
	"go/token"
	"path"
	"reflect"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// survey reads the provider's name, address and types from its Go code.
func (p *provider) survey() {
	for _, g := range p.code {
		if g.isTest() {
			continue
		}
		for n := range ast.Preorder(g.syntax) {
			switch n := n.(type) {
			case *ast.FuncDecl:
				p.surveyMetadata(g, n)
			case *ast.CompositeLit:
				p.surveyLiteral(g, n)
			case *ast.AssignStmt:
				if index, ok := n.Lhs[0].(*ast.IndexExpr); ok && len(n.Rhs) == 1 {
					p.surveySDKEntry(g, lastName(index.X), index.Index, n.Rhs[0])
				} else if lastName(n.Lhs[0]) == "ProviderAddr" {
					p.surveyAddress(g, n.Rhs[0])
				}
			case *ast.CallExpr:
				if name := lastName(n.Fun); name == "Serve" || name == "Debug" && path.Base(g.importOf(n.Fun)) == "plugin" {
					p.surveyAddress(g, n.Args...)
				}
			case *ast.Field:
				if name := reflect.StructTag(stringValue(n.Tag)).Get("tfsdk"); name != "" {
					p.attributes[name] = true
				}
			}
		}
	}
	p.name = p.findName()
	for i, c := range p.components {
		if c.name[0] == '_' {
			p.components[i].name = p.name + strings.TrimSuffix(c.name, "_")
		}
	}
}

// surveyMetadata reads a Metadata method, whose response type tells what it belongs to.
func (p *provider) surveyMetadata(g *goFile, fn *ast.FuncDecl) {
	params := fn.Type.Params.List
	if fn.Name.Name != "Metadata" || fn.Recv == nil || fn.Body == nil || len(params) != 3 {
		return
	}
	pkg, ok := strings.CutPrefix(g.importOf(params[2].Type), frameworkModule+"/")
	if !ok {
		return
	}
	c := component{file: g, goType: receiver(fn)}
	for assign := range nodes[*ast.AssignStmt](fn.Body) {
		if field := lastName(assign.Lhs[0]); field == "TypeName" || field == "Name" && pkg == "function" {
			c.name, c.literal = p.typeName(g, assign.Rhs[0])
		}
	}
	if pkg == "provider" {
		p.impls = append(p.impls, c)
		p.homes = append(p.homes, g.dir)
		return
	}
	if c.name == "" {
		p.dynamic = true
		return
	}
	// List resources share the resource package's Metadata, and one type may be both.
	_, lists := p.method(g.dir, c.goType, "ListResourceConfigSchema")
	_, creates := p.method(g.dir, c.goType, "Create")
	for _, k := range kinds {
		matches := k.Package == pkg
		if pkg == "resource" && lists != nil {
			matches = k.Kind == ListResource || k.Kind == Resource && creates != nil
		}
		if matches {
			c.kind = k.Kind
			p.components = append(p.components, c)
		}
	}
}

// typeName reads a name. One that is built on ProviderTypeName starts with "_".
func (p *provider) typeName(g *goFile, expr ast.Expr) (string, *ast.BasicLit) {
	switch expr := expr.(type) {
	case *ast.BinaryExpr:
		suffix := p.literal(g, expr.Y)
		prefix, _ := p.typeName(g, expr.X)
		if expr.Op == token.ADD && prefix != "" && stringValue(suffix) != "" {
			if prefix == "_" {
				return "_" + strings.TrimPrefix(stringValue(suffix), "_"), suffix
			}
			return prefix + stringValue(suffix), suffix
		}
	case *ast.CallExpr:
		if lastName(expr) == "Sprintf" && len(expr.Args) > 1 && lastName(expr.Args[1]) == "ProviderTypeName" {
			lit := p.literal(g, expr.Args[0])
			rest, ok := strings.CutPrefix(stringValue(lit), "%s_")
			if ok && rest == "%s" && len(expr.Args) == 3 {
				lit = p.literal(g, expr.Args[2])
				rest = stringValue(lit)
			}
			if ok && typeSuffix.MatchString(rest) {
				return "_" + rest, lit
			}
		}
	default:
		if lastName(expr) == "ProviderTypeName" {
			return "_", nil
		}
		lit := p.literal(g, expr)
		return stringValue(lit), lit
	}
	return "", nil
}

func (p *provider) surveyLiteral(g *goFile, lit *ast.CompositeLit) {
	var element string
	if m, ok := lit.Type.(*ast.MapType); ok {
		element = lastName(m.Value)
	}
	for key, value := range pairs(lit) {
		switch field := lastName(key); {
		case element == "Resource":
			p.surveySDKEntry(g, "ResourcesMap", key, value)
		case element == "Attribute" || element == "Block" || element == "Schema":
			p.attributes[stringValue(p.literal(g, key))] = true
		case lastName(lit.Type) == "ServeOpts" && (field == "Address" || field == "ProviderAddr"):
			p.surveyAddress(g, value)
		case field == "DataSourcesMap":
			// Seen before the map itself, which would pass for resources.
			if entries, ok := value.(*ast.CompositeLit); ok {
				for key, value := range pairs(entries) {
					p.surveySDKEntry(g, field, key, value)
				}
			}
		}
	}
}

func (p *provider) surveySDKEntry(g *goFile, mapName string, key, value ast.Expr) {
	kind, ok := map[string]Kind{"ResourcesMap": Resource, "DataSourcesMap": DataSource}[mapName]
	if !ok {
		return
	}
	name, lit := p.typeName(g, key)
	if name == "" {
		p.dynamic = true
		return
	}
	if slices.ContainsFunc(p.components, func(c component) bool { return c.literal == lit && c.name == name }) {
		return
	}
	dir := g.dir
	if call, ok := value.(*ast.CallExpr); ok {
		if other, ok := p.folderOf(g.importOf(call.Fun)); ok {
			dir = other
		}
	}
	p.components = append(p.components, component{kind: kind, name: name, literal: lit, file: p.declaring(dir, lastName(value))})
	p.homes = append(p.homes, g.dir)
}

func (p *provider) surveyAddress(g *goFile, candidates ...ast.Expr) {
	for _, expr := range candidates {
		lit := p.literal(g, expr)
		if _, err := tfaddr.ParseProviderSource(stringValue(lit)); err == nil && strings.Contains(stringValue(lit), "/") {
			p.served = append(p.served, lit)
		}
	}
}
