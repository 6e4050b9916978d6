package generate

import (
	"context"
	_ "embed"
	"maps"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/apigen"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gen"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/openapi"
)

// New plans a new provider from the description at a URL or an absolute path. With no names picked, it has every
// resource that is found, unless they are too many.
func (j Job) New(ctx context.Context, names gen.Names, location string, picks []string) (*edit.Plan, error) {
	if err := edit.CheckEmpty(j.Root); err != nil {
		return nil, err
	}
	source, description, err := j.read(ctx, location)
	if err != nil {
		return nil, err
	}
	picked, err := j.choose(description, picks)
	if err != nil {
		return nil, err
	}
	plan := edit.NewPlan(j.Root)
	if err := j.createAPIFile(plan, source, description, picked); err != nil {
		return nil, err
	}
	file, err := j.apiFile(plan)
	if err != nil {
		return nil, err
	}
	return plan, j.start(plan, names, description, file)
}

// exampleDescription goes through the same generator as a real one, so that the two cannot drift apart.
//
//go:embed example.yaml
var exampleDescription []byte

// NewWithClient plans a new provider with the HTTP client and one resource to copy. It has no api.yaml.
func (j Job) NewWithClient(names gen.Names) (*edit.Plan, error) {
	if err := edit.CheckEmpty(j.Root); err != nil {
		return nil, err
	}
	description, err := openapi.Read(openapi.Source{Path: "example.yaml", Text: exampleDescription})
	if err != nil {
		return nil, err
	}
	candidates, _ := infer.Discover(description)
	file := infer.Propose(description, "", candidates)
	file.Ping = apifile.None // The author's API will not have the example's paths.
	plan := edit.NewPlan(j.Root)
	return plan, j.start(plan, names, description, &file)
}

func (j Job) start(plan *edit.Plan, names gen.Names, description *openapi.Description, file *apifile.File) error {
	provider, err := j.resolve(description, file)
	if err != nil {
		return err
	}
	target := apigen.Target{
		Name: names.Name, Module: names.Module, Source: names.Source, Dir: "internal/provider", Package: "provider",
		IsDescribed: file.OpenAPI != "", Tests: apigen.StarterTests,
	}
	generated, err := apigen.Generated(provider, target)
	if err != nil {
		return err
	}
	files, err := apigen.Starter(provider, target)
	if err != nil {
		return err
	}
	maps.Copy(files, generated)
	if target.IsDescribed {
		files[baseName] = formatBase(generated)
	}
	if err := gen.Frame(plan, names); err != nil {
		return err
	}
	for _, path := range files.Paths() {
		if err := plan.Create(path, files[path]); err != nil {
			return err
		}
	}
	_, err = requireImported(plan, generated)
	return err
}
