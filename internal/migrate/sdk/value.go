package sdk

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/source"
)

// A Value is an expression, with the arguments of the calls that were followed to reach it. The zero value is none.
type Value struct {
	Expr      ast.Expr
	arguments map[types.Object]Value
	// depth counts the fields that are being looked up for it, to end code that refers to itself.
	depth int
}

// With gives another expression of the same function.
func (v Value) With(expr ast.Expr) Value {
	v.Expr = expr
	return v
}

// Bound gives what a variable in a value stands for: its argument, or the only thing that is ever assigned to it.
func (p *Program) Bound(in Value, variable types.Object) Value {
	if _, isVariable := variable.(*types.Var); !isVariable {
		return Value{}
	}
	assigned := slices.DeleteFunc(slices.Clone(p.mentions[variable]), func(name *ast.Ident) bool {
		_, isTarget := p.assignedTo(name)
		return !isTarget
	})
	if argument, ok := in.arguments[variable]; ok && len(assigned) == 0 {
		return argument
	}
	if len(assigned) != 1 {
		return Value{}
	}
	expr, _ := p.assignedTo(assigned[0])
	return in.With(expr)
}

// assignedTo gives the value that an expression is the target for. It is nil if that is no single expression.
func (p *Program) assignedTo(target ast.Expr) (value ast.Expr, isTarget bool) {
	switch parent := p.Parent(target).(type) {
	case *ast.AssignStmt:
		i := slices.Index(parent.Lhs, target)
		isPlain := len(parent.Lhs) == len(parent.Rhs) && (parent.Tok == token.ASSIGN || parent.Tok == token.DEFINE)
		if i >= 0 && isPlain {
			return parent.Rhs[i], true
		}
		return nil, i >= 0
	case *ast.ValueSpec:
		name, _ := target.(*ast.Ident)
		if i := slices.Index(parent.Names, name); i >= 0 && len(parent.Names) == len(parent.Values) {
			return parent.Values[i], true
		}
	}
	return nil, false
}

// IsFree reports whether an object is a local that is declared outside a value's expression.
func IsFree(in Value, object types.Object) bool {
	_, isImport := object.(*types.PkgName)
	isLocal := !isImport && object.Pkg() != nil && object.Parent() != nil && !IsPackageLevel(object)
	return isLocal && (object.Pos() < in.Expr.Pos() || in.Expr.End() <= object.Pos())
}

// Parts lists a value, and what each local in it stands for. ok is false if one cannot be told.
func (p *Program) Parts(v Value) (parts []Value, ok bool) {
	if v.Expr == nil {
		return nil, false
	}
	parts = []Value{v}
	for i := 0; i < len(parts); i++ {
		for object := range p.Used(parts[i].Expr) {
			if _, isConstant := object.(*types.Const); isConstant || !IsFree(parts[i], object) {
				continue
			}
			bound := p.Bound(parts[i], object)
			if bound.Expr == nil || p.isChangedInPlace(object) || len(parts) > maxParts {
				return nil, false
			}
			parts = append(parts, bound)
		}
	}
	return parts, true
}

// isChangedInPlace reports whether a field or an element of a variable is assigned to.
func (p *Program) isChangedInPlace(variable types.Object) bool {
	return len(p.changes([]Value{{Expr: p.mentions[variable][0]}})) > 0
}

// These end the following of code that refers to itself.
const (
	maxSteps = 20
	maxDepth = 6
	maxParts = 1000
)

// Follow gives the way from an expression to the one that it stands for, through variables and calls.
func (p *Program) Follow(v Value) (steps []Value) {
	for v.Expr != nil && len(steps) < maxSteps {
		steps = append(steps, v)
		switch expr := ast.Unparen(v.Expr).(type) {
		case *ast.UnaryExpr:
			v = v.With(expr.X)
		case *ast.Ident:
			v = p.Bound(v, p.Named(expr))
		case *ast.SelectorExpr:
			if field, ok := p.Named(expr).(*types.Var); ok && field.IsField() && v.depth < maxDepth {
				v.depth++
				v = p.Field(v.With(expr.X), field.Name())
			} else {
				v = p.Bound(v, p.Named(expr))
			}
		case *ast.CallExpr:
			v = p.result(v, expr)
		default:
			return steps
		}
	}
	return steps
}

// result gives what a call of one of the provider's functions returns.
func (p *Program) result(in Value, call *ast.CallExpr) Value {
	decl := p.DeclOf(p.Named(call.Fun))
	if decl == nil || decl.Func() == nil || decl.Func().Body == nil {
		return Value{}
	}
	result := Value{Expr: gocode.Returned(decl.Func().Body), arguments: map[types.Object]Value{}, depth: in.depth}
	signature := decl.Objects[0].Type().(*types.Signature)
	for i := range min(len(call.Args), signature.Params().Len()) {
		if isLast := i == signature.Params().Len()-1; !isLast || !signature.Variadic() {
			result.arguments[signature.Params().At(i)] = in.With(call.Args[i])
		}
	}
	return result
}

// End gives the expression that a value stands for, as far as variables and calls can be followed.
func (p *Program) End(v Value) Value {
	steps := p.Follow(v)
	if len(steps) == 0 {
		return Value{}
	}
	return steps[len(steps)-1]
}

// A change is an assignment to a field or an element of a variable.
type change struct {
	target ast.Expr
	value  Value
}

func (p *Program) changes(steps []Value) (found []change) {
	for _, step := range steps {
		variable, ok := p.Named(step.Expr).(*types.Var)
		if !ok {
			continue
		}
		for _, name := range p.mentions[variable] {
			target, _ := p.Parent(name).(ast.Expr)
			if value, isTarget := p.assignedTo(target); target != nil && isTarget {
				found = append(found, change{target, step.With(value)})
			}
		}
	}
	return found
}

// Field gives what a struct's field is set to. It is none unless that is in exactly one place.
func (p *Program) Field(of Value, name string) Value {
	var found []Value
	end := p.End(of)
	if lit, ok := end.Expr.(*ast.CompositeLit); ok {
		for key, value := range source.Pairs(lit) {
			if source.LastName(key) == name {
				found = append(found, end.With(value))
			}
		}
	}
	for _, c := range p.changes(p.Follow(of)) {
		if field, ok := c.target.(*ast.SelectorExpr); ok && field.Sel.Name == name {
			found = append(found, c.value)
		}
	}
	if len(found) != 1 {
		return Value{}
	}
	return found[0]
}

// Function is Field for a function. It goes by the runtime's name where that tells: a function that the provider
// replaces or wraps somewhere else must not pass for the one that is served.
func (p *Program) Function(of Value, fields Fields, name string) Value {
	written := p.Field(of, name)
	named, isNamed := p.Named(p.End(written).Expr).(*types.Func)
	isServed := !isNamed || strings.HasSuffix(strings.TrimSuffix(fields[name], "-fm"), "."+named.Name())
	if written.Expr != nil && isServed {
		return written
	}
	for _, mention := range p.mentions[p.functions[fields[name]]] {
		if selector, isQualified := p.Parent(mention).(*ast.SelectorExpr); isQualified {
			return Value{Expr: selector}
		}
		if p.Uses[mention] != nil {
			return Value{Expr: mention}
		}
	}
	return Value{}
}

// String gives the constant string that a value stands for, or "".
func (p *Program) String(v Value) string {
	if value := p.Types[p.End(v).Expr].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

// Body gives the signature and body of the function that a value stands for, or nils if it is not the provider's.
func (p *Program) Body(v Value) (*ast.FuncType, *ast.BlockStmt) {
	end := p.End(v).Expr
	if closure, ok := end.(*ast.FuncLit); ok {
		return closure.Type, closure.Body
	}
	if decl := p.DeclOf(p.Named(end)); decl != nil && decl.Func() != nil {
		return decl.Func().Type, decl.Func().Body
	}
	return nil, nil
}
