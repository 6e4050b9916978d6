// Package port writes SDKv2 resources and data sources for terraform-plugin-framework.
//
// The schema comes from the values that SDKv2 really has (schema.go, validators.go). The functions are the author's
// text, with each use of ResourceData rewritten for a typed model (rewrite.go, data.go, variables.go, diagnostics.go)
// and called from the framework's methods (methods.go). What nothing uses any more is then removed (remove.go).
// Whatever has no equal in the framework gets a Mark.
package port

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// ValidatorsModule has the framework's usual validators.
const ValidatorsModule = source.FrameworkModule + "-validators"

// A Fallback is what a port gives up, after a try that did not compile.
type Fallback struct {
	// KeepsDiagnostics leaves the functions with SDKv2's diagnostics, and converts what they return.
	KeepsDiagnostics bool
	// Abandoned has the compiler's error for each generated function that is to be left to the author.
	Abandoned map[string]string
}

// A port is the work on one component.
type port struct {
	sdk.Component
	Fallback
	program *sdk.Program
	// home is the file that the schema.Resource is written in.
	home       *sdk.File
	short      string
	compatPath string

	// names has the new name of each ported function that cannot keep its own.
	names map[*sdk.Decl]string
	// empties is learnt in the first run of write, for the second.
	empties empties

	// The rest is filled by each run of write.
	out *gocode.File
	// ported are the author's functions that were rewritten, with their new text.
	ported map[*sdk.Decl]string
	queue  []*sdk.Decl
	// needs are the author's declarations that the new code refers to as they are.
	needs map[*sdk.Decl]bool
	// hoisted are closures that became functions.
	hoisted []string
	// metaTypes are the types that the code takes meta for.
	metaTypes []ast.Expr
	// marks wait for the statement that they go above.
	marks []string
}

func newPort(program *sdk.Program, c sdk.Component, opts Options) *port {
	p := &port{
		Component:  c,
		Fallback:   *cmp.Or(opts.Fallbacks[c.Name], &Fallback{}),
		program:    program,
		home:       program.FileOf(c.Entry),
		short:      strings.TrimPrefix(c.Name, opts.Prefix+"_"),
		compatPath: opts.CompatPath,
		names:      map[*sdk.Decl]string{},
		empties:    empties{isAlwaysSet: map[*sdk.Schema]bool{}},
	}
	if !token.IsIdentifier(naming.Unexported(p.short) + "Model") {
		p.short = c.Name
	}
	// Several types may share the code that makes them. What is a type's own is then in the package that calls it.
	for _, step := range program.Follow(c.Source) {
		if f := program.FileOf(step.Expr); f.Package == p.home.Package || p.home == program.FileOf(c.Entry) {
			p.home = f
		}
	}
	return p
}

func (p *port) isResource() bool { return p.Kind == spec.Resource }

// kindName is the framework's name for the kind's interface.
func (p *port) kindName() string { return naming.Exported(string(p.Kind)) }

func (p *port) goType() string      { return p.free(naming.Unexported(p.short) + p.kindName()) }
func (p *port) constructor() string { return p.free("New" + naming.Exported(p.short) + p.kindName()) }
func (p *port) model() string       { return p.free(naming.Unexported(p.short) + p.kindName() + "Model") }

// free gives a name that the package does not declare yet.
func (p *port) free(name string) string {
	for p.home.Package.Scope().Lookup(name) != nil {
		name += "Port"
	}
	return name
}

// reservedFields are names that a model has for other things.
var reservedFields = []string{"Op", "DefaultTimeouts", "SetHashes"}

// field gives the model's field for an attribute.
func (p *port) field(attribute string) string {
	spell := func(name string) string {
		field := naming.Exported(name)
		if !token.IsExported(field) || slices.Contains(reservedFields, field) {
			return "Attribute" + field
		}
		return field
	}
	field := spell(attribute)
	// Names such as ip_4 and ip4 would be spelt alike.
	for _, other := range p.Attributes {
		if other.Name < attribute && spell(other.Name) == spell(attribute) {
			field += "_"
		}
	}
	return field
}

// start forgets an earlier run of write.
func (p *port) start() {
	const framework = source.FrameworkModule
	kind := framework + "/" + naming.Joined(string(p.Kind))
	imports := []string{
		"context", "fmt", "time", p.compatPath, kind, kind + "/schema", framework + "/attr", framework + "/diag",
		framework + "/path", framework + "/types", framework + "/schema/validator",
		framework + "/resource/schema/planmodifier",
	}
	for _, name := range strings.Fields("bool float64 int64 list map set string") {
		imports = append(imports, ValidatorsModule+"/"+name+"validator",
			framework+"/resource/schema/"+name+"default", framework+"/resource/schema/"+name+"planmodifier")
	}
	// Of these, only package types is brought into the author's functions, where a variable could hide it.
	hidesTypes := false
	for decl := range p.ported {
		for name := range source.Nodes[*ast.Ident](decl.Decl) {
			hidesTypes = hidesTypes || name.Name == "types" && p.program.Defs[name] != nil
		}
	}
	p.out = gocode.NewFile(func(name string) bool {
		return p.home.Package.Scope().Lookup(name) != nil || name == "types" && hidesTypes
	}, imports...)
	p.ported, p.needs = map[*sdk.Decl]string{}, map[*sdk.Decl]bool{}
	p.queue, p.hoisted, p.metaTypes, p.marks = nil, nil, nil, nil
}

// refer gives the name for one of the author's declarations in the new code. It notes whether that needs porting, or
// is needed as it is.
func (p *port) refer(object types.Object, decl *sdk.Decl, isPorting bool) (name string, isPorted bool) {
	if !isPorting || !p.isPortable(decl, nil) {
		p.needs[decl] = true
		return object.Name(), false
	}
	if _, isKnown := p.ported[decl]; !isKnown {
		p.ported[decl] = ""
		p.queue = append(p.queue, decl)
	}
	return p.nameOf(decl), true
}

func (p *port) nameOf(decl *sdk.Decl) string { return cmp.Or(p.names[decl], decl.Objects[0].Name()) }

// isPortable reports whether a declaration is a function that has to change, and that can be written in the port's
// package. callers are those that wait for this answer.
func (p *port) isPortable(decl *sdk.Decl, callers []*sdk.Decl) bool {
	fn := decl.Func()
	if fn == nil || fn.Body == nil || !p.hasToChange(fn) {
		return false
	}
	if decl.File.Package == p.home.Package || slices.Contains(callers, decl) {
		return true
	}
	for object := range p.program.Used(fn) {
		if p.isOutOfReach(object) {
			other := p.program.DeclOf(object)
			if other == nil || !p.isPortable(other, append(callers, decl)) {
				return false
			}
		}
	}
	return fn.Recv == nil
}

// isOutOfReach reports whether code in the port's package cannot name an object.
func (p *port) isOutOfReach(object types.Object) bool {
	isMember := object.Parent() == nil
	isForeign := object.Pkg() != nil && object.Pkg() != p.home.Package
	return isForeign && !object.Exported() && (isMember || sdk.IsPackageLevel(object))
}

// hasToChange reports whether a function's signature has a ResourceData, or diagnostics that are being converted.
func (p *port) hasToChange(fn *ast.FuncDecl) bool {
	for name := range source.Nodes[*ast.Ident](fn.Type) {
		inSchema := p.program.NameIn(sdk.SchemaPackage, name)
		hasDiagnostics := !p.KeepsDiagnostics && p.program.NameIn(sdk.DiagPackage, name) != ""
		if inSchema == "ResourceData" || functionTypes[inSchema] != "" || hasDiagnostics {
			return true
		}
	}
	return false
}

// newPath is where the port goes if it cannot take the place of its old file.
func (p *port) newPath() string {
	return path.Join(p.home.Dir, p.short+"_"+naming.Snake(string(p.Kind))+".go")
}

// todo gives the comment for something that is left to the author, with the old code under it if there is any.
func (p *port) todo(old sdk.Value, format string, args ...any) string {
	comment := gocode.Comment(gocode.Mark + fmt.Sprintf(format, args...))
	if old.Expr == nil {
		return comment
	}
	for object := range p.program.Used(old.Expr) {
		if decl := p.program.DeclOf(object); decl != nil {
			p.needs[decl] = true
		}
	}
	return comment + gocode.Comment("\t"+strings.ReplaceAll(p.program.Text(old.Expr), "\n", "\n\t"))
}
