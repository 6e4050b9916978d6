package gen

import (
	"cmp"
	"io/fs"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/spec"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// Names are what a new provider is called in each place. The files under templates/provider are filled with them.
type Names struct {
	Name, GoName, EnvName string
	Module                string
	// Address is the one that main.go serves.
	Address string
	// Source is what users put in required_providers.
	Source string
}

// NamesFor checks a new provider's names. The namespace and the module path may be empty, and each can be derived
// from the other. With neither, the provider has only its local address.
func NamesFor(name, namespace, module string) (Names, error) {
	if err := naming.CheckProvider(name); err != nil {
		return Names{}, err
	}
	if module != "" {
		if err := naming.CheckModulePath(module); err != nil {
			return Names{}, err
		}
	}
	repository := naming.RepositoryPrefix + name
	if namespace != "" {
		if err := naming.CheckNamespace(namespace); err != nil {
			return Names{}, err
		}
		module = cmp.Or(module, "github.com/"+namespace+"/"+repository)
	} else if owner := naming.GitHubOwner(module); naming.CheckNamespace(owner) == nil {
		namespace = owner
	}

	local := project.LocalAddress(name).String()
	names := Names{
		Name:    name,
		GoName:  naming.Exported(name),
		EnvName: naming.Env(name),
		Module:  cmp.Or(module, repository),
		Address: local,
		Source:  local,
	}
	if namespace != "" {
		names.Source = strings.ToLower(namespace) + "/" + name
		names.Address = tfconf.TerraformHost + "/" + names.Source
	}
	return names, nil
}

// Licence is the SPDX name of the LICENSE that Provider writes. Its text needs no owner or year filled in.
const Licence = "MPL-2.0"

// Provider adds to the plan a whole provider that runs with no account.
func Provider(plan *edit.Plan, names Names) error {
	if err := createProvider(plan, names, func(string) bool { return true }); err != nil {
		return err
	}
	example := exampleResource(names)
	return create(plan, example.File, "add/resource.go", example)
}

// createProvider adds those of the files under templates/provider that are wanted.
func createProvider(plan *edit.Plan, names Names, isWanted func(file string) bool) error {
	const dir = "templates/provider"
	err := fs.WalkDir(templates, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file := strings.TrimSuffix(strings.TrimPrefix(name, dir+"/"), ".tmpl")
		if !isWanted(file) {
			return nil
		}
		return create(plan, strings.ReplaceAll(file, "NAME", names.Name), "provider/"+file, names)
	})
	warnIfUnpinned(plan)
	return err
}

// exampleResource goes through Add's template, so that the two cannot drift apart.
func exampleResource(names Names) *component {
	c := newComponent(names.Name, spec.Component{
		Kind:        spec.Resource,
		Name:        "example",
		Description: "Manages an object with one attribute.",
		Attributes: []spec.Attribute{{
			Name:        "configurable_attribute",
			Description: "Any text. Changing it updates the object in place.",
			Type:        spec.String,
			Mode:        spec.Optional,
		}},
	})
	c.GoPackage = "provider"
	c.File = "internal/provider/example_resource.go"
	c.Client = names.Module + "/internal/client"
	c.UsesClient = true
	c.HasIdentity = true
	return c
}
