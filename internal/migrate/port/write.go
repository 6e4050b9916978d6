package port

import (
	"cmp"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/source"
)

// Options are what Write needs to know of the provider.
type Options struct {
	// Prefix starts the names of its types.
	Prefix string
	// CompatPath is the import path of its package sdkcompat.
	CompatPath string
	// Others are its Go files that the program lacks: tests, and those for other platforms.
	Others []*source.File
	// Fallbacks are by type name.
	Fallbacks map[string]*Fallback
}

// A Result is one component on the framework, which is still to be registered.
type Result struct {
	Name, Path, Constructor string
}

// Write adds the ports to a plan, and takes out the entries and the code that they replace.
func Write(plan *edit.Plan, program *sdk.Program, components []sdk.Component, opts Options) ([]Result, error) {
	// A first run tells what each port uses, and so what can go and which names are free.
	var ports []*port
	for _, c := range components {
		withID(c.Resource)
		p := newPort(program, c, opts)
		if _, err := p.write(nil); err != nil {
			return nil, err
		}
		ports = append(ports, p)
	}
	old := findRemovals(program, ports, opts.Others)
	nameFunctions(ports, old)

	var results []Result
	for _, p := range ports {
		code, err := p.write(p.metaType())
		if err != nil {
			return nil, err
		}
		path, err := p.addFile(plan, code, old)
		if err != nil {
			return nil, err
		}
		results = append(results, Result{Name: p.Name, Path: path, Constructor: p.constructor()})
	}
	plan.Doubts = append(plan.Doubts, old.doubts...)
	return results, old.addTo(plan)
}

// metaType gives the one type that the code takes meta for, or nil.
func (p *port) metaType() ast.Expr {
	for _, t := range p.metaTypes {
		if sdk.TypeName(p.program.TypeOf(t)) != sdk.TypeName(p.program.TypeOf(p.metaTypes[0])) {
			return nil
		}
	}
	if len(p.metaTypes) == 0 {
		return nil
	}
	return p.metaTypes[0]
}

// nameFunctions gives a new name to each ported function whose own is still taken.
func nameFunctions(ports []*port, old *removals) {
	copies := map[*sdk.Decl]int{}
	for _, p := range ports {
		for decl := range p.ported {
			copies[decl]++
		}
	}
	for _, p := range ports {
		suffix := "For" + naming.Exported(p.short)
		if !p.isResource() {
			suffix += "Data"
		}
		for decl := range p.ported {
			name := decl.Objects[0].Name()
			name = strings.ToLower(name[:1]) + name[1:]
			switch isAlone := copies[decl] == 1 && decl.File.Package == p.home.Package; {
			case isAlone && old.isDead[decl]:
			case isAlone && decl.File == p.home && p.isResource():
				p.names[decl] = p.free(name + "Ported")
			default:
				p.names[decl] = p.free(name + suffix)
			}
		}
	}
}

// addFile puts the port in place of its old file if SDKv2 has no more use for that, and else in a new one.
func (p *port) addFile(plan *edit.Plan, code string, old *removals) (path string, err error) {
	header, replacesHome := gocode.Licence(p.home.File), old.claim(p.home)
	if replacesHome {
		header = p.home.Text[:p.home.Offset(p.home.Syntax.Package)]
		code += p.restOfHome(old)
	}
	for _, decl := range slices.SortedFunc(maps.Keys(p.ported), inSourceOrder) {
		if !replacesHome || decl.File != p.home {
			code += "\n" + p.ported[decl] + "\n"
		}
	}
	text, err := p.out.Text(header, p.home.PackageName(), code)
	if err != nil {
		return "", err
	}
	if replacesHome {
		return p.home.Path, plan.SetText(p.home.Path, text)
	}
	return p.newPath(), plan.Create(p.newPath(), text)
}

func inSourceOrder(a, b *sdk.Decl) int {
	return cmp.Or(strings.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Pos(), b.Pos()))
}

// restOfHome gives the old file after its imports, with the ported functions in their places.
func (p *port) restOfHome(old *removals) string {
	f := p.home
	var replacements edit.Replacements
	start := f.Syntax.Name.End()
	for _, decl := range f.Syntax.Decls {
		if decl.End() <= f.Decls[0].Pos() {
			start = decl.End()
		}
	}
	replacements.Add(0, f.Offset(start), "")
	for _, decl := range f.Decls {
		text := p.ported[decl]
		if !old.isDead[decl] {
			comment := f.Text[f.Offset(decl.Start()):f.Offset(decl.Pos())]
			text = comment + rewriter{port: p}.text(decl.Decl) + "\n\n" + text
		}
		replacements.Add(f.Offset(decl.Start()), f.Offset(decl.End()), text)
	}
	return replacements.Apply(f.Text)
}
