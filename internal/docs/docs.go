// Package docs writes and checks the pages that the registries show.
package docs

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

// A Job is one run of tfdev docs.
type Job struct {
	Project *project.Project
	Engine  *engine.Engine
	// Binary is the build that has this Schema, and Env the environment to validate the examples in.
	Binary   string
	Schema   *schema.Schema
	Env      project.Env
	Reporter report.Reporter
	// Check fails on a stale page, a broken rule or an invalid example. Like DryRun, it changes no page.
	Check, DryRun bool
	Verbose       bool
}

func (j Job) writes() bool { return !j.Check && !j.DryRun }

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
		return j.runLegacy(ctx, old)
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
	if !j.Check && wanted.mixesLayouts() {
		return mixedLayouts()
	}
	for _, file := range slices.Concat(result.Written, result.Removed) {
		result.Changes = append(result.Changes, compare(file, old[file], wanted[file]))
	}
	if j.writes() {
		if err := write(root, old, wanted, &result); err != nil {
			return err
		}
	}
	return j.judge(ctx, result, wanted)
}

// write changes the pages, once the result says where their old text is kept.
func write(root string, old, wanted pages, result *Result) error {
	backup, err := keepReplaced(root, old, result.Changes)
	if err != nil {
		return err
	}
	result.Backup = filepath.ToSlash(strings.TrimPrefix(backup, root+string(filepath.Separator)))
	for i := range result.Changes {
		result.Changes[i].Diff = ""
	}
	return writePages(root, old, wanted)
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
	return j.generate(ctx, scratch.Dir, old)
}

// runLegacy has nothing to compare with: website/docs is written by hand.
func (j Job) runLegacy(ctx context.Context, old pages) error {
	if !j.Check {
		return &report.Problem{
			What: "the pages are in website/docs/, and the registries refuse a mix of that layout and docs/",
			Fix:  "Keep writing them by hand, or turn them into templates with `tfplugindocs migrate` and run this again.",
		}
	}
	result := emptyResult()
	result.Pages = len(old)
	return j.judge(ctx, result, old)
}

// judge reports what is wrong with the pages and the examples, and then the result. Only under Check is that an error.
func (j Job) judge(ctx context.Context, result Result, wanted pages) error {
	examples, exampleFaults, err := j.validateExamples(ctx)
	if err != nil {
		return err
	}
	pageFaults := wanted.faults(j.Project.Root, j.Project.Name)
	result.Check, result.DryRun, result.verbose, result.Examples = j.Check, j.DryRun, j.Verbose, examples
	result.breaksRules = j.Check && pageFaults.Err() != nil
	result.OK = !j.Check || result.upToDate() && !result.breaksRules && len(examples.Invalid) == 0
	for _, fault := range slices.Concat(pageFaults, exampleFaults, wanted.lackOfExamples(j.Schema)) {
		fault.Warning = fault.Warning || !j.Check
		j.Reporter.Report(fault)
	}
	j.Reporter.Report(result)
	if !result.OK {
		return report.ErrReported
	}
	return nil
}
