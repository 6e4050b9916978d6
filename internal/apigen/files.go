// Package apigen writes a provider's files for the resources of an API. It is pure: it gives their text, by path.
//
// Whatever comes from a description goes into Go through quote, into HCL through literal, and into Markdown through
// prose, and so stays text.
package apigen

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/naming"
)

// Files holds the text of files, by their paths in the provider's folder.
type Files map[string]string

// A Target is the provider that the files go into.
type Target struct {
	// Name starts the names of its types.
	Name   string
	Module string
	// Dir and Package are those of the Go package that defines it.
	Dir, Package string
	// Source is what users put in required_providers. It is set only if the provider's block is the generated one.
	Source string
	// IsDescribed is false for a provider that has no api.yaml, and is written only once.
	IsDescribed bool
	// Tests says what the package has for acceptance tests. With no Factories, none are written.
	Tests TestHelpers
}

// TestHelpers are what a provider's own tests have that a new one can use.
type TestHelpers struct {
	Package string
	// Factories is Go code for the value of the field FactoriesField in a test case.
	Factories, FactoriesField string
	HasPreCheck               bool
}

// Functions in the generated code that list the constructors of each kind.
const (
	ResourcesFunc     = "apiResources"
	DataSourcesFunc   = "apiDataSources"
	ListResourcesFunc = "apiListResources"
)

// A provider is what the templates of a whole provider are filled with.
type provider struct {
	*infer.Provider
	Target
	All []resource
}

func newProvider(p *infer.Provider, target Target) *provider {
	view := &provider{Provider: p, Target: target}
	for _, r := range p.Resources {
		view.All = append(view.All, resource{Resource: r, Provider: view})
	}
	return view
}

// Generated gives the files that follow the description, and are written again when it changes.
func Generated(p *infer.Provider, target Target) (Files, error) {
	view := newProvider(p, target)
	w := &writer{files: Files{}}
	w.copyFolder("support", "internal", target.Module)
	w.render(path.Join(target.Dir, "api.go"), "api.go", view)
	w.render(SettingsFile, "tfdev.yaml", view)
	if target.Source != "" {
		w.render("examples/provider/provider.tf", "provider.tf", view)
		w.render(WorkspaceFile, "workspace.tf", view)
		w.render(IndexPage, "index.md", view.page(w.files))
	}
	for _, r := range view.All {
		r.write(w)
	}
	return w.files, w.err
}

// IndexPage is generated only for a provider whose block is the generated one.
const IndexPage = "docs/index.md"

// WorkspaceFile goes with IndexPage. It follows the examples in api.yaml only until the author changes it.
const WorkspaceFile = "testenv/main.tf"

// SettingsFile is tfdev's own, which gets the attributes that an import cannot give.
const SettingsFile = "tfdev.yaml"

func (r resource) write(w *writer) {
	stem := path.Join(r.Provider.Dir, r.Name)
	w.render(stem+"_resource.go", "resource/resource.go", r)
	w.render(stem+"_data_source.go", "resource/data_source.go", r)
	if r.Provider.Tests.Factories != "" {
		w.render(stem+"_resource_test.go", "resource/resource_test.go", r)
	}
	r.writeExamples(w)
	w.render("docs/resources/"+r.Name+".md", "resource/page.md", r.resourcePage(w.files))
	w.render("docs/data-sources/"+r.Name+".md", "resource/page.md", r.dataSourcePage(w.files))
	if r.CanList() {
		w.render(stem+"_lister.go", "resource/lister.go", r)
		w.render("docs/list-resources/"+r.Name+".md", "resource/page.md", r.listPage(w.files))
	}
}

// Starter gives the files that a new provider gets once, and that are the author's from then on.
func Starter(p *infer.Provider, target Target) (Files, error) {
	view := newProvider(p, target)
	w := &writer{files: Files{}}
	for _, name := range templatesIn("start") {
		w.render(name, "start/"+name, view)
	}
	return w.files, w.err
}

// Paths lists the files, sorted.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// templatesIn names the templates under a folder, relative to it.
func templatesIn(dir string) []string {
	var names []string
	// The files are embedded, so they can be read.
	_ = fs.WalkDir(templates, "templates/"+dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, strings.TrimSuffix(strings.TrimPrefix(name, "templates/"+dir+"/"), ".tmpl"))
		}
		return err
	})
	return names
}

// GoName starts the name of the provider's Go type.
func (p *provider) GoName() string { return naming.Exported(p.Name) }

// StarterTests are the helpers in the test file that [Starter] writes.
var StarterTests = TestHelpers{
	Package: "provider", Factories: "testAccProtoV6ProviderFactories", FactoriesField: "ProtoV6ProviderFactories",
	HasPreCheck: true,
}
