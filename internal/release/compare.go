package release

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

// compare refuses a breaking change that the version does not announce. binary is this release's, for the engine.
func (j job) compare(ctx context.Context, p plan, e *engine.Engine, binary string) error {
	tag, previous := p.revision.tag, p.revision.previous
	if previous == "" || schema.Announces(previous, tag) {
		return nil
	}
	breaking, err := j.breakingChanges(ctx, p, e, binary)
	if err != nil {
		return j.cannotCompare(ctx, err)
	}
	if len(breaking) == 0 {
		reportStep(j.reporter, Compare, "no breaking change since %s", previous)
		return nil
	}
	problem := &report.Problem{
		Warning: j.AllowBreaking,
		What:    fmt.Sprintf("%s has breaking changes since %s, which its version does not announce", tag, previous),
	}
	for _, difference := range breaking {
		problem.Objects = append(problem.Objects, difference.String())
	}
	if j.AllowBreaking {
		j.reporter.Report(problem)
		return nil
	}
	_, next := breaking.Bump(previous)
	problem.Fix = "Release it as " + next + ", or pass --allow-breaking."
	return problem
}

// cannotCompare stops the release or, under --allow-breaking, only warns.
func (j job) cannotCompare(ctx context.Context, cause error) error {
	problems := report.ProblemsOf(cause)
	for _, problem := range problems {
		problem.Warning = j.AllowBreaking
		problem.Fix = "With nothing to compare, only --allow-breaking releases it."
	}
	if !j.AllowBreaking || len(problems) == 0 {
		return cause
	}
	j.reporter.Report(problems[0])
	return ctx.Err()
}

func (j job) breakingChanges(ctx context.Context, p plan, e *engine.Engine, binary string) (schema.Differences, error) {
	now, err := schema.Load(ctx, e, j.project.Name, binary, providerEnv(), j.reporter)
	if err != nil {
		return nil, diagnose.Explainer{Project: j.project}.Error(err)
	}
	// The previous version is built as this one was, so that the two share go's cache.
	flags, err := p.recipe.Flags(e.Platform)
	if err != nil {
		return nil, err
	}
	static := *j.project
	static.Settings.Build.Cgo = false
	static.Settings.Build.Tags = slices.Concat(static.Settings.Build.Tags, flags.Tags)
	goFlags := append([]string{"-trimpath"}, flags.Go...)
	past, err := schema.AtRef(ctx, &static, e, p.revision.previous, providerEnv(), j.reporter, goFlags...)
	if err != nil {
		return nil, err
	}
	return schema.Compare(past.Schema, now).Breaking(), past.Close()
}
