package check

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/tfdev/tfdev/internal/check/deep"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

// MostUnasked is the number of objects that a deep check may plan without --yes.
const MostUnasked = 100

// outlineDeep says what a deep check of a workspace would do. It creates and destroys nothing.
func outlineDeep(
	ctx context.Context, tools *toolset.Tools, opts Options, only map[string][]string,
) (outline deep.Outline, err error) {
	session, err := workspace.New(tools, nil).Open(ctx, workspace.Own)
	if err != nil {
		return outline, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	b, err := tools.Build(ctx)
	if err != nil {
		return outline, err
	}
	if session.Config().Incomplete() {
		if _, err := session.Init(ctx); err != nil {
			return outline, err
		}
	}
	l, err := lab.New(ctx, session, tools, b)
	if err != nil {
		return outline, err
	}
	// Two runs with one seed would give their objects the same names.
	seed := rand.N(deep.Seeds)
	if opts.Seed != nil {
		seed = *opts.Seed
	}
	if outline, err = deep.Plan(l, seed, opts.wants, only); err != nil {
		return outline, err
	}
	outline.DryRun = opts.DryRun
	tools.Reporter.Report(outline)
	return outline, nil
}

// approve fails if a deep check is large, and the user has not agreed to it.
func (o Options) approve(ctx context.Context, outline deep.Outline) error {
	question := fmt.Sprintf("Create about %d objects, and destroy them again?", outline.Objects)
	if o.Yes || outline.Objects <= MostUnasked || o.Confirm != nil && o.Confirm(ctx, question, nil) {
		return nil
	}
	return &report.Problem{
		What: fmt.Sprintf("the deep check would create about %d objects, which is more than %d",
			outline.Objects, MostUnasked),
		Fix: "Add --yes, or narrow it with --type GLOB. Nothing was created or destroyed.",
	}
}

// Explored is what a deep check did.
type Explored struct {
	Seed    int    `json:"seed"`
	Prefix  string `json:"prefix"`
	Objects int    `json:"objects"`
	Steps   int    `json:"steps"`
	// Refused counts the Creates that the API refused, and that are taken to have made nothing.
	Refused int `json:"refused"`
}

func (e *Explored) line(exercises []*Exercise) report.Line {
	tried, all := 0, 0
	for _, exercise := range exercises {
		tried, all = tried+exercise.tried(), all+exercise.Arguments
	}
	text := fmt.Sprintf("  deep: %d of %s exercised, in %s on %s",
		tried, report.Count(all, "argument"), report.Count(e.Steps, "step"), report.Count(e.Objects, "object"))
	if e.Refused > 0 {
		text += "; the API refused " + report.Count(e.Refused, "Create")
	}
	return report.Plain.Linef("%s", text)
}

// checkDeep comes after the other checks, as it copies only what they have seen to be destroyed.
func (k *checker) checkDeep(ctx context.Context) error {
	opts := deep.Options{
		Outline: k.outline, Applied: k.applied, Trial: k.trial, Known: k.table.Findings,
		Wants: k.opts.wants, WantsProvider: len(k.opts.Types) == 0, SeeksDefaults: k.opts.Learn != nil,
	}
	for _, o := range k.applied.Objects {
		if !k.table.has(o.Address) {
			continue
		}
		subject, seen := deep.Subject{Object: o, Unfit: k.of(o.Address).leaves}, k.of(o.Address)
		switch {
		case !k.table.is(o.Address, finding.Apply, Passed):
			subject.Unfit = "its apply fails"
		case seen.restless:
			subject.Unfit = "every plan would create it anew"
		}
		subject.Goes = k.table.is(o.Address, finding.Destroy, Passed)
		// With no API behind it, an import knows only what the id holds, so it says nothing of what Create sent.
		if seen.imported != nil && !k.isStateOnly(o.Type) {
			subject.Way = seen.way
		}
		opts.Subjects = append(opts.Subjects, subject)
	}
	k.variation = workspace.Variation{}
	result, err := deep.Run(ctx, k.Lab, opts)
	for _, f := range result.Findings {
		k.record(f)
	}
	k.noteTried(result.Tried)
	k.outcomes = append(k.outcomes, result.Outcomes...)
	k.table.Deep = &Explored{k.outline.Seed, k.outline.Prefix, result.Objects, result.Steps, result.Refused}
	return err
}
