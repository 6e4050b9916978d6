package scaffold

import (
	"fmt"
	"go/ast"
	"go/format"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// register lists the addition's constructor in the provider, and hands it the provider's client.
func (p *provider) register(plan *Plan, a *addition, impl component) error {
	changed := map[*goFile]edits{}
	imports := map[string]string{} // for impl.file; local name to path
	dir, methodName := impl.file.dir, a.Interface+"s"

	if g, fn := p.method(dir, impl.goType, methodName); fn != nil {
		e, err := g.appendToResult(fn, a)
		if err != nil {
			return err
		}
		changed[g] = append(changed[g], e)
	} else {
		e, err := p.newMethod(impl, a, imports)
		if err != nil {
			return err
		}
		changed[impl.file] = append(changed[impl.file], e)
	}
	if g, configure := p.method(dir, impl.goType, "Configure"); configure != nil && a.dataField != "" {
		changed[g] = append(changed[g], g.shareData(configure, a.dataField)...)
	}

	for _, g := range p.code {
		if len(changed[g]) == 0 {
			continue
		}
		edited, err := parseGo(&file{path: g.path, text: changed[g].apply(g.text)})
		if err != nil {
			return err
		}
		for name, path := range imports {
			if g != impl.file {
				break
			}
			if strings.HasSuffix("/"+path, "/"+name) {
				name = ""
			}
			astutil.AddNamedImport(edited.fset, edited.syntax, name, path)
		}
		var text strings.Builder
		if err := format.Node(&text, edited.fset, edited.syntax); err != nil {
			return err
		}
		c, err := p.changeTo(g.file, g.path, text.String())
		if err != nil {
			return err
		}
		plan.changes = append(plan.changes, c)
	}
	return nil
}

// appendToResult adds the constructor to the list that a method returns.
func (g *goFile) appendToResult(fn *ast.FuncDecl, a *addition) (edit, error) {
	var returns []*ast.ReturnStmt
	ast.Inspect(fn.Body, func(n ast.Node) bool {
		if stmt, ok := n.(*ast.ReturnStmt); ok {
			returns = append(returns, stmt)
		}
		_, isClosure := n.(*ast.FuncLit)
		return !isClosure
	})
	if len(returns) != 1 || len(returns[0].Results) != 1 || fn.Type.Results.NumFields() != 1 {
		return edit{}, refuse("give it one return statement with a value, or write the "+a.Kind.label()+" by hand",
			"cannot register in %s: %s does not return its list in one place", g.fset.Position(fn.Pos()), fn.Name.Name)
	}
	result, constructor := returns[0].Results[0], "New"+a.Type()
	start, end := g.offset(result.Pos()), g.offset(result.End())

	list, _ := result.(*ast.CompositeLit)
	if call, ok := result.(*ast.CallExpr); ok && lastName(call) == "append" && !call.Ellipsis.IsValid() && len(call.Args) > 0 {
		at := g.offset(call.Args[len(call.Args)-1].End())
		return edit{at, at, ", " + constructor}, nil
	}
	switch {
	case list == nil && g.source(result) == "nil":
		return edit{start, end, g.source(fn.Type.Results.List[0].Type) + "{\n" + constructor + ",\n}"}, nil
	case list == nil:
		return edit{start, end, "append(" + g.source(result) + ", " + constructor + ")"}, nil
	}

	brace := g.offset(list.Rbrace)
	if before, _ := lineAround(g.text, brace, brace); strings.TrimSpace(before) == "" {
		return edit{brace, brace, constructor + ",\n"}, nil
	}
	if len(list.Elts) == 0 {
		return edit{brace, brace, "\n" + constructor + ",\n"}, nil
	}
	at := g.offset(list.Elts[len(list.Elts)-1].End())
	return edit{at, at, ", " + constructor}, nil
}

// newMethod writes the provider's first list of a kind, after the last method in its file.
func (p *provider) newMethod(impl component, a *addition, imports map[string]string) (edit, error) {
	g := impl.file
	if declared := p.declaring(g.dir, impl.goType); declared != nil {
		for spec := range nodes[*ast.TypeSpec](declared.syntax) {
			fields, ok := spec.Type.(*ast.StructType)
			if ok && spec.Name.Name == impl.goType && slices.ContainsFunc(fields.Fields.List, func(f *ast.Field) bool {
				return len(f.Names) == 0 && declared.importOf(f.Type) != "sync"
			}) {
				return edit{}, refuse("give it a method "+a.Interface+"s of its own first",
					"cannot register in %s: it embeds a type whose list a new method would hide", impl.goType)
			}
		}
	}
	importAs := func(name, path string) string {
		for local, imported := range g.imports {
			if imported == path && local != "_" && local != "." {
				return local
			}
		}
		if g.imports[name] != "" || p.declaring(g.dir, name) != nil {
			name = "fw" + name
		}
		imports[name] = path
		return name
	}
	var last *ast.FuncDecl
	for fn := range nodes[*ast.FuncDecl](g.syntax) {
		if receiver(fn) == impl.goType {
			last = fn
		}
	}
	list := "[]func() " + importAs(a.Package, frameworkModule+"/"+a.Package) + "." + a.Interface
	at := g.offset(last.End())
	return edit{at, at, fmt.Sprintf("\n\nfunc %s %ss(%s.Context) %s {\nreturn %[4]s{\nNew%s,\n}\n}",
		g.source(last.Recv), a.Interface, importAs("context", "context"), list, a.Type())}, nil
}

// shareData makes Configure give another kind what it gives resources.
func (g *goFile) shareData(configure *ast.FuncDecl, field string) edits {
	var found edits
	for assign := range nodes[*ast.AssignStmt](configure.Body) {
		for i, target := range assign.Lhs {
			sel, ok := target.(*ast.SelectorExpr)
			switch {
			case ok && sel.Sel.Name == field:
				return nil
			case ok && sel.Sel.Name == "ResourceData":
				value := g.source(sel)
				if ident, ok := assign.Rhs[min(i, len(assign.Rhs)-1)].(*ast.Ident); ok {
					value = ident.Name
				}
				at := g.offset(assign.End())
				if _, after := lineAround(g.text, at, at); strings.HasPrefix(strings.TrimSpace(after), "//") {
					at += strings.IndexByte(g.text[at:], '\n')
				}
				found.replace(at, at, "\n"+g.source(sel.X)+"."+field+" = "+value)
			}
		}
	}
	return found
}
