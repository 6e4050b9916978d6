package upgrader

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"go/token"
	"maps"
	"path"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gocode"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/source"
)

var (
	//go:embed upgrade.go.tmpl
	codeTemplate string
	//go:embed upgrade_test.go.tmpl
	testTemplate string
)

var imports = []string{
	"context", "testing",
	source.FrameworkModule + "/attr", source.FrameworkModule + "/path", source.FrameworkModule + "/resource",
	source.FrameworkModule + "/resource/schema", source.FrameworkModule + "/tfsdk", source.FrameworkModule + "/types",
	"github.com/hashicorp/terraform-plugin-go/tfprotov6", "github.com/hashicorp/terraform-plugin-go/tftypes",
}

// An upgrade is one step, from a resource's prior schema to its current one.
type upgrade struct {
	provider       *source.Provider
	resource       source.Component
	ref            string
	prior, current *tfjson.Schema
}

// templateData fills both templates.
type templateData struct {
	conversion
	TypeName, GoType, New string
	From                  uint64
	// Function gives the upgrader. Through continues an earlier one with it, and is empty if there is none.
	Function, Through string
	Model, Test       string
	// Receiver is empty if the resource has an UpgradeState already.
	Receiver           string
	Fields             map[string]string
	ModelFields, Shape string
	Stored, Want       string
	Mark               string
}

func (u upgrade) pkg() *source.Package { return u.provider.Module.Package(u.resource.File().Dir) }

func (u upgrade) name() string { return naming.Exported(u.provider.Short(u.resource.Name)) }

func (u upgrade) function() string { return fmt.Sprintf("upgrade%sFromV%d", u.name(), u.prior.Version) }

func (u upgrade) through() string {
	return fmt.Sprintf("upgrade%sThroughV%d", u.name(), u.prior.Version)
}

func (u upgrade) addTo(plan *edit.Plan) error {
	edits := edits{}
	if u.current.Version == u.prior.Version {
		if err := u.raiseVersion(edits); err != nil {
			return err
		}
	}
	hasEarlier, err := u.register(edits)
	if err != nil {
		return err
	}
	var written []string
	for _, e := range edits {
		if err := e.AddTo(plan); err != nil {
			return err
		}
		written = append(written, e.File.Path)
	}

	home := u.resource.File()
	base := path.Join(home.Dir, fmt.Sprintf("%s_upgrade_v%d", u.provider.Short(u.resource.Name), u.prior.Version))
	for _, f := range []struct{ path, template string }{{base + ".go", codeTemplate}, {base + "_test.go", testTemplate}} {
		out := gocode.NewFile(func(name string) bool { return u.pkg().Declaring(name) != nil }, imports...)
		code, err := out.Fill(f.template, u.data(out, hasEarlier))
		if err != nil {
			return err
		}
		text, err := out.Text(gocode.Licence(home), home.PackageName(), code)
		if err != nil {
			return err
		}
		if err := plan.Create(f.path, text); err != nil {
			return err
		}
		written = append(written, f.path)
	}
	slices.Sort(written)
	for _, name := range written {
		plan.Doubts = append(plan.Doubts, gocode.Marks(plan.File(name))...)
	}
	return nil
}

func (u upgrade) data(out *gocode.File, hasEarlier bool) templateData {
	data := templateData{
		conversion: compare(u.prior.Block, u.current.Block),
		TypeName:   u.resource.Name, GoType: u.resource.GoType, From: u.prior.Version,
		New:      "new(" + u.resource.GoType + ")",
		Function: u.function(), Test: "Test" + naming.Exported(u.function()),
		Model:  fmt.Sprintf("%sModelV%d", u.resource.GoType, u.prior.Version),
		Fields: map[string]string{}, Mark: gocode.Mark,
	}
	if constructor := gocode.ConstructorOf(u.pkg(), u.resource.GoType); constructor.Name != "" {
		data.New = constructor.Call()
	}
	if hasEarlier {
		data.Through = u.through()
	}
	if u.resource.Method("UpgradeState").Node == nil {
		data.Receiver = gocode.ReceiverOf(u.resource)
	}

	before := typeOf(u.prior.Block).AttributeTypes()
	stored, want := map[string]any{}, map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		field := naming.Exported(name)
		for !token.IsExported(field) || slices.Contains(slices.Collect(maps.Values(data.Fields)), field) {
			field = "Attribute" + field
		}
		data.Fields[name] = field
		data.ModelFields += out.Codef("%s types.%s `tfsdk:%q`\n", field, kindOf(before[name]), name)
		data.Shape += out.Codef("%q: schema.%sAttribute{%s%s},\n",
			name, kindOf(before[name]), partsOf(out, before[name], "ElementType", "AttributeTypes"), u.modeOf(name))
		stored[name] = sample(name, before[name])
	}
	for _, name := range data.Copied {
		want[name] = stored[name]
	}
	data.Stored, data.Want = indented(stored), indented(want)
	return data
}

func indented(state map[string]any) string {
	text, _ := json.MarshalIndent(state, "\t", "\t") // It holds only what sample gives.
	return string(text)
}

func (u upgrade) modeOf(name string) string {
	switch attribute := u.prior.Block.Attributes[name]; {
	case attribute == nil || attribute.Optional && !attribute.Computed:
		return "Optional: true"
	case attribute.Required:
		return "Required: true"
	case attribute.Optional:
		return "Optional: true, Computed: true"
	}
	return "Computed: true"
}

// kindOf gives the word for a type in the framework's names. The engine does not tell one sort of number from another.
func kindOf(t cty.Type) string {
	switch {
	case t == cty.String:
		return "String"
	case t == cty.Number:
		return "Number"
	case t == cty.Bool:
		return "Bool"
	case t.IsListType():
		return "List"
	case t.IsSetType():
		return "Set"
	case t.IsMapType():
		return "Map"
	case t.IsObjectType():
		return "Object"
	}
	return "Dynamic"
}

// partsOf gives the field that says what a collection or an object holds, with a comma after it.
func partsOf(out *gocode.File, t cty.Type, elementField, attributesField string) string {
	switch {
	case t.IsCollectionType():
		return elementField + ": " + typeCode(out, t.ElementType()) + ", "
	case t.IsObjectType():
		var entries string
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			entries += fmt.Sprintf("%q: %s,\n", name, typeCode(out, t.AttributeType(name)))
		}
		return out.Codef("%s: map[string]attr.Type{\n%s}, ", attributesField, entries)
	}
	return ""
}

func typeCode(out *gocode.File, t cty.Type) string {
	if parts := partsOf(out, t, "ElemType", "AttrTypes"); parts != "" {
		return out.Codef("types.%sType{%s}", kindOf(t), parts)
	}
	return out.Codef("types.%sType", kindOf(t))
}
