// Package generate makes a provider from an API's description, and keeps it in step with that and with api.yaml.
// Each operation of a [Job] gives a plan, and writes nothing.
package generate

import (
	"context"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/openapi"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// A Job is about the provider in one folder.
type Job struct {
	Root     string
	Reporter report.Reporter
	Verbose  bool
	// KeepMine settles each conflict for the author's side.
	KeepMine bool
}

// Again plans the provider's files as api.yaml and the description now have them.
func (j Job) Again(ctx context.Context) (*edit.Plan, error) {
	code, file, err := j.open()
	if err != nil {
		return nil, err
	}
	_, description, err := j.read(ctx, j.locationIn(file))
	if err != nil {
		return nil, err
	}
	return code.Plan, j.write(code, description, file)
}

// Add plans one more resource from the description at a URL or an absolute path, in any framework provider.
func (j Job) Add(ctx context.Context, location, name string) (*edit.Plan, error) {
	code, err := codebase.Open(j.Root)
	if err != nil {
		return nil, err
	}
	source, description, err := j.read(ctx, location)
	if err != nil {
		return nil, err
	}
	picked, err := j.choose(description, []string{name})
	if err != nil {
		return nil, err
	}
	if code.Plan.File(apifile.Name) == nil {
		err = j.createAPIFile(code.Plan, source, description, picked)
	} else {
		err = j.extendAPIFile(code.Plan, source, picked)
	}
	if err != nil {
		return nil, err
	}
	file, err := j.apiFile(code.Plan)
	if err != nil {
		return nil, err
	}
	return code.Plan, j.write(code, description, file)
}

// Generates reports whether the provider has an api.yaml with a resource of this name.
func (j Job) Generates(name string) bool {
	text, _ := textfile.Read(filepath.Join(j.Root, apifile.Name), textfile.MiB) // With no file, it has none.
	file, err := apifile.Parse(apifile.Name, string(text))
	if err != nil {
		return false
	}
	_, has := file.Resources[name]
	return has
}

// open reads the provider and its api.yaml.
func (j Job) open() (*codebase.Codebase, *apifile.File, error) {
	code, err := codebase.Open(j.Root)
	if err != nil {
		return nil, nil, err
	}
	file, err := j.apiFile(code.Plan)
	return code, file, err
}

func (j Job) read(ctx context.Context, location string) (openapi.Source, *openapi.Description, error) {
	defer report.Busy(j.Reporter, "reading the description")()
	source, err := openapi.Fetch(ctx, location)
	if err != nil {
		return source, nil, err
	}
	description, err := openapi.Read(source)
	return source, description, err
}

// locationIn gives the URL or the absolute path of a file's description.
func (j Job) locationIn(file *apifile.File) string {
	if openapi.IsURL(file.OpenAPI) {
		return file.OpenAPI
	}
	return project.Abs(j.Root, filepath.FromSlash(file.OpenAPI))
}

func (j Job) resolve(description *openapi.Description, file *apifile.File) (*infer.Provider, error) {
	provider, warnings, err := infer.Resolve(description, file)
	for _, warning := range warnings {
		j.Reporter.Report(warning)
	}
	return provider, err
}
