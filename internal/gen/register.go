package gen

import (
	"fmt"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
)

// A goEdit is what one of the author's Go files gains.
type goEdit struct {
	replacements edit.Replacements
	imports      []namedImport
}

type namedImport struct{ name, path string }

// register lists the component's constructor in the provider, and hands the component the provider's client.
func (t target) register(plan *edit.Plan, c *component) error {
	edits := map[*source.File]goEdit{}
	if f, list := t.pkg.Method(t.providerType.GoType, c.Interface+"s"); list != nil {
		replacement, err := appendToList(f, list, c)
		if err != nil {
			return err
		}
		edits[f] = goEdit{replacements: edit.Replacements{replacement}}
	} else {
		method, err := t.newListMethod(c)
		if err != nil {
			return err
		}
		edits[t.providerType.File] = method
	}

	if f, configure := t.pkg.Method(t.providerType.GoType, "Configure"); configure != nil && c.dataField != "" {
		e := edits[f]
		e.replacements = append(e.replacements, shareProviderData(f, configure, c.dataField)...)
		edits[f] = e
	}

	for _, f := range t.pkg.Files {
		if err := edits[f].addTo(plan, f); err != nil {
			return err
		}
	}
	return nil
}

func (e goEdit) addTo(plan *edit.Plan, f *source.File) error {
	if len(e.replacements) == 0 {
		return nil
	}
	text, err := formatGo(f.Path, e.replacements.Apply(f.Text), func(positions *token.FileSet, file *ast.File) {
		for _, imported := range e.imports {
			if imported.name == path.Base(imported.path) {
				astutil.AddImport(positions, file, imported.path)
			} else {
				astutil.AddNamedImport(positions, file, imported.name, imported.path)
			}
		}
	})
	if err != nil {
		return err
	}
	return plan.SetText(f.Path, text)
}

// appendToList adds the constructor to the list that a method such as Resources returns.
func appendToList(f *source.File, method *ast.FuncDecl, c *component) (edit.Replacement, error) {
	result := soleResult(method)
	if result == nil {
		return edit.Replacement{}, &report.Problem{
			What: fmt.Sprintf("cannot register in %s: %s does not return its list in one place",
				f.Positions.Position(method.Pos()), method.Name.Name),
			Fix: "give it one return statement with a value, or write the " + c.Kind.Label() + " by hand",
		}
	}
	constructor := "New" + c.GoType()
	afterLast := func(list []ast.Expr) edit.Replacement {
		return edit.Insertion(f.Offset(list[len(list)-1].End()), ", "+constructor)
	}
	replaceResult := func(code string) edit.Replacement {
		return edit.Replacement{Start: f.Offset(result.Pos()), End: f.Offset(result.End()), Text: code}
	}

	if c.listFunc != "" {
		if f.TextOf(result) == "nil" {
			return replaceResult(c.listFunc + "()"), nil
		}
		return replaceResult("append(" + f.TextOf(result) + ", " + c.listFunc + "()...)"), nil
	}
	switch result := result.(type) {
	case *ast.CompositeLit:
		brace := f.Offset(result.Rbrace)
		isBraceOnItsOwnLine := strings.HasSuffix(strings.TrimRight(f.Text[:brace], " \t"), "\n")
		switch {
		case isBraceOnItsOwnLine:
			return edit.Insertion(brace, constructor+",\n"), nil
		case len(result.Elts) == 0:
			return edit.Insertion(brace, "\n"+constructor+",\n"), nil
		}
		return afterLast(result.Elts), nil
	case *ast.CallExpr:
		if source.LastName(result) == "append" && !result.Ellipsis.IsValid() && len(result.Args) > 0 {
			return afterLast(result.Args), nil
		}
	case *ast.Ident:
		if result.Name == "nil" {
			listType := f.TextOf(method.Type.Results.List[0].Type)
			return replaceResult(listType + "{\n" + constructor + ",\n}"), nil
		}
	}
	return replaceResult("append(" + f.TextOf(result) + ", " + constructor + ")"), nil
}

// soleResult gives the value of a function that returns one value in one place, and nil for any other.
func soleResult(fn *ast.FuncDecl) ast.Expr {
	var returns []*ast.ReturnStmt
	ast.Inspect(fn.Body, func(n ast.Node) bool {
		if statement, ok := n.(*ast.ReturnStmt); ok {
			returns = append(returns, statement)
		}
		_, isClosure := n.(*ast.FuncLit)
		return !isClosure
	})
	if len(returns) != 1 || len(returns[0].Results) != 1 || fn.Type.Results.NumFields() != 1 {
		return nil
	}
	return returns[0].Results[0]
}

// newListMethod writes the provider's first list of a kind, after the last method in the file of its Metadata.
func (t target) newListMethod(c *component) (goEdit, error) {
	f, goType, methodName := t.providerType.File, t.providerType.GoType, c.Interface+"s"
	if t.mayInheritMethods() {
		return goEdit{}, &report.Problem{
			What: "cannot register in " + goType + ": it embeds a type whose list a new method would hide",
			Fix:  "give it a method " + methodName + " of its own first",
		}
	}
	var last *ast.FuncDecl
	for fn := range f.Functions() {
		if source.Receiver(fn) == goType {
			last = fn
		}
	}
	kindPackage := t.importIn(f, source.FrameworkModule+"/"+c.Package)
	contextPackage := t.importIn(f, "context")

	listType := "[]func() " + kindPackage.name + "." + c.Interface
	signature := fmt.Sprintf("func %s %s(%s.Context) %s", f.TextOf(last.Recv), methodName, contextPackage.name, listType)
	list := fmt.Sprintf("%s{\nNew%s,\n}", listType, c.GoType())
	if c.listFunc != "" {
		list = c.listFunc + "()"
	}
	method := fmt.Sprintf("\n\n%s {\nreturn %s\n}", signature, list)

	e := goEdit{replacements: edit.Replacements{edit.Insertion(f.Offset(last.End()), method)}}
	for _, imported := range []namedImport{kindPackage, contextPackage} {
		if f.Imports[imported.name] != imported.path {
			e.imports = append(e.imports, imported)
		}
	}
	return e, nil
}

// mayInheritMethods reports whether the provider's type embeds anything but a lock.
func (t target) mayInheritMethods() bool {
	f, providerStruct := t.pkg.Struct(t.providerType.GoType)
	return providerStruct != nil && slices.ContainsFunc(providerStruct.Fields.List, func(field *ast.Field) bool {
		return len(field.Names) == 0 && f.ImportOf(field.Type) != "sync"
	})
}

// importIn gives the name that a file has for a package, or else one that it is free to import it under.
func (t target) importIn(f *source.File, importPath string) namedImport {
	for name, imported := range f.Imports {
		if imported == importPath && name != "_" && name != "." {
			return namedImport{name, importPath}
		}
	}
	name := path.Base(importPath)
	if f.Imports[name] != "" || t.pkg.Declaring(name) != nil {
		name = "fw" + name
	}
	return namedImport{name, importPath}
}

// shareProviderData makes Configure set a field of its response to what it sets ResourceData to, unless it sets that
// field already.
func shareProviderData(f *source.File, configure *ast.FuncDecl, field string) edit.Replacements {
	var insertions edit.Replacements
	for assign := range source.Nodes[*ast.AssignStmt](configure.Body) {
		for i, assigned := range assign.Lhs {
			selector, ok := assigned.(*ast.SelectorExpr)
			if ok && selector.Sel.Name == field {
				return nil
			}
			if !ok || selector.Sel.Name != "ResourceData" {
				continue
			}
			// Anything but a variable might do something each time that it is evaluated.
			value := f.TextOf(selector)
			if variable, ok := assign.Rhs[min(i, len(assign.Rhs)-1)].(*ast.Ident); ok {
				value = variable.Name
			}
			statement := "\n" + f.TextOf(selector.X) + "." + field + " = " + value
			insertions = append(insertions, edit.Insertion(endWithComment(f, assign), statement))
		}
	}
	return insertions
}

// endWithComment gives the offset after a statement, and after the comment on its line if it has one.
func endWithComment(f *source.File, statement ast.Stmt) int {
	end := f.Offset(statement.End())
	restOfLine, _, _ := strings.Cut(f.Text[end:], "\n")
	if strings.HasPrefix(strings.TrimSpace(restOfLine), "//") {
		return end + len(restOfLine)
	}
	return end
}
