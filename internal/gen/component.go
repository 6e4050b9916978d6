package gen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// A component is a spec.Component fitted to one provider. The Go files under templates/add are filled with it.
type component struct {
	kindInfo
	Kind spec.Kind
	// Name is without Prefix, which starts the names of the provider's types.
	Name, Prefix string
	Description  string
	// Attributes do not include a resource's id.
	Attributes attributes
	GoPackage  string
	File       string

	// Client is the file client's import path, in a provider that has one.
	Client string
	// ProviderData is the type that the provider hands its components, in one that has no file client.
	// It is zero if no component shows it.
	ProviderData source.TypeRef
	// UsesClient says that the code keeps or reads objects through that client. Otherwise it has TODOs.
	UsesClient bool
	// HasIdentity says that the provider's framework has resource identities.
	HasIdentity bool
	// hasNonNullState says that it has the plan modifier UseNonNullStateForUnknown.
	hasNonNullState bool
	// followsResource says that a data source has the attributes of the resource of the same name.
	followsResource bool
	// listFunc names a function that lists constructors. If it is set, that is registered in the component's place.
	listFunc string
	// listedResourceConverts is Converts of the resource that a list resource lists.
	listedResourceConverts bool
}

// newComponent takes a description whose name has no prefix.
func newComponent(prefix string, described spec.Component) *component {
	info := kinds[described.Kind]
	defaultDescription := strings.ReplaceAll(info.description, "NAME", naming.Prose(described.Name))
	c := &component{
		kindInfo:    info,
		Kind:        described.Kind,
		Name:        described.Name,
		Prefix:      prefix,
		Description: cmp.Or(described.Description, defaultDescription),
	}
	c.Attributes = attributesOf(c, nil, described.Attributes)
	return c
}

// TypeName is the name in a configuration: acme_dns_zone.
func (c *component) TypeName() string { return c.Prefix + "_" + c.Name }

// GoType implements the component: DNSZoneResource.
func (c *component) GoType() string { return naming.Exported(c.Name) + c.Interface }

// Receiver names the receiver of that type's methods: r, for a resource.
func (c *component) Receiver() string { return c.Package[:1] }

// Stem starts the unexported names that a resource shares with its data source and list resource: dnsZone.
func (c *component) Stem() string { return naming.Unexported(c.Name) }

// Model is the struct with a field for each attribute: dnsZoneResourceModel.
func (c *component) Model() string { return c.Stem() + c.Interface + "Model" }

// Converts reports whether filling the model from the API's object can fail, and so takes a context and diagnostics.
func (c *component) Converts() bool {
	filled := c.Attributes
	switch c.Kind {
	case spec.ListResource:
		return c.listedResourceConverts
	case spec.DataSource:
		filled = c.Attributes.Outputs()
	}
	return slices.ContainsFunc(filled, func(a attribute) bool { return !a.IsPrimitive() })
}
