package gen

import (
	"slices"

	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// fit adapts the component to what the provider already has.
func (t target) fit(plan *edit.Plan, c *component) error {
	framework := t.provider.Module.Requires(source.FrameworkModule)
	c.HasIdentity = semver.Compare(framework, firstFrameworkWithIdentity) >= 0
	c.hasNonNullState = semver.Compare(framework, firstFrameworkWithNonNullState) >= 0
	c.Client = t.pkg.FileClient()
	if c.Client == "" && c.Kind != spec.Function {
		c.ProviderData = t.providerData(c)
	}
	if i := slices.IndexFunc(c.Attributes, isObject); i >= 0 && t.provider.Module.ServesProtocol5() {
		return &report.Problem{
			What: c.Attributes[i].Name + ": the provider serves protocol 5, which has no nested attributes",
			Fix:  "leave it out, and write it as a block by hand",
		}
	}

	switch c.Kind {
	case spec.Resource:
		return fitResource(c)
	case spec.DataSource:
		t.fitDataSource(c)
	case spec.ListResource:
		return t.fitListResource(plan, c)
	}
	return nil
}

func fitResource(c *component) error {
	c.UsesClient = c.Client != ""
	if err := c.Attributes.checkPlannable(); err != nil {
		return err
	}
	i := indexOfID(c.Attributes)
	if i < 0 {
		return nil
	}
	id := c.Attributes[i]
	isTheTemplatesOwn := id.Name == "id" && id.Mode == spec.Computed && isString(id) && !id.Sensitive
	if !isTheTemplatesOwn {
		return &report.Problem{
			What: "every resource gets a computed string called id, which " + id.Name + " would clash with",
			Fix:  "leave it out, or choose another name",
		}
	}
	c.Attributes = slices.Delete(c.Attributes, i, i+1)
	return nil
}

// fitDataSource makes a data source read the resource of the same name, where it can.
func (t target) fitDataSource(c *component) {
	if !t.hasResourceInFileClient(c) {
		return
	}
	if indexOfID(c.Attributes) < 0 {
		c.Attributes = slices.Insert(c.Attributes, 0, attribute{owner: c, Attribute: spec.Attribute{
			Name:        "id",
			Description: lookupDescription,
			Type:        spec.String,
			Mode:        spec.Required,
		}})
	}
	id := c.Attributes[indexOfID(c.Attributes)]
	c.UsesClient = id.Mode != spec.Computed && isString(id)
}

func (t target) fitListResource(plan *edit.Plan, c *component) error {
	listed, exists := t.resourceCalled(c.TypeName())
	if !exists {
		return &report.Problem{
			What: "a list resource lists the framework resource of the same name, and there is no " + c.TypeName(),
			Fix:  "add the resource " + c.Name + " first",
		}
	}
	if listed.Method("IdentitySchema").Node == nil {
		plan.Warn("Give %s in %s an IdentitySchema method: the engine lists only resources that have an identity.",
			listed.GoType, listed.File().Path)
		return nil
	}
	if t.hasResourceInFileClient(c) {
		_, fromObject := t.pkg.Method(c.Stem()+"ResourceModel", "fromObject")
		c.UsesClient = true
		c.listedResourceConverts = fromObject.Type.Params.NumFields() > 1
	}
	return nil
}

// resourceCalled finds one of the provider's framework resources.
func (t target) resourceCalled(typeName string) (source.Component, bool) {
	for _, c := range t.provider.WithTypeName(typeName) {
		if c.Kind == spec.Resource && c.IsFramework() {
			return c, true
		}
	}
	return source.Component{}, false
}

// hasResourceInFileClient reports whether a resource with the component's name still has the declarations that
// resource.go.tmpl gave it for the file client.
func (t target) hasResourceInFileClient(c *component) bool {
	return c.Client != "" &&
		t.pkg.HasMethod(c.Stem()+"ResourceModel", "fromObject") &&
		t.pkg.Declaring(c.Stem()+"Kind") != nil &&
		t.pkg.Declaring(c.Stem()+"Object") != nil
}

func indexOfID(all attributes) int {
	return slices.IndexFunc(all, func(a attribute) bool { return a.Field() == "ID" })
}

func isString(a attribute) bool { return a.IsPrimitive() && a.Type == spec.String }

func isObject(a attribute) bool { return a.Type == spec.Object }
