package source

import (
	"go/ast"
	"go/token"
	"iter"
	"strings"

	"github.com/tfdev/tfdev/internal/spec"
)

// A ProviderType is a Go type that implements the framework's Provider.
type ProviderType struct {
	// TypeName is what the framework starts the names of the provider's types with.
	TypeName Constant
	GoType   string
	// File holds the type's Metadata method.
	File *File
}

// A metadataMethod is where a framework type says what it is called.
type metadataMethod struct {
	file *File
	decl *ast.FuncDecl
	// frameworkPackage declares the method's response type, and so tells what sort of thing the receiver is.
	frameworkPackage string
}

var kindOfPackage = map[string]spec.Kind{
	"resource":   spec.Resource,
	"datasource": spec.DataSource,
	"function":   spec.Function,
	"ephemeral":  spec.EphemeralResource,
	"action":     spec.Action,
}

// TypeName gives the first TypeName that a framework provider sets, or "".
// It parses only the packages that mention the framework's package provider.
func (m *Module) TypeName() string {
	for pkg := range m.PackagesWith(FrameworkModule+`/provider"`, "provider.MetadataRe") {
		for _, provider := range pkg.providerTypes() {
			if provider.TypeName.Value != "" {
				return provider.TypeName.Value
			}
		}
	}
	return ""
}

func (p *Package) providerTypes() []ProviderType {
	var found []ProviderType
	for method := range p.metadataMethods() {
		if method.frameworkPackage == "provider" {
			typeName := method.name(evaluator{module: p.module})
			found = append(found, ProviderType{TypeName: typeName, GoType: Receiver(method.decl), File: method.file})
		}
	}
	return found
}

func (p *Package) frameworkComponents(e evaluator) []Component {
	var found []Component
	for method := range p.metadataMethods() {
		goType := Receiver(method.decl)
		name := method.name(e)
		for _, kind := range p.kindsOf(goType, method.frameworkPackage) {
			found = append(found, Component{
				Kind:     kind,
				Name:     name.Value,
				Literal:  name.Literal,
				GoType:   goType,
				module:   p.module,
				declared: Location{method.file, method.decl},
			})
		}
	}
	return found
}

// kindsOf can give two, since list resources share the Metadata of resources, and one Go type may be both.
func (p *Package) kindsOf(goType, frameworkPackage string) []spec.Kind {
	kind, isComponent := kindOfPackage[frameworkPackage]
	switch {
	case !isComponent:
		return nil
	case kind != spec.Resource || !p.HasMethod(goType, "ListResourceConfigSchema"):
		return []spec.Kind{kind}
	case p.HasMethod(goType, "Create"):
		return []spec.Kind{spec.Resource, spec.ListResource}
	}
	return []spec.Kind{spec.ListResource}
}

func (p *Package) metadataMethods() iter.Seq[metadataMethod] {
	return func(yield func(metadataMethod) bool) {
		for _, f := range p.Files {
			for fn := range f.Functions() {
				if f.IsTest() || !isMetadataMethod(fn) {
					continue
				}
				response := fn.Type.Params.List[2].Type
				importPath := f.ImportOf(response)
				isOtherModule := importPath != "" && !strings.HasPrefix(importPath, FrameworkModule+"/")
				if !isOtherModule && !yield(metadataMethod{f, fn, f.PackageOf(response)}) {
					return
				}
			}
		}
	}
}

func isMetadataMethod(fn *ast.FuncDecl) bool {
	return fn.Name.Name == "Metadata" && hasFrameworkSignature(fn)
}

// hasFrameworkSignature reports whether a function is a method that could take a context, a request and a response.
func hasFrameworkSignature(fn *ast.FuncDecl) bool {
	return fn.Recv != nil && fn.Body != nil && len(fn.Type.Params.List) == 3
}

// ServesProtocol5 reports whether a main package asks for version 5 of the plugin protocol, and none for version 6.
func (m *Module) ServesProtocol5() bool {
	var has5, has6 bool
	for _, f := range m.Files() {
		if f.IsTest() || f.PackageName() != "main" {
			continue
		}
		for _, importPath := range f.Imports {
			has5 = has5 || usualName(importPath) == "tf5server"
			has6 = has6 || usualName(importPath) == "tf6server"
		}
		for field := range Nodes[*ast.KeyValueExpr](f.Syntax) {
			has5 = has5 || LastName(field.Key) == "ProtocolVersion" && f.TextOf(field.Value) == "5"
		}
	}
	return has5 && !has6
}

// name gives the name that the method leaves in its response.
func (m metadataMethod) name(e evaluator) Constant {
	field := "TypeName"
	if m.frameworkPackage == "function" {
		field = "Name"
	}
	var name Constant
	for assign := range Nodes[*ast.AssignStmt](m.decl.Body) {
		for target, value := range assignments(assign) {
			switch {
			case LastName(target) != field:
			case assign.Tok == token.ADD_ASSIGN:
				name = name.plus(e.evaluate(m.file, value))
			default:
				name = e.evaluate(m.file, value)
			}
		}
	}
	return name
}

func (c Component) frameworkMethod(name string) Location {
	return c.module.Package(c.declared.File.Dir).functions[functionKey{c.GoType, name}]
}
