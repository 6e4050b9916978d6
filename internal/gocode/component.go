package gocode

import (
	"go/ast"

	"github.com/tfdev/tfdev/internal/source"
)

// A Constructor is a function with no parameters that makes a value of a framework type.
type Constructor struct {
	Name string
	// Type is that of the value inside the interface that it returns: the type's name, or a pointer to it.
	Type string
}

// Call is the code that calls it.
func (c Constructor) Call() string { return c.Name + "()" }

// ConstructorOf finds that of a type in a package, or gives the zero value.
func ConstructorOf(pkg *source.Package, goType string) Constructor {
	for _, f := range pkg.Files {
		for fn := range f.Functions() {
			if f.IsTest() || fn.Recv != nil || fn.Type.Params.NumFields() != 0 || fn.Type.Results.NumFields() != 1 {
				continue
			}
			if result := source.LastName(fn.Type.Results.List[0].Type); result != "Resource" && result != "DataSource" {
				continue
			}
			if made := typeMadeIn(fn, goType); made != "" {
				return Constructor{Name: fn.Name.Name, Type: made}
			}
		}
	}
	return Constructor{}
}

// typeMadeIn looks for T{}, &T{} or new(T).
func typeMadeIn(fn *ast.FuncDecl, goType string) string {
	for n := range ast.Preorder(fn) {
		switch n := n.(type) {
		case *ast.UnaryExpr:
			if lit, ok := n.X.(*ast.CompositeLit); ok && source.LastName(lit.Type) == goType {
				return "*" + goType
			}
		case *ast.CallExpr:
			if source.LastName(n) == "new" && len(n.Args) == 1 && source.LastName(n.Args[0]) == goType {
				return "*" + goType
			}
		case *ast.CompositeLit:
			if source.LastName(n.Type) != goType {
				continue
			}
			if _, isAddress := Returned(fn.Body).(*ast.UnaryExpr); isAddress {
				return "*" + goType
			}
			return goType
		}
	}
	return ""
}

// ReceiverOf gives the receiver for one more method of a framework component: a pointer only if Metadata's is.
func ReceiverOf(c source.Component) string {
	metadata := c.Declaration()
	return "(r " + metadata.File.TextOf(metadata.Node.(*ast.FuncDecl).Recv.List[0].Type) + ")"
}
