package project

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// A goPackage is the parsed files of one folder.
type goPackage []*ast.File

var serverPackages = []string{"/providerserver", "/tf5server", "/tf6server", "terraform-plugin-sdk/v2/plugin", "terraform-plugin-sdk/plugin", "hashicorp/terraform/plugin"}

// serves reports whether the package imports a plugin server of any SDK.
func (pkg goPackage) serves() bool {
	for _, file := range pkg {
		for _, spec := range file.Imports {
			path := strings.Trim(spec.Path.Value, "\"`")
			if slices.ContainsFunc(serverPackages, func(suffix string) bool { return strings.HasSuffix(path, suffix) }) {
				return true
			}
		}
	}
	return false
}

// servedAddress reads the framework's Address, SDKv2's ProviderAddr, or the first argument of a protocol server's Serve.
func (pkg goPackage) servedAddress() (served tfaddr.Provider) {
	pkg.each(func(node ast.Node) {
		var expr ast.Expr
		if name, value := assignment(node); name == "Address" || name == "ProviderAddr" {
			expr = value
		} else if call, ok := node.(*ast.CallExpr); ok && lastName(call.Fun) == "Serve" && len(call.Args) > 1 {
			expr = call.Args[0]
		}
		if text := pkg.text(expr, 0); served.IsZero() && strings.Contains(text, "/") {
			if address, err := parseAddress(text); err == nil {
				served = address
			}
		}
	})
	return served
}

// typeName reads the TypeName that a framework provider's Metadata method sets.
func (pkg goPackage) typeName() (name string) {
	pkg.each(func(node ast.Node) {
		method, ok := node.(*ast.FuncDecl)
		if !ok || method.Name.Name != "Metadata" || method.Body == nil {
			return
		}
		// Resources have the same method, but only a provider's takes a provider.MetadataRequest.
		if !slices.ContainsFunc(method.Type.Params.List, func(param *ast.Field) bool {
			selector, ok := param.Type.(*ast.SelectorExpr)
			return ok && strings.HasSuffix(lastName(selector.X), "provider")
		}) {
			return
		}
		for statement := range ast.Preorder(method.Body) {
			if field, value := assignment(statement); field == "TypeName" {
				name = pkg.text(value, 0)
			}
		}
	})
	return name
}

func (pkg goPackage) each(visit func(ast.Node)) {
	for _, file := range pkg {
		for node := range ast.Preorder(file) {
			visit(node)
		}
	}
}

// text evaluates a string made of literals, the package's own names and +. It is empty for anything else.
func (pkg goPackage) text(expr ast.Expr, depth int) (text string) {
	if depth > 8 {
		return ""
	}
	switch expr := expr.(type) {
	case *ast.BasicLit:
		text, _ = strconv.Unquote(expr.Value)
	case *ast.BinaryExpr:
		if left, right := pkg.text(expr.X, depth+1), pkg.text(expr.Y, depth+1); expr.Op == token.ADD && left != "" && right != "" {
			text = left + right
		}
	case *ast.Ident:
		pkg.each(func(node ast.Node) {
			if name, value := assignment(node); name == expr.Name && text == "" {
				text = pkg.text(value, depth+1)
			}
		})
	}
	return text
}

// assignment reads `name = value` in a statement, a declaration or a struct literal.
func assignment(node ast.Node) (name string, value ast.Expr) {
	switch node := node.(type) {
	case *ast.KeyValueExpr:
		return lastName(node.Key), node.Value
	case *ast.AssignStmt:
		return lastName(node.Lhs[0]), node.Rhs[0]
	case *ast.ValueSpec:
		if len(node.Values) > 0 {
			return node.Names[0].Name, node.Values[0]
		}
	}
	return "", nil
}

func lastName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	}
	return ""
}
