package packaging

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/source"
)

const (
	sdkModule     = "github.com/hashicorp/terraform-plugin-sdk/v2"
	protocolStart = "github.com/hashicorp/terraform-plugin-go/tfprotov"
)

// A product is what a constructor makes.
type product int

const (
	noProduct product = iota
	frameworkProvider
	sdkProvider
	protocol5Server
	protocol6Server
)

// A constructor is a function of the provider's that makes a provider or a server.
type constructor struct {
	source.Location
	importPath, name string
	makes            product
	// isFactory says that it returns a function, which makes the product. mayFail says that an error comes with that.
	isFactory, mayFail bool
	// arguments are Go expressions, in terms of the generated file's ctx, sdk and Version.
	arguments []string
	// fault says why another module cannot call it. It is empty if one can.
	fault string
}

func (c constructor) needsSDK() bool { return slices.Contains(c.arguments, "sdk") }

// call is the expression for its product, given the name that its package is imported by.
func (c constructor) call(pkg string) string {
	code := fmt.Sprintf("%s.%s(%s)", pkg, c.name, strings.Join(c.arguments, ", "))
	if c.mayFail {
		code = "must(" + code + ")"
	}
	if c.isFactory {
		code += "()"
	}
	return code
}

// readConstructor reads a function's signature. passed are the arguments that the provider's own code gives it.
// For any other function, the result makes noProduct.
func readConstructor(m *source.Module, f *source.File, fn *ast.FuncDecl, passed []ast.Expr) constructor {
	c := constructor{
		Location:   source.Location{File: f, Node: fn},
		importPath: strings.TrimSuffix(m.Path+"/"+f.Dir, "/."),
		name:       fn.Name.Name,
	}
	results := fields(fn.Type.Results)
	if len(results) == 0 {
		return c
	}
	c.makes, c.isFactory = productOf(m, f, results[0].kind)
	c.mayFail = len(results) == 2 && source.LastName(results[1].kind) == "error"
	switch {
	case f.PackageName() == "main":
		c.fault = "is in package main"
	case !fn.Name.IsExported():
		c.fault = "is not exported"
	case len(results) > 1 && !c.mayFail:
		c.fault = "returns more than one value and an error"
	default:
		c.arguments, c.fault = arguments(f, fields(fn.Type.Params), passed)
	}
	return c
}

// productOf reads the type of a result.
func productOf(m *source.Module, f *source.File, kind ast.Expr) (_ product, isFactory bool) {
	if factory, ok := kind.(*ast.FuncType); ok {
		if factory.Params.NumFields() > 0 || factory.Results.NumFields() != 1 {
			return noProduct, false
		}
		made, _ := productOf(m, f, factory.Results.List[0].Type)
		return made, true
	}
	from, name, own := f.ImportOf(kind), source.LastName(kind), m.Package(f.Dir)
	switch {
	case from == source.FrameworkModule+"/provider" && strings.HasPrefix(name, "Provider"),
		from == "" && own.HasMethod(name, "Resources") && own.HasMethod(name, "DataSources"):
		return frameworkProvider, false
	case isSDKProvider(f, kind):
		return sdkProvider, false
	case from == sdkModule+"/plugin" && name == "ProviderFunc":
		return sdkProvider, true
	case from == protocolStart+"5" && name == "ProviderServer":
		return protocol5Server, false
	case from == protocolStart+"6" && name == "ProviderServer":
		return protocol6Server, false
	}
	return noProduct, false
}

func isSDKProvider(f *source.File, kind ast.Expr) bool {
	return f.ImportOf(kind) == sdkModule+"/helper/schema" && source.LastName(kind) == "Provider"
}

// A field is one parameter or result.
type field struct {
	name string
	kind ast.Expr
}

func fields(list *ast.FieldList) (all []field) {
	if list == nil {
		return nil
	}
	for _, group := range list.List {
		if len(group.Names) == 0 {
			all = append(all, field{kind: group.Type})
		}
		for _, name := range group.Names {
			all = append(all, field{name.Name, group.Type})
		}
	}
	return all
}

// arguments finds a value for each parameter, or says which has none.
func arguments(f *source.File, parameters []field, passed []ast.Expr) (values []string, fault string) {
	for i, parameter := range parameters {
		if _, isVariadic := parameter.kind.(*ast.Ellipsis); isVariadic && len(passed) <= i {
			break
		}
		var given ast.Expr
		if i < len(passed) {
			given = passed[i]
		}
		value := argument(f, parameter, given)
		if value == "" {
			return nil, fmt.Sprintf("has the parameter %s, for which tfdev has no value", parameter.name)
		}
		values = append(values, value)
	}
	return values, ""
}

func argument(f *source.File, parameter field, given ast.Expr) string {
	kind := f.TextOf(parameter.kind)
	names := strings.ToLower(parameter.name + " " + source.LastName(given))
	switch {
	case f.ImportOf(parameter.kind) == "context":
		return "ctx"
	// The interface is how a framework provider often takes the client from SDKv2's.
	case isSDKProvider(f, parameter.kind), strings.HasPrefix(kind, "interface") && strings.Contains(kind, "Meta()"):
		return "sdk"
	case kind == "string" && strings.Contains(names, "version"):
		return "Version"
	case literal(given) != "":
		return literal(given)
	// These say only how the program was built or started.
	case kind == "string" && (strings.Contains(names, "commit") || strings.HasSuffix(names, "date")):
		return `""`
	case kind == "bool" && strings.Contains(names, "debug"):
		return "false"
	}
	return ""
}

// literal gives the text of a value that means the same in any package, or nothing.
func literal(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		return expr.Value
	case *ast.Ident:
		if slices.Contains([]string{"true", "false", "nil"}, expr.Name) {
			return expr.Name
		}
	}
	return ""
}
