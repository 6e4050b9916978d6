// Package docs writes and checks the pages that the registries show.
package docs

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

// A Job is one run of tfdev docs.
type Job struct {
	Project  *project.Project
	Engine   *engine.Engine
	Schema   *schema.Schema
	Reporter report.Reporter
	// Check compares and judges the pages, and leaves them as they are.
	Check bool
}

// Run brings the pages up to date, or under Check fails if they are not.
func (j Job) Run(ctx context.Context) error {
	root := j.Project.Root
	if err := recoverPages(root); err != nil {
		return err
	}
	old, err := readPages(root)
	if err != nil {
		return err
	}
	pipeline, err := findPipeline(root)
	if err != nil {
		return err
	}
	if pipeline == nil && old.hasLayout(legacy) {
		return j.runLegacy(old)
	}

	m := merge{
		provider:     j.Project.Name,
		old:          old,
		templates:    templatesIn(root),
		unreported:   j.unreported(),
		fromPipeline: pipeline != nil,
	}
	m.fresh, err = j.freshPages(ctx, pipeline, old)
	if err != nil {
		return err
	}

	result, wanted := m.decide()
	result.Check = j.Check
	faults := wanted.faults(root, j.Project.Name)
	if j.Check {
		result.OK = result.upToDate() && faults.Err() == nil
		return j.finish(result, faults)
	}
	if wanted.hasLayout(legacy) && wanted.hasLayout(modern) {
		return mixedLayouts()
	}
	if err := writePages(root, old, wanted); err != nil {
		return err
	}
	for _, fault := range faults {
		fault.Warning = true
	}
	result.OK = true
	return j.finish(result, faults)
}

// freshPages generates every page, by the provider's own pipeline if it has one. The pages on disk stay as they are.
func (j Job) freshPages(ctx context.Context, p *pipeline, old pages) (fresh pages, err error) {
	scratch, err := private.NewScratch(j.Project.Root)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	if p != nil {
		return j.runPipeline(ctx, p, scratch.Dir, old)
	}
	return j.generate(ctx, scratch.Dir, j.unreported())
}

// runLegacy has nothing to compare with: website/docs is written by hand.
func (j Job) runLegacy(old pages) error {
	if !j.Check {
		return &report.Problem{
			What: "the pages are in website/docs/, and the registries refuse a mix of that layout and docs/",
			Fix:  "Keep writing them by hand, or turn them into templates with `tfplugindocs migrate` and run this again.",
		}
	}
	faults := old.faults(j.Project.Root, j.Project.Name)
	return j.finish(Result{Check: true, OK: faults.Err() == nil, Pages: len(old)}, faults)
}

func (j Job) finish(result Result, faults report.Problems) error {
	for _, fault := range faults {
		j.Reporter.Report(fault)
	}
	j.Reporter.Report(result)
	if !result.OK {
		return report.ErrReported
	}
	return nil
}
