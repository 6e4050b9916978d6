// Package upgrader raises the schema version of a framework resource, and writes the way up from the version before.
package upgrader

import (
	"context"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
	"github.com/tfdev/tfdev/internal/toolset"
)

// Add plans an upgrader from the schema that a resource had at a ref to the one that it has now. With no ref, that is
// the latest release, or else the last commit. The plan's doubts are what is left to the author.
func Add(ctx context.Context, tools *toolset.Tools, name, ref string) (*edit.Plan, error) {
	code, err := codebase.Open(tools.Project.Root)
	if err != nil {
		return nil, err
	}
	provider, err := code.Provider()
	if err != nil {
		return nil, err
	}
	resource, err := findResource(provider, name)
	if err != nil {
		return nil, err
	}
	if ref == "" {
		ref = append(git.Repo(tools.Project.Root).Versions(ctx, "--merged"), "HEAD")[0]
	}
	prior, current, err := loadSchemas(ctx, tools, resource.Name, ref)
	if err != nil {
		return nil, err
	}
	u := upgrade{provider: provider, resource: resource, ref: ref, prior: prior, current: current}
	if err := u.addTo(code.Plan); err != nil {
		return nil, err
	}
	return code.Plan, code.Plan.Check()
}

func findResource(provider *source.Provider, name string) (source.Component, error) {
	typeName := provider.Prefix + "_" + provider.Short(name)
	var isSDK bool
	for _, c := range append(provider.WithTypeName(name), provider.WithTypeName(typeName)...) {
		if c.Kind == spec.Resource && c.IsFramework() {
			return c, nil
		}
		isSDK = isSDK || c.Kind == spec.Resource
	}
	if isSDK {
		return source.Component{}, &report.Problem{
			What: typeName + " is written with SDKv2, and tfdev writes upgraders for the framework",
			Fix:  "Run `tfdev migrate resource " + typeName + "` first.",
		}
	}
	return source.Component{}, &report.Problem{
		What: "the provider has no resource " + typeName,
		Fix:  "Give a resource whose name is a constant in the Go code.",
	}
}

func loadSchemas(
	ctx context.Context, tools *toolset.Tools, typeName, ref string,
) (prior, current *tfjson.Schema, err error) {
	past, err := schema.AtRef(ctx, tools.Project, tools.Engine, ref, tools.Env, tools.Reporter)
	if err != nil {
		return nil, nil, err
	}
	defer past.Close()
	built, err := tools.Build(ctx)
	if err != nil {
		return nil, nil, err
	}
	now, err := tools.Schema(ctx, built)
	if err != nil {
		return nil, nil, err
	}
	prior, current = past.Schema.ResourceSchemas[typeName], now.ResourceSchemas[typeName]
	switch {
	case current == nil:
		err = &report.Problem{What: "the provider does not serve " + typeName, Fix: "List it in Resources first."}
	case prior == nil:
		err = &report.Problem{
			What: fmt.Sprintf("%s does not exist at %s, so there is no state from then to upgrade", typeName, ref),
			Fix:  "Give --from a tag or a commit that has it.",
		}
	case prior.Version > current.Version:
		err = &report.Problem{
			What: fmt.Sprintf("%s has schema version %d at %s, and only %d now", typeName, prior.Version, ref, current.Version),
			Fix:  "No state loads into a lower version. Put the version back first.",
		}
	}
	return prior, current, err
}
