package port

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/tfdev/tfdev/internal/migrate/sdk"
)

// A variable that held what Get returned gets the attribute's own type, if all its uses allow that. Its assertions
// then go. Both the definition and the uses ask the same questions here, so they always agree.

// isRetyped reports whether the variable that a name refers to gets such a type.
func (r rewriter) isRetyped(name *ast.Ident) bool {
	mentions := r.program.Mentions(r.program.ObjectOf(name))
	if len(mentions) == 0 {
		return false
	}
	switch definition := r.program.Parent(mentions[0]).(type) {
	case *ast.AssignStmt:
		_, ok := r.typedCall(definition)
		return ok
	case *ast.RangeStmt:
		_, ok := r.typedElements(definition)
		return ok
	}
	return false
}

// canHold reports whether a variable that is being defined is only asserted to a type, or passed to functions.
func (r rewriter) canHold(variable ast.Expr, typeName string) bool {
	name, ok := variable.(*ast.Ident)
	if !ok || name.Name == "_" {
		return ok
	}
	object := r.program.Defs[name]
	return object != nil && !slices.ContainsFunc(r.program.Mentions(object)[1:], func(use *ast.Ident) bool {
		if assertion, ok := r.program.Parent(use).(*ast.TypeAssertExpr); ok {
			return !r.asserts(assertion, typeName)
		}
		return !r.isArgument(use)
	})
}

// valuesReturned says how many of a method's results are the attribute's values.
var valuesReturned = map[string]int{"Get": 1, "GetOk": 1, "GetOkExists": 1, "GetChange": 2}

func (r rewriter) typedCall(definition *ast.AssignStmt) (dataCall, bool) {
	c := r.dataCall(definition.Rhs[0])
	count := valuesReturned[c.method]
	if count == 0 || c.attribute == nil || len(definition.Rhs) != 1 {
		return c, false
	}
	return c, !slices.ContainsFunc(definition.Lhs[:count], func(variable ast.Expr) bool {
		return !r.canHold(variable, plainTypes[c.attribute.Type])
	})
}

// checkedGet rewrites `v, ok := d.Get("name").(T)`, which cannot fail where T is the attribute's type.
func (r rewriter) checkedGet(definition *ast.AssignStmt) string {
	assertion, ok := definition.Rhs[0].(*ast.TypeAssertExpr)
	if !ok || assertion.Type == nil || len(definition.Lhs) != 2 || len(definition.Rhs) != 1 {
		return ""
	}
	c := r.dataCall(assertion.X)
	if c.method != "Get" || c.attribute == nil {
		return ""
	}
	if sdk.TypeName(r.program.TypeOf(assertion.Type)) != plainTypes[c.attribute.Type] {
		return ""
	}
	return r.define(definition, []string{r.read(c, ""), "true"})
}

func (r rewriter) typedDefinition(definition *ast.AssignStmt) string {
	if code := r.checkedGet(definition); code != "" {
		return code
	}
	c, ok := r.typedCall(definition)
	if !ok {
		return ""
	}
	values := []string{r.read(c, "")}
	switch c.method {
	case "GetOk":
		values = append(values, r.out.Codef("sdkcompat.HasValue(%s)", r.fieldOf(c, "")))
	case "GetOkExists":
		values = append(values, r.out.Codef("sdkcompat.IsSet(%s)", r.fieldOf(c, "")))
	case "GetChange":
		values = []string{r.read(c, "Prior"), r.read(c, "Plan")}
	}
	return r.define(definition, values)
}

// define gives a definition with a value for each of its variables, less the blank ones.
func (r rewriter) define(definition *ast.AssignStmt, values []string) string {
	var left, right string
	for i, variable := range definition.Lhs {
		if name := r.text(variable); name != "_" {
			left, right = left+", "+name, right+", "+values[i]
		}
	}
	if left == "" {
		return ""
	}
	return left[2:] + " " + definition.Tok.String() + " " + right[2:]
}

// ifHasValue rewrites `if v, ok := d.GetOk("name"); ok`, where nothing else uses ok.
func (r rewriter) ifHasValue(statement *ast.IfStmt) string {
	definition, isDefinition := statement.Init.(*ast.AssignStmt)
	if !isDefinition || definition.Tok != token.DEFINE {
		return ""
	}
	c, isTyped := r.typedCall(definition)
	if !isTyped || c.method != "GetOk" {
		return ""
	}
	ok := r.program.Named(definition.Lhs[1])
	if ok == nil || r.program.Named(statement.Cond) != ok || len(r.program.Mentions(ok)) != 2 {
		return ""
	}
	name := r.program.Text(definition.Lhs[0])
	header := r.out.Codef("sdkcompat.HasValue(%s)", r.fieldOf(c, ""))
	if name != "_" {
		header = name + " := " + r.read(c, "") + "; " + isNotEmpty(name, c.attribute.Type)
	}
	if statement.Else == nil {
		return "if " + header + " " + r.text(statement.Body)
	}
	return "if " + header + " " + r.text(statement.Body) + " else " + r.text(statement.Else)
}

func isNotEmpty(variable string, t sdk.Type) string {
	switch t {
	case sdk.String:
		return variable + ` != ""`
	case sdk.Bool:
		return variable
	case sdk.Set:
		return variable + ".Len() > 0"
	case sdk.List, sdk.Map:
		return "len(" + variable + ") > 0"
	}
	return variable + " != 0"
}

// typedElements matches a loop over a list or a set of primitives that comes straight from Get.
func (r rewriter) typedElements(loop *ast.RangeStmt) (dataCall, bool) {
	collection := loop.X
	if call, ok := collection.(*ast.CallExpr); ok {
		if list, ok := r.program.Named(call.Fun).(*types.Func); ok && list.FullName() == setList {
			collection = call.Fun.(*ast.SelectorExpr).X
		}
	}
	c, ok := r.assertedGet(collection)
	if !ok || c.attribute.Type == sdk.Map || c.attribute.Element == nil || !c.attribute.Element.IsPrimitive() {
		return c, false
	}
	return c, loop.Value != nil && r.canHold(loop.Value, plainTypes[c.attribute.Element.Type])
}

const setList = "(*" + sdk.SchemaPackage + ".Set).List"

func (r rewriter) typedRange(loop *ast.RangeStmt) string {
	c, ok := r.typedElements(loop)
	if !ok {
		return ""
	}
	return r.out.Codef("for %s, %s %s range sdkcompat.Elements[%s](%s) %s",
		r.program.Text(loop.Key), r.program.Text(loop.Value), loop.Tok,
		plainTypes[c.attribute.Element.Type], r.fieldOf(c, ""), r.text(loop.Body))
}
