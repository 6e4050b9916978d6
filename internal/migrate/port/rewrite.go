package port

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/migrate/sdk"
)

// A rewriter gives the author's code as the port's file needs it. What no rule replaces keeps every byte.
type rewriter struct {
	*port
	// isPorting is false for code that only moves, such as a validation function.
	isPorting bool
	// root is the expression that is being rewritten, unless that is a whole declaration.
	root sdk.Value
}

// copyOf gives an expression for use in the port's file, or "" if it cannot be taken out of its place.
func (p *port) copyOf(v sdk.Value, isPorting bool) string {
	parts, ok := p.program.Parts(v)
	if !ok {
		return ""
	}
	for _, part := range parts {
		for object := range p.program.Used(part.Expr) {
			decl := p.program.DeclOf(object)
			isCopied := isPorting && decl != nil && p.isPortable(decl, nil)
			if p.isOutOfReach(object) && !isCopied {
				return ""
			}
		}
	}
	return rewriter{port: p, isPorting: isPorting, root: v}.text(v.Expr)
}

// portFunction gives one of the author's functions, with its comment.
func (p *port) portFunction(decl *sdk.Decl) string {
	fn, r := decl.Func(), rewriter{port: p, isPorting: true}
	comment := decl.File.Text[decl.File.Offset(decl.Start()):decl.File.Offset(fn.Pos())]
	comment = strings.Replace(comment, "// "+fn.Name.Name+" ", "// "+p.nameOf(decl)+" ", 1)
	return comment + r.functionText(p.nameOf(decl), fn, fn.Body)
}

// functionText gives a declaration or a closure. If it was abandoned, its body is a comment and fails when it is run.
func (r rewriter) functionText(name string, fn ast.Node, body *ast.BlockStmt) string {
	// Even then it is rewritten, so that the functions which it calls are ready for the author.
	text := r.inside(fn)
	cause, isAbandoned := r.Abandoned[name]
	if !isAbandoned {
		return text
	}
	statements := r.inside(body)
	return strings.TrimSuffix(text, statements) + "{\n" + r.abandon(name, cause, statements[1:len(statements)-1]) + "}"
}

func (p *port) abandon(name, cause, code string) string {
	code = strings.ReplaceAll(strings.Trim(code, "\n"), gocode.Mark, "")
	return p.todo(sdk.Value{}, "finish %s, which fails until then. As rewritten it does not compile: %s", name, cause) +
		gocode.Comment(code) + p.out.Codef("panic(sdkcompat.NotPorted(%q))\n", p.Name+": "+name)
}

// text gives a node, rewritten.
func (r rewriter) text(n ast.Node) string {
	if code, ok := r.replacement(n); ok {
		return code
	}
	return r.inside(n)
}

// inside gives a node with only its parts rewritten.
func (r rewriter) inside(n ast.Node) string {
	f := r.program.FileOf(n)
	start := f.Offset(n.Pos())
	var replacements edit.Replacements
	ast.Inspect(n, func(part ast.Node) bool {
		if part == nil || part == n {
			return true
		}
		code, ok := r.replacement(part)
		if ok {
			replacements.Add(f.Offset(part.Pos())-start, f.Offset(part.End())-start, code)
		}
		return !ok
	})
	return replacements.Apply(f.TextOf(n))
}

// replacement applies the first rule that fits a node.
func (r rewriter) replacement(n ast.Node) (code string, ok bool) {
	switch n := n.(type) {
	case *ast.Ident:
		code = r.name(n)
	case *ast.SelectorExpr:
		code = r.selector(n)
	case ast.Expr:
		code = r.expression(n)
	case ast.Stmt:
		code = r.statement(n)
	}
	return code, code != ""
}

func (r rewriter) expression(expr ast.Expr) string {
	if !r.isPorting {
		return ""
	}
	for _, rule := range []func(ast.Expr) string{r.dataExpression, r.diagnostics} {
		if code := rule(expr); code != "" && r.keepsComments(expr, code) {
			return code
		}
	}
	return ""
}

// statement also puts the marks that its parts have left above it.
func (r rewriter) statement(statement ast.Stmt) string {
	if !r.isPorting {
		return ""
	}
	earlier := len(r.marks)
	code := r.dataStatement(statement)
	if code == "" {
		code = r.inside(statement)
	}
	switch r.program.Parent(statement).(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		code = strings.Join(slices.Compact(r.marks[earlier:]), "") + code
		r.marks = r.marks[:earlier]
	}
	return code
}

// keepsComments reports whether every comment inside a node is in its replacement too.
func (r rewriter) keepsComments(n ast.Node, code string) bool {
	return !slices.ContainsFunc(r.program.FileOf(n).Comments(n.Pos(), n.End()), func(c *ast.Comment) bool {
		return !strings.Contains(code, c.Text)
	})
}

// name rewrites an identifier that is not after a dot.
func (r rewriter) name(name *ast.Ident) string {
	object := r.program.ObjectOf(name)
	if object == nil {
		return ""
	}
	if r.root.Expr != nil && sdk.IsFree(r.root, object) {
		return r.local(object)
	}
	if r.isPorting && r.isEscapingData(name) {
		what := name.Name + " is no longer a ResourceData, which this code needs"
		r.marks = append(r.marks, r.todo(sdk.Value{}, "%s. The operation fails here until it is ported.", what))
		return r.out.Codef("sdkcompat.Missing[*%s.ResourceData](%q)", r.sdkSchema(), r.Name+": "+what)
	}
	if r.isPorting && r.isDataAsInterface(name) {
		return name.Name + ".Op"
	}
	return r.declared(object)
}

func (p *port) sdkSchema() string { return p.out.Import(sdk.SchemaPackage, "schema") }

// local gives what a variable or a constant of the function around the root stands for.
func (r rewriter) local(object types.Object) string {
	if constant, ok := object.(*types.Const); ok {
		return constant.Val().ExactString()
	}
	bound := r.program.Bound(r.root, object)
	code := rewriter{port: r.port, isPorting: r.isPorting, root: bound}.text(bound.Expr)
	if _, hasOperator := bound.Expr.(*ast.BinaryExpr); hasOperator {
		return "(" + code + ")"
	}
	return code
}

// declared gives the name of a package-level object, and "" for any other object that is not a ported method.
func (r rewriter) declared(object types.Object) string {
	name, isPorted := object.Name(), false
	if decl := r.program.DeclOf(object); decl != nil {
		name, isPorted = r.refer(object, decl, r.isPorting)
	}
	switch {
	case isPorted:
		return name
	case !sdk.IsPackageLevel(object):
		return ""
	case object.Pkg() == r.home.Package:
		return name
	}
	return r.out.Import(object.Pkg().Path(), object.Pkg().Name()) + "." + name
}

func (r rewriter) selector(selector *ast.SelectorExpr) string {
	if _, isQualified := r.program.Named(selector.X).(*types.PkgName); !isQualified {
		return r.dataMethod(selector)
	}
	if r.isPorting {
		if code := r.sdkName(selector); code != "" {
			return code
		}
	}
	if object := r.program.Named(selector); object != nil {
		return r.declared(object)
	}
	return ""
}

const (
	plainSignature   = "func(*MODEL, any) error"
	contextSignature = "func(context.Context, *MODEL, any) DIAGNOSTICS"
)

// functionTypes spells out those of SDKv2's that take a ResourceData.
var functionTypes = map[string]string{
	"CreateFunc": plainSignature, "CreateContextFunc": contextSignature,
	"ReadFunc": plainSignature, "ReadContextFunc": contextSignature,
	"UpdateFunc": plainSignature, "UpdateContextFunc": contextSignature,
	"DeleteFunc": plainSignature, "DeleteContextFunc": contextSignature,
	"ExistsFunc":       "func(*MODEL, any) (bool, error)",
	"StateFunc":        "func(*MODEL, any) ([]*MODEL, error)",
	"StateContextFunc": "func(context.Context, *MODEL, any) ([]*MODEL, error)",
}

// sdkName gives what takes the place of one of SDKv2's own names, or "".
func (r rewriter) sdkName(selector *ast.SelectorExpr) string {
	name := r.program.NameIn(sdk.SchemaPackage, selector)
	switch signature := functionTypes[name]; {
	case name == "ResourceData":
		return r.model()
	case strings.HasPrefix(name, "Timeout") && r.program.Types[selector].Value != nil:
		return r.program.Types[selector].Value.ExactString()
	case signature != "":
		code := strings.NewReplacer("MODEL", r.model(), "DIAGNOSTICS", r.diagnosticsType()).
			Replace(r.out.Code(signature))
		if call, ok := r.program.Parent(selector).(*ast.CallExpr); ok && call.Fun == ast.Expr(selector) {
			return "(" + code + ")"
		}
		return code
	}
	return r.diagnosticsName(selector)
}
