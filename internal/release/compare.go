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

// compare refuses a breaking change that the version does not announce, and one that strands old state whatever the
// version. binary is this release's, for the engine.
func (j job) compare(ctx context.Context, p plan, e *engine.Engine, binary string) error {
	tag, previous := p.revision.tag, p.revision.previous
	if previous == "" {
		return nil
	}
	differences, err := j.differences(ctx, p, e, binary)
	if err != nil {
		return j.cannotCompare(ctx, err, j.AllowBreaking || schema.Announces(previous, tag))
	}
	passed := "no breaking change since " + previous
	if schema.Announces(previous, tag) {
		differences = slices.DeleteFunc(differences, func(d schema.Difference) bool { return !d.StrandsState })
		passed = "no state of " + previous + " is left without a way up"
	}
	if slices.ContainsFunc(differences, func(d schema.Difference) bool { return d.Accepted }) {
		passed += ", but for what check.accept lists"
	}
	_, next := differences.Bump(previous)
	problems := differences.Problems(previous, report.Problem{
		What: fmt.Sprintf("%s has breaking changes since %s, which its version does not announce", tag, previous),
		Fix:  "Release it as " + next + ", or pass --allow-breaking.",
	})
	if len(problems) == 0 {
		reportStep(j.reporter, Compare, "%s", passed)
	}
	if !j.AllowBreaking {
		return problems.Join()
	}
	for _, problem := range problems {
		problem.Warning, problem.Fix = true, ""
		j.reporter.Report(problem)
	}
	return nil
}

// cannotCompare stops the release, or only warns if that may break things anyway.
func (j job) cannotCompare(ctx context.Context, cause error, mayBreak bool) error {
	problems := report.ProblemsOf(cause)
	for _, problem := range problems {
		problem.Warning, problem.Fix = mayBreak, "With nothing to compare, only --allow-breaking releases it."
		if mayBreak {
			problem.Fix = "So nothing shows that the last version's state still loads."
		}
	}
	if !mayBreak || len(problems) == 0 {
		return cause
	}
	j.reporter.Report(problems[0])
	return ctx.Err()
}

func (j job) differences(ctx context.Context, p plan, e *engine.Engine, binary string) (schema.Differences, error) {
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
	defer past.Close()
	differences, err := past.Compare(ctx, now, binary, providerEnv())
	differences.Accept(j.project.Settings.Check.Accept)
	return differences, err
}
