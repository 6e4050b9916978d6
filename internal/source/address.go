package source

import (
	"go/ast"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// An Address is one that the code serves the provider under.
type Address struct {
	Provider tfaddr.Provider
	// Written is the address as the code has it.
	Written Constant
}

// The ends of the import paths of every SDK's plugin server.
var serverPackages = []string{
	"/providerserver", "/tf5server", "/tf6server",
	"terraform-plugin-sdk/v2/plugin", "terraform-plugin-sdk/plugin", "hashicorp/terraform/plugin",
}

// ImportsServer reports whether the package imports the plugin server of any SDK.
func (p *Package) ImportsServer() bool { return slices.ContainsFunc(p.Files, importsServer) }

func importsServer(f *File) bool {
	for _, spec := range f.Syntax.Imports {
		importPath := StringValue(spec.Path)
		if slices.ContainsFunc(serverPackages, func(end string) bool { return strings.HasSuffix(importPath, end) }) {
			return true
		}
	}
	return false
}

// Served lists the addresses that the package gives a plugin server.
func (p *Package) Served() []Address {
	var served []Address
	for f, n := range p.nodes() {
		for _, expr := range addressCandidates(f, n) {
			written := p.module.Constant(f, expr)
			provider, err := tfaddr.ParseProviderSource(strings.TrimSpace(written.Value))
			if err == nil && provider.Validate() == nil {
				served = append(served, Address{Provider: provider, Written: written})
			}
		}
	}
	return served
}

// addressCandidates gives the parts of a node that may be a served address: the framework's Address, SDKv2's
// ProviderAddr, and the arguments of a protocol server's Serve or of SDKv2's Debug.
func addressCandidates(f *File, n ast.Node) []ast.Expr {
	var candidates []ast.Expr
	switch n := n.(type) {
	case *ast.CompositeLit:
		if LastName(n.Type) != "ServeOpts" {
			return nil
		}
		for key, value := range Pairs(n) {
			if field := LastName(key); field == "Address" || field == "ProviderAddr" {
				candidates = append(candidates, value)
			}
		}
	case *ast.AssignStmt:
		for target, value := range assignments(n) {
			// Away from the server, a field called Address is likelier the API's.
			if field := LastName(target); field == "ProviderAddr" || field == "Address" && importsServer(f) {
				candidates = append(candidates, value)
			}
		}
	case *ast.CallExpr:
		if function := LastName(n); function == "Serve" || function == "Debug" && f.PackageOf(n.Fun) == "plugin" {
			return n.Args
		}
	}
	return candidates
}
