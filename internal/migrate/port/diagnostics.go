package port

import (
	"cmp"
	"go/ast"
	"strings"

	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/source"
)

func (p *port) diagnosticsType() string {
	if p.KeepsDiagnostics {
		return p.out.Import(sdk.DiagPackage, "diag") + ".Diagnostics"
	}
	return p.out.Codef("diag.Diagnostics")
}

// diagnosticsName gives what takes the place of a name in SDKv2's package diag, or "".
func (r rewriter) diagnosticsName(selector *ast.SelectorExpr) string {
	if r.KeepsDiagnostics {
		return ""
	}
	switch name := r.program.NameIn(sdk.DiagPackage, selector); name {
	case "Diagnostics", "Diagnostic":
		return r.out.Codef("diag.%s", name)
	case "FromErr", "Errorf":
		return r.out.Codef("sdkcompat.%s", name)
	}
	return ""
}

// diagnostics rewrites a diagnostic's literal, and a call that still gives SDKv2's diagnostics.
func (r rewriter) diagnostics(expr ast.Expr) string {
	if r.KeepsDiagnostics {
		return ""
	}
	switch typeName := sdk.TypeName(r.program.TypeOf(expr)); expr := expr.(type) {
	case *ast.CompositeLit:
		if typeName == sdk.DiagPackage+".Diagnostic" {
			return r.diagnostic(expr)
		}
	case *ast.CallExpr:
		if typeName == sdk.DiagPackage+".Diagnostics" && r.staysAsItIs(expr.Fun) {
			return r.out.Codef("sdkcompat.FromSDK(%s)", r.inside(expr))
		}
	}
	return ""
}

// diagnostic gives "" for one that has more than a constant severity, a summary and a detail.
func (r rewriter) diagnostic(lit *ast.CompositeLit) string {
	severity, texts := "Error", map[string]string{}
	for key, value := range source.Pairs(lit) {
		switch name := source.LastName(key); name {
		case "Severity":
			severity = r.program.NameIn(sdk.DiagPackage, value)
		case "Summary", "Detail":
			texts[name] = r.text(value)
		default:
			return ""
		}
	}
	if severity == "" || len(texts) == 0 {
		return ""
	}
	arguments := cmp.Or(texts["Summary"], `""`) + ", " + cmp.Or(texts["Detail"], `""`)
	if strings.Contains(r.program.Text(lit), "\n") {
		arguments = "\n" + cmp.Or(texts["Summary"], `""`) + ",\n" + cmp.Or(texts["Detail"], `""`) + ",\n"
	}
	return r.out.Codef("diag.New%sDiagnostic(%s)", severity, arguments)
}
