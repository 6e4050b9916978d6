package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/example"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
)

// Missing is the error of a cycle that has no workspace. It suggests an example that the build accepts.
func Missing(ctx context.Context, tools *toolset.Tools) error {
	examples := starters(example.Find(tools.Project, tools.Engine.Kind), tools.Engine)
	// If the provider does not build or load, the cycle that follows will say so.
	if valid, err := validOnes(ctx, tools, examples); err == nil {
		examples = valid
	}
	return cmp.Or(ctx.Err(), missing(tools.Project, examples))
}

// starters returns the examples of a resource that could be applied on their own, the simplest first.
func starters(all []example.Example, with *engine.Engine) []example.Example {
	isResource := func(use example.Use) bool { return use.Kind == example.Resource }
	all = slices.DeleteFunc(all, func(e example.Example) bool {
		return !slices.ContainsFunc(e.Uses, isResource) || e.WhyNotApply(with) != ""
	})
	slices.SortStableFunc(all, func(a, b example.Example) int {
		return cmp.Or(len(a.Variables)-len(b.Variables), len(a.Uses)-len(b.Uses))
	})
	return all
}

// validOnes validates a few examples at a time, and returns the first that pass.
func validOnes(ctx context.Context, tools *toolset.Tools, examples []example.Example) ([]example.Example, error) {
	if len(examples) == 0 {
		return nil, nil
	}
	b, err := tools.Build(ctx)
	if err != nil {
		return nil, err
	}
	validator := example.Validator{
		Project: tools.Project, Engine: tools.Engine, Binary: b.Path, Env: tools.Env, Reporter: tools.Reporter,
	}
	const atOnce = 20
	for some := range slices.Chunk(examples, atOnce) {
		results, err := validator.Validate(ctx, some)
		var valid []example.Example
		for _, result := range results {
			if result.PassedOver == "" && result.Problems.Err() == nil {
				valid = append(valid, result.Example)
			}
		}
		if err != nil || len(valid) > 0 {
			return valid, err
		}
	}
	return nil, nil
}

// missing says how to start a workspace. An example may make something costly, so tfdev never applies one unasked.
func missing(p *project.Project, examples []example.Example) error {
	blocks := requirementBlock(p.Name, p) + providerBlock(p.Name)
	problem := &report.Problem{
		What: "there is no workspace: " + p.Workspace + " holds no .tf files",
		Fix: "Write a main.tf there with your resources, after these blocks (or name another folder with --workspace):\n" +
			blocks,
	}
	if len(examples) > 0 {
		problem.Fix = "Start it from one example, which is then applied: tfdev up --example " + examples[0].Name +
			"\nThat copies the example, and adds what examples lack:\n" + blocks
	}
	return errors.Join(ErrRefused, problem)
}
