package gen

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// Frame adds to the plan what any new provider has around its own code: its module, main.go, licence and workflows.
func Frame(plan *edit.Plan, names Names) error {
	return createProvider(plan, names, func(file string) bool {
		top, _, _ := strings.Cut(file, "/")
		return !slices.Contains([]string{"internal", "docs", "examples", "testenv", "README.md"}, top)
	})
}

// A Host is the package in which code that was written elsewhere joins a provider.
type Host struct {
	Provider *source.Provider
	Package  *source.Package
	// PackageName is the one in the package clause.
	PackageName string
	// Tests is zero if the package has no means for acceptance tests.
	Tests testHelpers

	target target
}

// FindHost finds the package of the provider's framework half, as the plan has it so far.
func FindHost(code *codebase.Codebase) (*Host, error) {
	provider, err := code.Provider()
	if err != nil {
		return nil, err
	}
	t, err := findTarget(provider, spec.Resource)
	if err != nil {
		return nil, err
	}
	host := &Host{Provider: provider, Package: t.pkg, PackageName: t.providerType.File.PackageName(), target: t}
	if provider.Module.Requires(testingModule) != "" {
		host.Tests = findTestHelpers(t.pkg)
	}
	return host, nil
}

// CheckNamesAreFree refuses a new file that would stop the package from compiling.
func (h *Host) CheckNamesAreFree(path, text string) error {
	return h.target.checkNamesAreFree(source.Parse(path, text))
}

// RegisterList makes the provider serve, beside its own, the components of a kind that a function lists.
func RegisterList(code *codebase.Codebase, kind spec.Kind, function string) error {
	host, err := FindHost(code)
	if err != nil {
		return err
	}
	return host.target.register(code.Plan, &component{kindInfo: kinds[kind], Kind: kind, listFunc: function})
}
