package migrate

import (
	"context"

	"github.com/tfdev/tfdev/internal/codebase"
	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/gen"
	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// NeedsMux reports whether the provider in root has SDKv2, and no framework half to add anything to.
func NeedsMux(root string) bool {
	module := source.Open(root)
	return module.Requires(sdk.Module) != "" && len(module.Provider("").Types) == 0
}

// Add plans the mux and then a new component, in a provider that needs the mux.
func Add(ctx context.Context, p *project.Project, component spec.Component, r report.Reporter) (*edit.Plan, error) {
	code, err := codebase.Open(p.Root)
	if err != nil {
		return nil, err
	}
	provider, err := code.Provider()
	if err != nil {
		return nil, err
	}
	if err := addMux(code); err != nil {
		return nil, err
	}
	if err := gen.Add(code, component); err != nil {
		return nil, err
	}

	tool, scratch, err := newTool(p, r)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	defer report.Building(r, "the provider behind a mux")()
	if err := addModules(ctx, tool, code.Plan, provider.Module); err != nil {
		return nil, err
	}
	if err := tool.Compile(ctx, code.Plan); err != nil {
		return nil, doesNotCompile(ctx, err)
	}
	return code.Plan, code.Plan.Check()
}
