package cmd

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/scaffold"
)

func dryRunFlag(command *cobra.Command, dryRun *bool) {
	command.Flags().BoolVar(dryRun, "dry-run", false, "show the diff, and write nothing")
}

// A planMaker works out a change to the source of the provider in root.
type planMaker func(root string) (*scaffold.Plan, error)

// edit plans a change, applies it unless result is a dry run's, and reports result with the rest filled in.
func (a *app) edit(root string, result edited, makePlan planMaker) error {
	if !result.DryRun {
		if err := a.makeWhole(root); err != nil {
			return err
		}
	}
	plan, err := makePlan(root)
	if err != nil {
		return err
	}
	return a.carryOut(root, result, plan)
}

// A sourcePlan is a change to a provider's source that is worked out, and not yet written.
type sourcePlan interface {
	Paths() []string
	Diff() string
	Apply() error
	Warnings() []string
	Doubts() []scaffold.Doubt
}

// carryOut is the second half of edit.
func (a *app) carryOut(root string, result edited, plan sourcePlan) error {
	if result.DryRun {
		result.Diff = plan.Diff()
	} else if err := plan.Apply(); err != nil {
		return err
	}
	result.Dir, result.Files, result.verbose = root, plan.Paths(), a.verbose
	a.ui.Report(result)
	a.remarks(root, plan)
	return nil
}

// projectToEdit first makes the module here whole, since half of a rename may not load as a project.
func (a *app) projectToEdit(dryRun bool) (*project.Project, error) {
	root := a.dir
	for !edit.Exists(filepath.Join(root, "go.mod")) && filepath.Dir(root) != root {
		root = filepath.Dir(root)
	}
	if !dryRun {
		if err := a.makeWhole(root); err != nil {
			return nil, err
		}
	}
	return a.project()
}

// makeWhole undoes or finishes an edit in root that a kill cut short.
func (a *app) makeWhole(root string) error {
	outcome, err := scaffold.Recover(root)
	if outcome != "" {
		a.ui.Report(&report.Problem{Warning: true, What: outcome})
	}
	return err
}

// remarks reports what a plan has to say beyond its files.
func (a *app) remarks(root string, plan sourcePlan) {
	doubts := unsure{verbose: a.verbose}
	for _, doubt := range plan.Doubts() {
		file := filepath.Join(root, doubt.Path)
		if rel, err := filepath.Rel(a.dir, file); err == nil && !a.json {
			file = rel
		}
		doubts.Places = append(doubts.Places, report.Place{File: file, Line: doubt.Line, Source: doubt.Text})
	}
	if len(doubts.Places) > 0 {
		a.ui.Report(doubts)
	}
	for _, warning := range plan.Warnings() {
		a.ui.Report(&report.Problem{Warning: true, What: warning})
	}
}

// edited reports the files that a command wrote, or their diff.
type edited struct {
	What    string   `json:"what"`
	Dir     string   `json:"dir"`
	Files   []string `json:"files"`
	DryRun  bool     `json:"dry_run"`
	Diff    string   `json:"diff,omitempty"`
	verbose bool
}

func (edited) Type() string { return "edited" }

func (e edited) Lines() (lines []report.Line) {
	if len(e.Files) == 0 {
		return []report.Line{report.Good.Linef("%s: every file is up to date", e.What)}
	}
	count := report.Count(len(e.Files), "file")
	if e.DryRun {
		for line := range strings.Lines(e.Diff) {
			lines = append(lines, report.Plain.Linef("%s", strings.TrimRight(line, "\r\n")))
		}
		return append(lines, report.Dim.Linef("%s: would write %s; nothing was written", e.What, count))
	}
	for _, file := range e.Files {
		lines = append(lines, report.Dim.Linef("  %s", file))
	}
	return append(shortened(lines, e.verbose), report.Good.Linef("%s: wrote %s", e.What, count))
}

// unsure reports a plan's doubts.
type unsure struct {
	Places  []report.Place `json:"places"`
	verbose bool
}

func (unsure) Type() string { return "unsure" }

func (u unsure) Lines() (lines []report.Line) {
	for _, place := range u.Places {
		lines = append(lines, report.Plain.Linef("  %s:%d: %s", place.File, max(1, place.Line), place.Source))
	}
	count := report.Count(len(u.Places), "place")
	heading := report.Warn.Linef("left as it was, since it may mean something else: %s", count)
	return append([]report.Line{heading}, shortened(lines, u.verbose)...)
}

// maxListed is how many files or places a list shows without --verbose.
const maxListed = 30

func shortened(lines []report.Line, verbose bool) []report.Line {
	if verbose || len(lines) <= maxListed {
		return lines
	}
	return append(lines[:maxListed], report.Dim.Linef("  and %d more; --verbose lists them", len(lines)-maxListed))
}
