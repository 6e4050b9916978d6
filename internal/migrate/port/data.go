package port

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/migrate/sdk"
)

const dataType = "*" + sdk.SchemaPackage + ".ResourceData"

// operationMethods are the methods of ResourceData that a model's Op has too.
var operationMethods = strings.Fields(`Get GetOk GetOkExists GetChange HasChange HasChanges HasChangeExcept
	HasChangesExcept Set Id SetId SetConnInfo IsNewResource Partial Timeout GetRawConfig GetRawConfigAt GetRawPlan
	GetRawState`)

// A dataCall is a call of one of ResourceData's methods.
type dataCall struct {
	*ast.CallExpr
	method string
	// model is the code for the receiver.
	model string
	// attribute is the top-level one that the first argument names, if that is a constant.
	attribute *sdk.Schema
}

func (r rewriter) isData(expr ast.Expr) bool { return sdk.TypeName(r.program.TypeOf(expr)) == dataType }

// dataCall gives the zero value for any other expression.
func (r rewriter) dataCall(expr ast.Expr) dataCall {
	call, _ := ast.Unparen(expr).(*ast.CallExpr)
	if call == nil {
		return dataCall{}
	}
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || !r.isData(selector.X) {
		return dataCall{}
	}
	receiver, isVariable := selector.X.(*ast.Ident)
	if !isVariable {
		return dataCall{}
	}
	c := dataCall{CallExpr: call, method: selector.Sel.Name, model: receiver.Name}
	if len(call.Args) > 0 {
		c.attribute = r.attributeAt(call.Args[0])
		r.observe(c)
	}
	return c
}

// attributeAt takes a key for constant only if it is one here, or is an argument of the code around the root.
func (r rewriter) attributeAt(key ast.Expr) *sdk.Schema {
	variable := r.program.Named(key)
	isArgument := variable != nil && r.root.Expr != nil && sdk.IsFree(r.root, variable)
	if r.program.Types[key].Value == nil && !isArgument {
		return nil
	}
	return r.Attribute(r.program.String(r.root.With(key)))
}

// fieldOf gives the code for the call's attribute in the model, or in the Op's "Prior" or "Plan".
func (r rewriter) fieldOf(c dataCall, version string) string {
	if version != "" {
		return c.model + ".Op." + version + "." + r.field(c.attribute.Name)
	}
	return c.model + "." + r.field(c.attribute.Name)
}

// plainTypes are those of what Get returns.
var plainTypes = map[sdk.Type]string{
	sdk.String: "string", sdk.Bool: "bool", sdk.Int64: "int", sdk.Float64: "float64",
	sdk.List: "[]any", sdk.Map: "map[string]any", sdk.Set: "*" + sdk.SchemaPackage + ".Set",
}

// read gives the code for a field's value, with the type that Get would give it.
func (r rewriter) read(c dataCall, version string) string {
	field := r.fieldOf(c, version)
	switch {
	case c.attribute.Type == sdk.Int64:
		return "int(" + field + ".ValueInt64())"
	case c.attribute.IsPrimitive():
		return field + ".Value" + string(c.attribute.Type) + "()"
	}
	code := r.out.Codef("sdkcompat.As%s(%s)", c.attribute.Type, field)
	if r.setHashes(c.attribute.Object, "") != "" {
		return r.out.Codef("sdkcompat.Rehash(%s, %q, %s)", c.model, c.attribute.Name, code)
	}
	if hash := r.function(c.attribute, "Set"); hash != "" && c.attribute.Type == sdk.Set {
		return r.out.Codef("sdkcompat.AsSetBy(%s, %s)", hash, field)
	}
	return code
}

// assertedGet matches d.Get("name").(T), where T is the attribute's type.
func (r rewriter) assertedGet(expr ast.Expr) (dataCall, bool) {
	assertion, ok := ast.Unparen(expr).(*ast.TypeAssertExpr)
	if !ok {
		return dataCall{}, false
	}
	c := r.dataCall(assertion.X)
	return c, c.method == "Get" && c.attribute != nil && r.asserts(assertion, plainTypes[c.attribute.Type])
}

// asserts reports whether an assertion is to a type, and has no second result.
func (r rewriter) asserts(assertion *ast.TypeAssertExpr, typeName string) bool {
	return assertion.Type != nil && sdk.TypeName(r.program.TypeOf(assertion)) == typeName
}

func (r rewriter) dataExpression(expr ast.Expr) string {
	if c, ok := r.assertedGet(expr); ok {
		return r.read(c, "")
	}
	switch expr := expr.(type) {
	case *ast.TypeAssertExpr:
		r.noteMetaType(expr)
		if name, ok := ast.Unparen(expr.X).(*ast.Ident); ok && r.isRetyped(name) {
			return name.Name
		}
	case *ast.CallExpr:
		if r.isConversion(expr, "int64") {
			if c, ok := r.assertedGet(expr.Args[0]); ok && c.attribute.Type == sdk.Int64 {
				return r.fieldOf(c, "") + ".ValueInt64()"
			}
		}
		return r.dataCallValue(r.dataCall(expr))
	}
	return ""
}

func (r rewriter) isConversion(call *ast.CallExpr, typeName string) bool {
	return r.program.Types[call.Fun].IsType() && sdk.TypeName(r.program.TypeOf(call)) == typeName
}

// noteMetaType notes the type in meta.(T), where meta is the parameter after a ResourceData.
func (r rewriter) noteMetaType(assertion *ast.TypeAssertExpr) {
	mentions := r.program.Mentions(r.program.Named(assertion.X))
	if len(mentions) == 0 || assertion.Type == nil {
		return
	}
	parameters, ok := r.program.Parent(r.program.Parent(mentions[0])).(*ast.FieldList)
	if !ok || len(parameters.List) < 2 {
		return
	}
	last := parameters.List[len(parameters.List)-2:]
	if r.isData(last[0].Type) && slices.Contains(last[1].Names, mentions[0]) {
		r.metaTypes = append(r.metaTypes, assertion.Type)
	}
}

// dataCallValue rewrites a call whose result is used.
func (r rewriter) dataCallValue(c dataCall) string {
	switch {
	case c.method == "Id" && r.hasTextID():
		return c.model + ".ID.ValueString()"
	case c.attribute == nil:
		return ""
	case c.method == "Get" && (r.isArgument(c.CallExpr) || r.isComparedWithConstant(c)):
		return r.read(c, "")
	case c.method == "HasChange":
		return r.out.Codef("sdkcompat.Changed(%s, %s)", r.fieldOf(c, "Prior"), r.fieldOf(c, "Plan"))
	case c.method == "Set":
		return r.out.Codef("sdkcompat.Set(&%s, %s)", r.fieldOf(c, ""), r.text(c.Args[1]))
	}
	return ""
}

// isComparedWithConstant matches d.Get("name") == "", where the constant has the attribute's type.
func (r rewriter) isComparedWithConstant(c dataCall) bool {
	comparison, ok := r.program.Parent(c.CallExpr).(*ast.BinaryExpr)
	if !ok || r.program.Types[comparison.Y].Value == nil {
		return false
	}
	return sdk.TypeName(types.Default(r.program.TypeOf(comparison.Y))) == plainTypes[c.attribute.Type]
}

func (p *port) hasTextID() bool { return p.Attribute("id").Type == sdk.String }

// dataMethod leaves to the model's Op the calls that no other rule has taken.
func (r rewriter) dataMethod(selector *ast.SelectorExpr) string {
	if r.isPorting && r.isData(selector.X) && slices.Contains(operationMethods, selector.Sel.Name) {
		return r.text(selector.X) + ".Op." + selector.Sel.Name
	}
	return ""
}

func (r rewriter) dataStatement(statement ast.Stmt) string {
	var code string
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		code = r.assignment(r.dataCall(statement.X))
	case *ast.AssignStmt:
		if len(statement.Lhs) == 1 && r.program.Text(statement.Lhs[0]) == "_" {
			code = r.assignment(r.dataCall(statement.Rhs[0]))
		} else {
			return r.typedDefinition(statement)
		}
	case *ast.IfStmt:
		if code := r.ifHasValue(statement); code != "" {
			return code
		}
		code = r.checkedAssignment(statement)
	case *ast.RangeStmt:
		return r.typedRange(statement)
	}
	if !r.keepsComments(statement, code) {
		return ""
	}
	return code
}

// assignment rewrites a Set or a SetId that cannot fail.
func (r rewriter) assignment(c dataCall) string {
	if c.method == "SetId" && r.hasTextID() {
		if r.program.Text(c.Args[0]) == `""` {
			return r.out.Codef("%s.ID = types.StringNull()", c.model)
		}
		return r.out.Codef("%s.ID = types.StringValue(%s)", c.model, r.text(c.Args[0]))
	}
	if c.method != "Set" || c.attribute == nil {
		return ""
	}
	if value := r.converted(c.Args[1], c.attribute.Type); value != "" {
		return r.out.Codef("%s = types.%sValue(%s)", r.fieldOf(c, ""), c.attribute.Type, value)
	}
	return ""
}

// checkedAssignment rewrites `if err := d.Set(...); err != nil {...}`, where the branch can no longer be taken.
func (r rewriter) checkedAssignment(statement *ast.IfStmt) string {
	init, ok := statement.Init.(*ast.AssignStmt)
	_, isInBlock := r.program.Parent(statement).(*ast.BlockStmt)
	if !ok || !isInBlock || init.Tok != token.DEFINE || statement.Else != nil {
		return ""
	}
	if types.ExprString(statement.Cond) != types.ExprString(init.Lhs[0])+" != nil" {
		return ""
	}
	// A variable that only the branch uses would be left unused.
	for object := range r.program.Used(statement.Body) {
		isUsedElsewhere := slices.ContainsFunc(r.program.Mentions(object), func(name *ast.Ident) bool {
			_, isAssigned := r.program.Parent(name).(*ast.AssignStmt)
			return !isAssigned && r.program.Uses[name] != nil && !contains(statement.Body, name)
		})
		if _, isVariable := object.(*types.Var); isVariable && object.Parent() != nil && !isUsedElsewhere {
			return ""
		}
	}
	return r.assignment(r.dataCall(init.Rhs[0]))
}

func contains(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// storedTypes has, for each primitive, the Go type that the framework stores and the kinds that convert to it.
var storedTypes = map[sdk.Type]struct {
	name  string
	kinds types.BasicInfo
}{
	sdk.String:  {"string", types.IsString},
	sdk.Bool:    {"bool", types.IsBoolean},
	sdk.Int64:   {"int64", types.IsInteger},
	sdk.Float64: {"float64", types.IsInteger | types.IsFloat},
}

// converted gives a value as the Go type that an attribute stores, or "" if it is not sure to convert.
func (r rewriter) converted(value ast.Expr, to sdk.Type) string {
	stored, valueType := storedTypes[to], r.program.TypeOf(value)
	if valueType == nil {
		return ""
	}
	if basic, ok := valueType.Underlying().(*types.Basic); !ok || basic.Info()&stored.kinds == 0 {
		return ""
	}
	if call, ok := value.(*ast.CallExpr); ok && r.isConversion(call, "int") {
		if inner := r.converted(call.Args[0], to); inner != "" && to == sdk.Int64 {
			return inner
		}
	}
	if _, isLiteral := value.(*ast.BasicLit); isLiteral || sdk.TypeName(valueType) == stored.name {
		return r.text(value)
	}
	return stored.name + "(" + r.text(value) + ")"
}

// staysAsItIs reports whether an expression names a function that is not ported or replaced.
func (r rewriter) staysAsItIs(function ast.Expr) bool {
	object, isFunction := r.program.Named(function).(*types.Func)
	if !isFunction || r.program.NameIn(sdk.DiagPackage, function) != "" {
		return false
	}
	decl := r.program.DeclOf(object)
	return decl == nil || !r.isPortable(decl, nil)
}

// parameterFor gives the call that an expression is an argument of, and the type that the call takes it as.
func (r rewriter) parameterFor(argument ast.Expr) (*ast.CallExpr, types.Type) {
	call, ok := r.program.Parent(argument).(*ast.CallExpr)
	if !ok || !r.program.Types[call.Fun].IsValue() {
		return nil, nil
	}
	signature, ok := r.program.TypeOf(call.Fun).Underlying().(*types.Signature)
	i := slices.Index(call.Args, argument)
	if !ok || i < 0 {
		return nil, nil
	}
	last := signature.Params().Len() - 1
	parameter := signature.Params().At(min(i, last)).Type()
	if slice, ok := parameter.(*types.Slice); ok && signature.Variadic() && i >= last {
		parameter = slice.Elem()
	}
	return call, parameter
}

// isArgument reports whether an expression is passed to a function, which then takes any type for it.
func (r rewriter) isArgument(expr ast.Expr) bool {
	call, _ := r.parameterFor(expr)
	return call != nil
}

// isEscapingData reports whether a ResourceData goes where a model cannot.
func (r rewriter) isEscapingData(name *ast.Ident) bool {
	if r.program.Uses[name] == nil || !r.program.Types[name].IsValue() || !r.isData(name) {
		return false
	}
	switch parent := r.program.Parent(name).(type) {
	case *ast.SelectorExpr:
		return !slices.Contains(operationMethods, parent.Sel.Name)
	case *ast.KeyValueExpr:
		return true
	}
	call, parameter := r.parameterFor(name)
	return call != nil && sdk.TypeName(parameter) == dataType && r.staysAsItIs(call.Fun)
}

// isDataAsInterface reports whether a ResourceData is passed as an interface of some of its methods.
func (r rewriter) isDataAsInterface(name *ast.Ident) bool {
	if !r.isData(name) {
		return false
	}
	_, parameter := r.parameterFor(name)
	if parameter == nil {
		return false
	}
	methods, isInterface := parameter.Underlying().(*types.Interface)
	return isInterface && methods.NumMethods() > 0
}
