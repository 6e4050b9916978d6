package diagnose

import (
	"go/ast"
	"go/parser"
	"go/types"
	"strings"
)

// plainValue takes the Go out of a text in which the engine words values as code, such as cty.StringVal("a").
func plainValue(text string) string {
	start := strings.Index(text, "cty.")
	if start < 0 {
		return text
	}
	// The parser complains of the words after the value, but still returns it.
	value, _ := parser.ParseExpr(text[start:])
	if value == nil || int(value.End()-value.Pos()) > len(text)-start {
		return text
	}
	end := start + int(value.End()-value.Pos())
	return text[:start] + plainExpr(value) + plainValue(text[end:])
}

var plainConstants = map[string]string{"True": "true", "False": "false", "EmptyObjectVal": "{}", "EmptyTupleVal": "[]"}

func plainExpr(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.SelectorExpr:
		if word, known := plainConstants[e.Sel.Name]; known {
			return word
		}
	case *ast.KeyValueExpr:
		return plainExpr(e.Key) + ": " + plainExpr(e.Value)
	case *ast.CompositeLit:
		var items []string
		for _, item := range e.Elts {
			items = append(items, plainExpr(item))
		}
		if _, isMap := e.Type.(*ast.MapType); isMap {
			return "{" + strings.Join(items, ", ") + "}"
		}
		return "[" + strings.Join(items, ", ") + "]"
	case *ast.CallExpr:
		return plainCall(e)
	}
	return types.ExprString(expr)
}

func plainCall(call *ast.CallExpr) string {
	switch name := types.ExprString(call.Fun); {
	case name == "cty.NullVal":
		return "null"
	case strings.HasPrefix(name, "cty.UnknownVal"):
		return "(unknown)"
	case name == "cty.MapValEmpty":
		return "{}"
	case strings.HasSuffix(name, "ValEmpty"):
		return "[]"
	case len(call.Args) != 1 || !strings.HasSuffix(name, "Val"):
		return types.ExprString(call)
	case name == "cty.MustParseNumberVal":
		return strings.Trim(plainExpr(call.Args[0]), `"`)
	}
	return plainExpr(call.Args[0])
}
