package generate

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/apigen"
	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gen"
	"github.com/tfdev/tfdev/internal/openapi"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// firstFramework has list resources, and is what the framework's validators need.
const firstFramework = "v1.16.1"

// write plans the generated files of a provider that exists.
func (j Job) write(code *codebase.Codebase, description *openapi.Description, file *apifile.File) error {
	provider, err := j.resolve(description, file)
	if err != nil {
		return err
	}
	base, err := readBase(code.Plan)
	if err != nil {
		return err
	}
	host, err := gen.FindHost(code)
	if err != nil {
		return err
	}
	if has := host.Provider.Module.Requires(source.FrameworkModule); has != "" && semver.Compare(has, firstFramework) < 0 {
		return &report.Problem{
			What: fmt.Sprintf("the generated code needs terraform-plugin-framework %s, and go.mod has %s", firstFramework, has),
			Fix:  "Run `go get " + source.FrameworkModule + "@latest` first.",
		}
	}
	files, err := apigen.Generated(provider, targetOf(host, base))
	if err != nil {
		return err
	}
	// The registries refuse a mix of the two layouts.
	if edit.Exists(filepath.Join(j.Root, "website", "docs")) {
		maps.DeleteFunc(files, func(path, _ string) bool { return isPage(path) })
	}
	if err := checkFits(code.Plan, host, file, files, base); err != nil {
		return err
	}
	if host.Package.Declaring(apigen.ResourcesFunc) == nil && len(base) == 0 {
		if err := register(code); err != nil {
			return err
		}
	}
	if err := j.merge(code.Plan, base, files); err != nil {
		return err
	}
	isExtended, err := requireImported(code.Plan, files)
	if isExtended {
		code.Plan.Warn("go.mod has new requirements. Run `go mod tidy`, and `go mod vendor` if you use it.")
	}
	return err
}

func targetOf(host *gen.Host, base apigen.Files) apigen.Target {
	target := apigen.Target{
		Name: host.Provider.Prefix, Module: host.Provider.Module.Path, Dir: host.Package.Dir, Package: host.PackageName,
		IsDescribed: true, Tests: apigen.TestHelpers(host.Tests),
	}
	if _, hasOwnBlock := base[apigen.IndexPage]; hasOwnBlock && len(host.Provider.Served) > 0 {
		target.Source = strings.TrimPrefix(host.Provider.Served[0].Provider.String(), tfconf.TerraformHost+"/")
	}
	return target
}

// checkFits refuses a file that is new to the provider and clashes with the author's own code.
func checkFits(plan *edit.Plan, host *gen.Host, file *apifile.File, files, base apigen.Files) error {
	for _, name := range slices.Sorted(maps.Keys(file.Resources)) {
		own := path.Join(host.Package.Dir, name+"_resource.go")
		if base[own] == "" && plan.File(own) == nil && len(host.Provider.WithTypeName(host.Provider.Prefix+"_"+name)) > 0 {
			return &report.Problem{
				What: "the provider already has the type " + host.Provider.Prefix + "_" + name,
				Fix:  "Give the new resource another name.",
			}
		}
	}
	for _, name := range files.Paths() {
		isNewCode := base[name] == "" && plan.File(name) == nil && path.Ext(name) == ".go"
		if isNewCode && path.Dir(name) == host.Package.Dir {
			if err := host.CheckNamesAreFree(name, files[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

// register is done once. From then on, the lists that the generated code gives are in the provider's own.
func register(code *codebase.Codebase) error {
	for _, list := range []struct {
		kind     spec.Kind
		function string
	}{
		{spec.Resource, apigen.ResourcesFunc},
		{spec.DataSource, apigen.DataSourcesFunc},
		{spec.ListResource, apigen.ListResourcesFunc},
	} {
		if err := gen.RegisterList(code, list.kind, list.function); err != nil {
			return err
		}
	}
	code.Plan.Warn("The new code takes the API's endpoint and credentials from the environment. " +
		"To take them from the provider's block, see APISettings and apiClient in api.go.")
	return nil
}
