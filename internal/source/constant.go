package source

import (
	"go/ast"
	"go/token"
	"strings"
)

// A Constant is a string whose value can be read from the code. The zero value is one that cannot.
type Constant struct {
	Value string
	// Literal holds the end of the value, or all of it. It is nil where that end is the request's ProviderTypeName.
	Literal *ast.BasicLit
}

// IsOneLiteral reports whether Literal holds the whole value.
func (c Constant) IsOneLiteral() bool { return c.Value != "" && StringValue(c.Literal) == c.Value }

func (c Constant) plus(end Constant) Constant {
	if c.Value == "" || end.Value == "" {
		return Constant{}
	}
	return Constant{Value: c.Value + end.Value, Literal: end.Literal}
}

// Constant works out a string expression in one of the module's files. It understands literals, names that the
// module gives a value, +, and Sprintf with %s.
func (m *Module) Constant(f *File, expr ast.Expr) Constant {
	return evaluator{module: m}.evaluate(f, expr)
}

// Half-typed code may define a name by itself.
const maxIndirections = 8

type evaluator struct {
	module *Module
	// providerTypeName is the value of req.ProviderTypeName, if that is known.
	providerTypeName string
	indirections     int
}

func (e evaluator) evaluate(f *File, expr ast.Expr) Constant {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		if value := StringValue(expr); value != "" {
			return Constant{Value: value, Literal: expr}
		}
	case *ast.BinaryExpr:
		if expr.Op == token.ADD {
			return e.evaluate(f, expr.X).plus(e.evaluate(f, expr.Y))
		}
	case *ast.CallExpr:
		if LastName(expr) == "Sprintf" && len(expr.Args) > 0 {
			return e.sprintf(f, expr.Args[0], expr.Args[1:])
		}
	case *ast.SelectorExpr:
		if expr.Sel.Name == "ProviderTypeName" && f.ImportOf(expr) == "" {
			return Constant{Value: e.providerTypeName}
		}
		return e.follow(e.module.importedValue(f, expr))
	case *ast.Ident:
		return e.follow(e.module.valueOf(f, expr))
	}
	return Constant{}
}

func (e evaluator) follow(value Location) Constant {
	expr, ok := value.Node.(ast.Expr)
	if !ok || e.indirections == maxIndirections {
		return Constant{}
	}
	e.indirections++
	return e.evaluate(value.File, expr)
}

func (e evaluator) sprintf(f *File, formatArg ast.Expr, args []ast.Expr) Constant {
	format := e.evaluate(f, formatArg)
	between := strings.Split(strings.ReplaceAll(format.Value, "%v", "%s"), "%s")
	hasOtherVerbs := strings.Count(format.Value, "%") != len(between)-1
	if hasOtherVerbs || len(args) != len(between)-1 {
		return Constant{}
	}
	result := Constant{Value: between[0], Literal: format.Literal}
	for i, expr := range args {
		arg, after := e.evaluate(f, expr), between[i+1]
		if arg.Value == "" {
			return Constant{}
		}
		result.Value += arg.Value + after
		result.Literal = format.Literal
		if after == "" {
			result.Literal = arg.Literal
		}
	}
	return result
}

// valueOf finds the expression that a name was first given: in the function that uses it, or else in its package.
func (m *Module) valueOf(f *File, name *ast.Ident) Location {
	for fn := range f.Functions() {
		if name.Pos() < fn.Pos() || fn.End() <= name.Pos() {
			continue
		}
		first, isAppendedTo := localValue(fn, name)
		if isAppendedTo {
			return Location{}
		}
		if first != nil {
			return Location{f, first}
		}
	}
	for _, value := range m.Package(f.Dir).values[name.Name] {
		if value.File.PackageName() == f.PackageName() {
			return value
		}
	}
	return Location{}
}

// localValue looks at what a function assigns to a name before this use of it.
func localValue(fn *ast.FuncDecl, name *ast.Ident) (first ast.Expr, isAppendedTo bool) {
	for n := range ast.Preorder(fn) {
		if n.Pos() > name.Pos() {
			break
		}
		for target, value := range assignments(n) {
			ident, ok := target.(*ast.Ident)
			if !ok || ident.Name != name.Name || n.End() > name.Pos() {
				continue
			}
			if assign, ok := n.(*ast.AssignStmt); ok && assign.Tok == token.ADD_ASSIGN {
				return nil, true
			}
			if first == nil {
				first = value
			}
		}
	}
	return first, false
}

func (m *Module) importedValue(f *File, name *ast.SelectorExpr) Location {
	if pkg := m.packageNamedBy(f, name); pkg != nil {
		for _, value := range pkg.values[name.Sel.Name] {
			if !value.File.IsTest() {
				return value
			}
		}
	}
	return Location{}
}
