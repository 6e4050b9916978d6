package rename

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// addDeclaredNames adds the strings in which the provider and its types spell their names out.
// One that holds only the part after the provider's name stays.
func addDeclaredNames(names *table, provider *source.Provider) {
	add := func(name source.Constant) {
		if renamed := names.withNewPrefix(name.Value); renamed != "" && name.IsOneLiteral() {
			names.literals[name.Literal] = renamed
		}
	}
	for _, providerType := range provider.Types {
		add(providerType.TypeName)
	}
	for _, c := range provider.Components {
		if c.Kind != spec.Function {
			add(source.Constant{Value: c.Name, Literal: c.Literal})
		}
	}
}

func addServedAddresses(names *table, provider *source.Provider) {
	for _, served := range provider.Served {
		written := served.Written
		end := source.StringValue(written.Literal)
		nameStart := strings.LastIndexByte(end, '/') + 1
		switch {
		case names.newPublicAddress != "" && written.IsOneLiteral():
			names.literals[written.Literal] = names.newPublicAddress
		case strings.EqualFold(end[nameStart:], served.Provider.Type):
			names.literals[written.Literal] = end[:nameStart] + names.newName
		}
	}
}

// addBareNames adds the strings that are the provider's name alone, where Go code can only mean the provider by it.
func addBareNames(names *table, module *source.Module, addresses ownAddresses) {
	for _, f := range module.Files() {
		for n := range ast.Preorder(f.Syntax) {
			for _, expr := range providerNameCandidates(n, addresses) {
				if name := module.Constant(f, expr); name.Value == names.oldName && name.IsOneLiteral() {
					names.literals[name.Literal] = names.newName
				}
			}
		}
	}
}

// providerNameCandidates gives the parts of a node that would hold a provider's name.
func providerNameCandidates(n ast.Node, addresses ownAddresses) []ast.Expr {
	switch n := n.(type) {
	case *ast.CompositeLit: // map[string]*schema.Provider{NAME: ...}
		return providerMapKeys(n, addresses)
	case *ast.IndexExpr: // testAccProviders[NAME]
		indexed := lowerASCII(source.LastName(n.X))
		if strings.HasSuffix(indexed, "providers") || strings.HasSuffix(indexed, "factories") {
			return []ast.Expr{n.Index}
		}
	case *ast.ValueSpec: // const providerName = NAME
		declared := lowerASCII(n.Names[0].Name)
		if len(n.Values) > 0 && (declared == "providername" || declared == "providertypename") {
			return n.Values[:1]
		}
	case *ast.AssignStmt: // resp.TypeName = NAME + "_thing"
		if sum, ok := n.Rhs[0].(*ast.BinaryExpr); ok && source.LastName(n.Lhs[0]) == "TypeName" {
			return []ast.Expr{sum.X}
		}
	}
	return nil
}

func providerMapKeys(lit *ast.CompositeLit, addresses ownAddresses) []ast.Expr {
	mapType, ok := lit.Type.(*ast.MapType)
	if !ok {
		return nil
	}
	holdsProviders := anyNode(mapType.Value, func(name *ast.Ident) bool { return strings.Contains(name.Name, "Provider") })
	if !holdsProviders {
		return nil
	}
	// A test may fetch another provider of the same name, or this one's last release.
	areExternal := source.LastName(mapType.Value) == "ExternalProvider"
	isOwnSource := func(text *ast.BasicLit) bool { return addresses.hasSource(source.StringValue(text)) }
	var keys []ast.Expr
	for key, value := range source.Pairs(lit) {
		if !areExternal || anyNode(value, isOwnSource) {
			keys = append(keys, key)
		}
	}
	return keys
}

// anyNode reports whether any node of one type under root matches.
func anyNode[T ast.Node](root ast.Node, matches func(T) bool) bool {
	for n := range source.Nodes[T](root) {
		if matches(n) {
			return true
		}
	}
	return false
}

var environmentReaders = []string{"Getenv", "LookupEnv", "EnvDefaultFunc"}

// addVariables adds the engine's variable for the provider's log, and those of the provider's own that isRenamed.
func addVariables(names *table, module *source.Module, isRenamed func(variable string) bool) {
	oldPrefix, newPrefix := naming.Env(names.oldName), naming.Env(names.newName)
	names.variables["TF_LOG_PROVIDER_"+oldPrefix] = "TF_LOG_PROVIDER_" + newPrefix
	for _, f := range module.Files() {
		for call := range source.Nodes[*ast.CallExpr](f.Syntax) {
			if len(call.Args) == 0 || !slices.Contains(environmentReaders, source.LastName(call)) {
				continue
			}
			variable := module.Constant(f, call.Args[0])
			rest, isProviders := strings.CutPrefix(variable.Value, oldPrefix+"_")
			if isProviders && variable.IsOneLiteral() && isRenamed(variable.Value) {
				names.variables[variable.Value] = newPrefix + "_" + rest
			}
		}
	}
}
