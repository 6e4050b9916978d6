package reach

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// A text is a string that the code puts together from pieces. It is nil if it cannot be read from the code.
type text []piece

// A piece is a literal, the name of a constant, or the provider's own type name.
type piece struct {
	literal    string
	constant   mention
	isProvider bool
}

func (r *reader) evaluate(expr ast.Expr) text {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		if literal, err := strconv.Unquote(expr.Value); err == nil && expr.Kind == token.STRING {
			return text{{literal: literal}}
		}
	case *ast.BinaryExpr:
		if left, right := r.evaluate(expr.X), r.evaluate(expr.Y); expr.Op == token.ADD && left != nil && right != nil {
			return slices.Concat(left, right)
		}
	case *ast.CallExpr:
		if r.importOf(expr.Fun) == "fmt" && lastName(expr.Fun) == "Sprintf" && len(expr.Args) > 0 {
			return r.sprintf(r.evaluate(expr.Args[0]), expr.Args[1:])
		}
	case *ast.Ident, *ast.SelectorExpr:
		if m, ok := r.mentionAt(expr); ok && m.name != "iota" {
			return text{{constant: m}}
		}
		if _, isField := expr.(*ast.SelectorExpr); isField && lastName(expr) == "ProviderTypeName" {
			return text{{isProvider: true}}
		}
	}
	return nil
}

func (r *reader) sprintf(format text, args []ast.Expr) text {
	if len(format) != 1 || format[0].literal == "" {
		return nil
	}
	between := strings.Split(strings.ReplaceAll(format[0].literal, "%v", "%s"), "%s")
	if len(between) != len(args)+1 || strings.Count(format[0].literal, "%") != len(args) {
		return nil
	}
	result := text{{literal: between[0]}}
	for i, arg := range args {
		value := r.evaluate(arg)
		if value == nil {
			return nil
		}
		result = slices.Concat(result, value, text{{literal: between[i+1]}})
	}
	return result
}

// typeNameIn reads a Metadata method that only sets fields, and TypeName once.
func (r *reader) typeNameIn(body *ast.BlockStmt) (name text) {
	times := 0
	for _, statement := range body.List {
		set, ok := statement.(*ast.AssignStmt)
		if !ok || set.Tok != token.ASSIGN || len(set.Lhs) != 1 {
			return nil
		}
		if lastName(set.Lhs[0]) == "TypeName" {
			name = r.evaluate(set.Rhs[0])
			times++
		}
	}
	if times != 1 {
		return nil
	}
	return name
}

// constructed returns the type of the one value that a function makes and returns. It is zero for any other function.
func (r *reader) constructed(body *ast.BlockStmt) mention {
	if len(body.List) == 0 {
		return mention{}
	}
	last := len(body.List) - 1
	result, ok := body.List[last].(*ast.ReturnStmt)
	if !ok || len(result.Results) != 1 {
		return mention{}
	}
	value := result.Results[0]
	for _, statement := range body.List[:last] {
		switch statement := statement.(type) {
		case *ast.ExprStmt:
		case *ast.AssignStmt:
			_, isVariable := statement.Lhs[0].(*ast.Ident)
			if isVariable && statement.Tok != token.DEFINE {
				return mention{}
			}
		default:
			return mention{}
		}
	}
	if name, ok := value.(*ast.Ident); ok {
		value, _ = r.firstValue(name)
	}
	if address, ok := value.(*ast.UnaryExpr); ok {
		value = address.X
	}
	var made ast.Expr
	if literal, ok := value.(*ast.CompositeLit); ok {
		made = literal.Type
	} else if call, ok := value.(*ast.CallExpr); ok && lastName(call.Fun) == "new" && len(call.Args) == 1 {
		made = call.Args[0]
	}
	if m, ok := r.mentionAt(made); ok {
		return m
	}
	return mention{}
}

// providerMark stands in a name for the provider's own, which the framework supplies at run time.
const providerMark = "\x00"

// mostIndirections stops at half-typed code that defines a constant by itself.
const mostIndirections = 8

// spell works out a text in a file. It is empty if a piece is no constant of the program's.
func (p *Program) spell(f *File, t text, indirections int) (spelled string) {
	for _, piece := range t {
		switch {
		case piece.isProvider:
			spelled += providerMark
		case piece.constant == mention{}:
			spelled += piece.literal
		default:
			d := p.find(f, piece.constant, constant)
			if d == nil || indirections == mostIndirections {
				return ""
			}
			value := p.spell(d.file, d.text, indirections+1)
			if value == "" {
				return ""
			}
			spelled += value
		}
	}
	return spelled
}

// nameOf returns the type name that an entry registers, or "" if the code does not show it, or if to register it
// changes a package variable. Such an entry is never left out.
func (p *Program) nameOf(e *entry) string {
	f := e.owner.file
	if p.changesVariable(f, e.effects, map[*decl]bool{}) {
		return ""
	}
	if e.key != nil {
		return p.spell(f, e.key, 0)
	}
	made := e.maker
	var runs []*decl
	if constructor := p.find(f, e.maker, function); constructor != nil {
		f, made, runs = constructor.file, constructor.constructs, []*decl{constructor}
	}
	var name string
	for d := range p.meanings(f, made) {
		if d.member == "Metadata" {
			name = p.spell(d.file, d.text, 0)
		}
		// The framework calls these of every type.
		if d.member == "Metadata" || d.member == "Schema" {
			runs = append(runs, d)
		}
	}
	if slices.ContainsFunc(runs, func(d *decl) bool { return p.changesVariable(d.file, d.effects, map[*decl]bool{}) }) {
		return ""
	}
	return name
}

// changesVariable reports whether some code, or a function that it calls, writes to a package variable.
func (p *Program) changesVariable(f *File, e effects, seen map[*decl]bool) bool {
	if slices.ContainsFunc(e.writes, func(m mention) bool { return p.find(f, m, variable) != nil }) {
		return true
	}
	for _, m := range e.calls {
		if called := p.find(f, m, function); called != nil && !seen[called] {
			seen[called] = true
			if p.changesVariable(called.file, called.effects, seen) {
				return true
			}
		}
	}
	return false
}

// isCalled reports whether an entry's name may be this type's.
func isCalled(name, typeName string) bool {
	if ending, isRelative := strings.CutPrefix(name, providerMark); isRelative {
		_, afterPrefix, _ := strings.Cut(typeName, "_")
		return ending == "" && afterPrefix == "" || ending != "" && strings.HasSuffix(typeName, ending)
	}
	return name == typeName
}

func prefixOf(typeName string) string {
	prefix, _, _ := strings.Cut(typeName, "_")
	return prefix
}
