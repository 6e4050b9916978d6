package migrate

import (
	"embed"
	"fmt"
	"go/ast"
	"path"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
)

//go:embed templates
var templates embed.FS

const (
	compatDir       = "internal/sdkcompat"
	muxProviderType = "frameworkProvider"
	protocolPackage = "github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// A mux is the package that gets the framework provider: the one that has SDKv2's.
type mux struct {
	plan     *edit.Plan
	module   *source.Module
	beside   *source.File
	typeName string
}

// addMux adds a framework provider that has no types yet, and serves it beside SDKv2's in main and in the tests.
func addMux(code *codebase.Codebase) error {
	provider, err := code.Provider()
	if err != nil {
		return err
	}
	files := provider.Module.Files()
	i := slices.IndexFunc(files, func(f *source.File) bool { return !f.IsTest() && sdk.HasProviderLiteral(f) })
	if i < 0 {
		return &report.Problem{
			What: "cannot set up the mux: no file here has SDKv2's schema.Provider{...}",
			Fix:  "set up terraform-plugin-mux by hand, and run this again",
		}
	}
	m := mux{plan: code.Plan, module: provider.Module, beside: files[i], typeName: provider.Prefix}

	text, err := fill("framework_provider.go", struct{ Package, TypeName string }{m.beside.PackageName(), m.typeName})
	if err != nil {
		return err
	}
	if err := m.plan.Create(path.Join(m.beside.Dir, "framework_provider.go"), gocode.Licence(m.beside)+text); err != nil {
		return err
	}
	if err := m.editMain(); err != nil {
		return err
	}
	return m.editTests()
}

func fill(name string, data any) (string, error) {
	text, err := templates.ReadFile("templates/" + name + ".tmpl")
	if err != nil {
		return "", err
	}
	code, err := gocode.Fill(string(text), data)
	if err != nil {
		return "", err
	}
	return gocode.Format(code)
}

func (m mux) importPath() string { return path.Join(m.module.Path, m.beside.Dir) }

// editMain changes only the field ProviderFunc of plugin.ServeOpts, so main keeps its flags and its way to debug.
func (m mux) editMain() error {
	isServed := false
	for _, f := range m.module.Files() {
		e := gocode.Edit{File: f}
		for lit := range source.Nodes[*ast.CompositeLit](f.Syntax) {
			if f.IsTest() || f.ImportOf(lit.Type) != sdk.Module+"/plugin" {
				continue
			}
			for key, value := range source.Pairs(lit) {
				if field := source.LastName(key); field == "ProviderFunc" {
					e.Replace(key, "GRPCProviderFunc")
					e.Replace(value, m.serverFunc(&e, value))
				}
			}
		}
		if len(e.Replacements) > 0 {
			isServed = true
			if err := e.AddTo(m.plan); err != nil {
				return err
			}
		}
	}
	if !isServed {
		return &report.Problem{
			What: "cannot set up the mux: main does not serve a plugin.ServeOpts{ProviderFunc: ...}",
			Fix:  "write it that way, or set up terraform-plugin-mux by hand, and run this again",
		}
	}
	return nil
}

func (m mux) serverFunc(e *gocode.Edit, providerFunc ast.Expr) string {
	provider := e.File.TextOf(providerFunc) + "()"
	closure, isClosure := providerFunc.(*ast.FuncLit)
	if isClosure && len(closure.Body.List) == 1 && gocode.Returned(closure.Body) != nil {
		provider = e.File.TextOf(gocode.Returned(closure.Body))
	}
	constructor := "NewMuxServer"
	if e.File.Dir != m.beside.Dir {
		constructor = e.Import(m.importPath(), m.beside.PackageName()) + "." + constructor
	}
	return fmt.Sprintf(`func() %s.ProviderServer {
		server, err := %s(%s)
		if err != nil {
			%s.Fatal(err)
		}
		return server
	}`, e.Import(protocolPackage, "tfprotov5"), constructor, provider, e.Import("log", "log"))
}

// addCompat writes the package that ports run on, unless an earlier migration has.
func addCompat(plan *edit.Plan) error {
	if plan.File(compatDir+"/lifecycle.go") != nil {
		return nil
	}
	entries, err := templates.ReadDir("templates/sdkcompat")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".tmpl")
		text, err := fill("sdkcompat/"+name, nil)
		if err != nil {
			return err
		}
		if err := plan.Create(path.Join(compatDir, name), text); err != nil {
			return err
		}
	}
	return nil
}
