package rename

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/report"
)

// Provider plans a new name for a provider: its TypeName, address, module path, Go identifiers, types, files and docs.
func Provider(ctx context.Context, code *codebase.Codebase, name string) error {
	if err := naming.CheckProvider(name); err != nil {
		return err
	}
	s, err := readSubject(code)
	if err != nil {
		return err
	}
	if err := s.checkProviderNameIsFree(name); err != nil {
		return err
	}

	names := newTable(s.provider)
	names.newName = name
	names.newModule = renameModule(names.oldModule, names.oldName, name)
	// Other variables hold credentials that shells and the old build still know by their present names.
	fileClientVariable := naming.Env(names.oldName) + "_DIRECTORY"
	s.fillForProvider(names, func(variable string) bool { return variable == fileClientVariable })
	if err := s.rewrite(names, providerLeftovers(names, s.provider)); err != nil {
		return err
	}

	s.plan.Warn("The provider's folder and its git remote keep their names. "+
		"The registries need the repository to be called %s.", naming.RepositoryPrefix+name)
	if tags := releaseTags(ctx, s.plan.Root()); len(tags) > 0 {
		s.plan.Warn("%s", releasedProviderWarning(tags[0], s.provider, name))
	}
	return nil
}

// Template makes the copy of another provider a new one. Unlike Provider, it replaces the whole module path and
// address, and it renames the environment variables, which nobody has set yet.
func Template(code *codebase.Codebase, name, modulePath, address string) error {
	s, err := readSubject(code)
	if err != nil {
		return err
	}
	s.pinned = pinnedTests{} // The template's releases are not the new provider's.
	names := newTable(s.provider)
	names.newName, names.newModule, names.newPublicAddress = name, modulePath, address
	// A provider called http may well read HTTP_PROXY.
	s.fillForProvider(names, func(variable string) bool { return !strings.HasSuffix(variable, "_PROXY") })
	if !names.renamesProvider() {
		return s.rewrite(names, nil)
	}
	return s.rewrite(names, providerLeftovers(names, s.provider))
}

func (s subject) checkProviderNameIsFree(name string) error {
	if name == s.provider.Prefix {
		return &report.Problem{What: "the provider is already called " + name, Fix: "give the name that it should have"}
	}
	for _, dir := range slices.Sorted(maps.Keys(s.configurations)) {
		configuration := s.configurations[dir]
		if configuration.Uses(name) && !s.addresses.hasLocalName(configuration, name) {
			return &report.Problem{
				What: fmt.Sprintf("the configuration in %s already uses another provider called %s", dir, name),
				Fix:  "choose another name, or give that provider another local name there",
			}
		}
	}
	return nil
}

// fillForProvider completes a table that has the provider's new name.
func (s subject) fillForProvider(names *table, isRenamedVariable func(string) bool) {
	for _, typeName := range s.ownTypes() {
		if renamed := names.withNewPrefix(typeName); renamed != "" {
			names.types[typeName] = renamed
		}
	}
	addDeclaredNames(names, s.provider)
	addServedAddresses(names, s.provider)
	addBareNames(names, s.provider.Module, s.addresses)
	addVariables(names, s.provider.Module, isRenamedVariable)
	if names.renamesProvider() {
		addProviderIdentifiers(names, s.provider)
		addPackages(names, s.provider, s.plan)
	}
}

// ownTypes are those in the Go code, and those that only a configuration shows to be this provider's.
func (s subject) ownTypes() []string {
	typeNames := s.provider.TypeNames()
	for _, configuration := range s.configurations {
		for _, block := range configuration.Blocks {
			// An undeclared time_sleep is hashicorp/time's, unless this provider's code may hide such a type.
			_, isDeclared := configuration.Sources[block.Provider]
			mayBeOwn := isDeclared || s.provider.HasUnnamed
			if mayBeOwn && s.addresses.hasLocalName(configuration, block.Provider) {
				typeNames = append(typeNames, block.TypeName)
			}
		}
	}
	return typeNames
}

// renameModule also drops what follows the name, as in terraform-provider-scaffolding-framework.
func renameModule(modulePath, oldName, newName string) string {
	unversioned, version, _ := module.SplitPathVersion(modulePath)
	parts := strings.Split(unversioned, "/")
	oldRepository := naming.RepositoryPrefix + oldName
	for i, part := range slices.Backward(parts) {
		if strings.HasPrefix(lowerASCII(part)+"-", oldRepository+"-") {
			parts[i] = naming.RepositoryPrefix + newName
			return strings.Join(parts, "/") + version
		}
	}

	last := len(parts) - 1
	isOwner := last == 1 // as in github.com/NAME
	if parts[last] != oldName || isOwner {
		return modulePath
	}
	parts[last] = newName
	renamed := strings.Join(parts, "/") + version
	if naming.CheckModulePath(renamed) != nil {
		return modulePath // The new name would make it the standard library's.
	}
	return renamed
}
