package sdk

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/migrate/gotool"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

//go:embed probe.go.tmpl
var probeTemplate string

// Probe builds the provider with one more file, which describes every resource or data source and then exits.
// So the provider's init functions run, but it is never configured or served.
func (p *Program) Probe(ctx context.Context, tool gotool.Tool, kind spec.Kind) (map[string]*Resource, error) {
	constructor, err := p.providerConstructor()
	if err != nil {
		return nil, err
	}
	data := struct{ Import, Constructor, Map, Output string }{
		Constructor: constructor.Name(),
		Map:         map[spec.Kind]string{spec.Resource: "ResourcesMap", spec.DataSource: "DataSourcesMap"}[kind],
		Output:      filepath.Join(tool.Scratch, "probe.json"),
	}
	if constructor.Pkg().Name() != "main" {
		data.Import = constructor.Pkg().Path()
	}
	text, err := gocode.Fill(probeTemplate, data)
	if err != nil {
		return nil, err
	}
	// The files of a package are initialised in the order of their names.
	overlay := gotool.Overlay{path.Join(tool.Main, "zz_tfdev_probe.go"): &edit.File{Text: text}}
	binary := filepath.Join(tool.Scratch, tool.Platform.Exe("probe"))
	flags := append(tool.TagFlags(), "-buildvcs=false", "-ldflags=-s -w", "-o", binary, tool.Main)
	if err := tool.Run(ctx, overlay, "build", flags...); err != nil {
		problem := report.ProblemsOf(err)[0]
		return nil, cmp.Or[error](ctx.Err(), &report.Problem{
			What: "the provider does not build", Detail: problem.Detail, Fix: "make `tfdev build` pass first",
		})
	}

	cmd := proc.Command(ctx, binary)
	cmd.Dir = tool.Root
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, cmp.Or[error](ctx.Err(), &report.Problem{
			What:   fmt.Sprintf("cannot read the schema: %s failed when it was called with zero values", constructor.Name()),
			Detail: string(output),
			Fix:    "let it return the provider whatever its arguments are",
		})
	}
	content, err := os.ReadFile(data.Output)
	if err != nil {
		return nil, err
	}
	var resources map[string]*Resource
	return resources, json.Unmarshal(content, &resources)
}

// providerConstructor finds the outermost function that gives the schema.Provider, or a function that does.
func (p *Program) providerConstructor() (types.Object, error) {
	var found []*Decl
	for _, f := range p.Files {
		for _, decl := range f.Decls {
			fn := decl.Func()
			isCallable := fn != nil && fn.Recv == nil && (fn.Name.IsExported() || f.PackageName() == "main")
			if isCallable && givesProvider(decl.Objects[0].Type()) {
				found = append(found, decl)
			}
		}
	}
	// Of several, take one that code outside the tests uses, and that none of the others does.
	for _, decl := range found {
		isUsedOutside := func(name *ast.Ident) bool { return !slices.Contains(found, p.DeclAround(name)) }
		if len(found) == 1 || slices.ContainsFunc(p.Mentions(decl.Objects[0]), isUsedOutside) {
			return decl.Objects[0], nil
		}
	}
	return nil, &report.Problem{
		What: "no exported function here returns SDKv2's *schema.Provider",
		Fix:  "migrate works on providers that use " + Module,
	}
}

func givesProvider(t types.Type) bool {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok || signature.Results().Len() == 0 {
		return false
	}
	result := signature.Results().At(0).Type()
	return TypeName(result) == "*"+SchemaPackage+".Provider" || givesProvider(result)
}

// HasProviderLiteral reports whether a file has a schema.Provider{...}. It needs no types.
func HasProviderLiteral(f *source.File) bool {
	for lit := range source.Nodes[*ast.CompositeLit](f.Syntax) {
		if f.ImportOf(lit.Type) == SchemaPackage && source.LastName(lit.Type) == "Provider" {
			return true
		}
	}
	return false
}
