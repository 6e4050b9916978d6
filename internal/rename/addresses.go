package rename

import (
	"cmp"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// ownAddresses tells this provider from others of the same name, such as acme/time from hashicorp/time.
type ownAddresses struct {
	name  string
	all   []shortAddress
	hosts []string // of the registries that it may be on
}

// A shortAddress has no host, which differs between engines.
type shortAddress struct{ namespace, name string }

func findOwnAddresses(
	provider *source.Provider, addressSetting string, configurations map[string]*codebase.Configuration,
) ownAddresses {
	local := project.LocalAddress(provider.Prefix)
	own := ownAddresses{
		name:  provider.Prefix,
		hosts: []string{local.Hostname.String(), tfconf.TerraformHost, tfconf.TofuHost, "search.opentofu.org"},
	}
	own.add(local)
	for _, text := range []string{addressSetting, naming.GitHubOwner(provider.Module.Path) + "/" + own.name} {
		if address, err := tfaddr.ParseProviderSource(text); err == nil && address.HasKnownNamespace() {
			own.add(address)
		}
	}
	for _, served := range provider.Served {
		own.add(served.Provider)
		own.hosts = append(own.hosts, served.Provider.Hostname.String())
	}
	if len(provider.Served) > 0 {
		return own
	}
	// With no served address, the configurations are the best evidence.
	for _, configuration := range configurations {
		if address := configuration.Sources[own.name]; address.Type == own.name && address.Namespace != "hashicorp" {
			own.add(address)
		}
	}
	return own
}

func (own *ownAddresses) add(address tfaddr.Provider) {
	for _, name := range []string{address.Type, own.name} {
		if short := (shortAddress{address.Namespace, name}); !slices.Contains(own.all, short) {
			own.all = append(own.all, short)
		}
	}
}

func (own ownAddresses) has(address tfaddr.Provider) bool {
	return slices.Contains(own.all, shortAddress{address.Namespace, address.Type})
}

// hasSource is has for an address as required_providers writes it.
func (own ownAddresses) hasSource(text string) bool {
	address, err := tfaddr.ParseProviderSource(text)
	return err == nil && own.has(address)
}

// hasLocalName reports whether a configuration means this provider by a name. Examples and tests rarely declare it.
func (own ownAddresses) hasLocalName(configuration *codebase.Configuration, localName string) bool {
	if address, isDeclared := configuration.Sources[localName]; isDeclared {
		return own.has(address)
	}
	return localName == own.name
}

// hasBlock reports whether the block that a reference names is this provider's.
func (own ownAddresses) hasBlock(configuration *codebase.Configuration, mode, typeName, name string) bool {
	var declaredProvider string
	for _, b := range configuration.Blocks {
		if b.Mode == mode && b.TypeName == typeName && b.Name == name {
			declaredProvider = b.Provider
		}
	}
	impliedProvider, _, hasUnderscore := strings.Cut(typeName, "_")
	// With no block to show otherwise, one word could be a for variable, or the local of local.x.
	if declaredProvider == "" && !hasUnderscore && mode == "resource" {
		return false
	}
	return own.hasLocalName(configuration, cmp.Or(declaredProvider, impliedProvider))
}
