package source

import (
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/spec"
)

// A Provider is what a whole module says about the provider in it.
type Provider struct {
	Module *Module
	// Prefix starts the name of each of its types, before an underscore. It is the provider's name, unless the code
	// says otherwise, as google-beta's does with google_project. It is empty if nothing tells.
	Prefix string
	Served []Address
	// Types implement the framework's Provider. There are none with SDKv2 alone.
	Types []ProviderType
	// Components are those whose names can be read from the code.
	Components []Component
	// HasUnnamed says that there are others, whose names are worked out at run time.
	HasUnnamed bool
	// Dirs are the folders of the packages that define the provider itself.
	Dirs []string
}

// Provider surveys every package of the provider called name, which may be empty.
func (m *Module) Provider(name string) *Provider {
	p := &Provider{Module: m}
	for pkg := range m.Packages() {
		p.Served = append(p.Served, pkg.Served()...)
		for _, providerType := range pkg.providerTypes() {
			p.Types = append(p.Types, providerType)
			p.Dirs = append(p.Dirs, pkg.Dir)
		}
	}
	p.Prefix = p.findPrefix(name)

	for pkg := range m.Packages() {
		for _, c := range pkg.components(p.Prefix) {
			if c.Name == "" {
				p.HasUnnamed = true
				continue
			}
			p.Components = append(p.Components, c)
			if !c.IsFramework() {
				p.Dirs = append(p.Dirs, pkg.Dir)
			}
		}
	}
	slices.Sort(p.Dirs)
	p.Dirs = slices.Compact(p.Dirs)
	return p
}

func (p *Provider) findPrefix(name string) string {
	for _, providerType := range p.Types {
		if naming.IsProvider(providerType.TypeName.Value) {
			return providerType.TypeName.Value
		}
	}
	// With no TypeName, only the types that are spelt out in full can show another prefix.
	var prefixes []string
	for pkg := range p.Module.Packages() {
		for _, c := range pkg.components("") {
			prefix, _, _ := strings.Cut(c.Name, "_")
			if c.Kind != spec.Function && naming.IsProvider(prefix) {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	switch {
	case len(prefixes) > 0 && !slices.Contains(prefixes, name):
		return prefixes[0]
	case naming.IsProvider(name):
		return name
	}
	return ""
}

// Short gives a type's name without the provider's prefix.
func (p *Provider) Short(typeName string) string { return strings.TrimPrefix(typeName, p.Prefix+"_") }

// TypeNames lists, sorted, the names of the components that are not functions.
func (p *Provider) TypeNames() []string {
	var names []string
	for _, c := range p.Components {
		if c.Kind != spec.Function {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// WithTypeName lists the components of every kind that have a type name, such as a resource and its data source.
func (p *Provider) WithTypeName(typeName string) []Component {
	var found []Component
	for _, c := range p.Components {
		if c.Kind != spec.Function && c.Name == typeName {
			found = append(found, c)
		}
	}
	return found
}
