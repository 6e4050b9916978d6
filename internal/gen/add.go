package gen

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// Add plans a component's code, test and example, and registers it in the provider. It sees what is in the plan
// already, so any number of calls can share one. After an error the plan is incomplete, and must be dropped.
func Add(code *codebase.Codebase, described spec.Component) error {
	if err := described.Validate(); err != nil {
		return err
	}
	provider, err := code.Provider()
	if err != nil {
		return err
	}
	t, err := findTarget(provider, described.Kind)
	if err != nil {
		return err
	}
	c, err := t.place(described)
	if err != nil {
		return err
	}
	plan := code.Plan
	if c.Kind == spec.DataSource && (described.HasStandIns || len(described.Attributes) == 0) {
		t.followResource(plan, c)
	}
	if err := t.fit(plan, c); err != nil {
		return err
	}
	if err := t.writeCode(plan, c); err != nil {
		return err
	}
	if err := t.register(plan, c); err != nil {
		return err
	}
	if err := writeExamples(plan, c); err != nil {
		return err
	}
	if err := addToWorkspace(code, c); err != nil {
		return err
	}
	if edit.Exists(filepath.Join(plan.Root(), "vendor", "modules.txt")) {
		plan.Warn("Run `go mod vendor`: the new code may import packages that vendor/ lacks.")
	}
	return nil
}

// A target is where a component goes: the Go type that lists it, and that type's package.
type target struct {
	provider     *source.Provider
	providerType source.ProviderType
	pkg          *source.Package
}

func findTarget(provider *source.Provider, kind spec.Kind) (target, error) {
	cannotRegister := "cannot register the " + kind.Label() + ": "
	if len(provider.Types) == 0 {
		return target{}, &report.Problem{
			What: cannotRegister + "no type here implements the framework's Provider",
			Fix: "add writes terraform-plugin-framework code; " +
				"an SDKv2 provider can serve it beside its own with terraform-plugin-mux",
		}
	}
	candidates := slices.Clone(provider.Types)
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(t source.ProviderType) bool {
			return t.TypeName.Value != provider.Prefix
		})
	}
	if len(candidates) != 1 {
		return target{}, &report.Problem{
			What: cannotRegister + fmt.Sprintf("%d types implement the framework's Provider, such as %s and %s",
				len(provider.Types), provider.Types[0].GoType, provider.Types[1].GoType),
			Fix: "write and register it by hand",
		}
	}

	has, needs := provider.Module.Requires(source.FrameworkModule), kinds[kind].firstFramework
	if has != "" && semver.Compare(has, needs) < 0 {
		return target{}, &report.Problem{
			What: fmt.Sprintf("the %s needs terraform-plugin-framework %s, and go.mod has %s", kind.Label(), needs, has),
			Fix:  "run `go get " + source.FrameworkModule + "@latest` first",
		}
	}
	chosen := candidates[0]
	return target{provider: provider, providerType: chosen, pkg: provider.Module.Package(chosen.File.Dir)}, nil
}

// place gives the component its name and its file.
func (t target) place(described spec.Component) (*component, error) {
	short := func(name string) string {
		if described.Kind == spec.Function {
			return name // A function's name has no prefix to drop.
		}
		return t.provider.Short(name)
	}
	described.Name = short(described.Name)
	if err := naming.Check(described.Kind.Label(), described.Name); err != nil {
		return nil, err
	}
	for _, existing := range t.provider.Components {
		if existing.Kind == described.Kind && short(existing.Name) == described.Name {
			what := fmt.Sprintf("the provider already has the %s %s", existing.Kind.Label(), existing.Name)
			return nil, &report.Problem{What: what, Fix: "choose another name"}
		}
	}
	c := newComponent(t.provider.Prefix, described)
	c.GoPackage = t.providerType.File.PackageName()
	c.File = path.Join(t.pkg.Dir, c.Name+"_"+naming.Snake(string(c.Kind))+".go")
	return c, nil
}

func (t target) writeCode(plan *edit.Plan, c *component) error {
	code, err := render("add/"+string(c.Kind)+".go", c)
	if err != nil {
		return err
	}
	test, err := t.renderTest(plan, c)
	if err != nil {
		return err
	}
	testFile := strings.TrimSuffix(c.File, ".go") + "_test.go"
	header := t.licenceHeader()
	for _, f := range []*source.File{source.Parse(c.File, header+code), source.Parse(testFile, header+test)} {
		if err := t.checkNamesAreFree(f); err != nil {
			return err
		}
		if err := plan.Create(f.Path, f.Text); err != nil {
			return err
		}
	}
	if !c.UsesClient {
		plan.Warn("What is left to write is marked TODO in %s.", c.File)
	}
	return nil
}

// checkNamesAreFree refuses a new file that would stop the package from compiling.
func (t target) checkNamesAreFree(f *source.File) error {
	declared := map[string]bool{}
	for _, name := range f.Declared() {
		if other := t.pkg.Declaring(name); other != nil {
			return &report.Problem{What: other.Path + " already declares " + name, Fix: "choose another name"}
		}
		if declared[name] {
			return &report.Problem{What: "two nested attributes would both be the type " + name, Fix: "rename one"}
		}
		declared[name] = true
	}
	for name := range f.Imports {
		if other := t.pkg.Declaring(name); other != nil && other.PackageName() == f.PackageName() {
			return &report.Problem{
				What: fmt.Sprintf("%s declares %s, which the new code has to import", other.Path, name),
				Fix:  "rename that declaration",
			}
		}
	}
	return nil
}
