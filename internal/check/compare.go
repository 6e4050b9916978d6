package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/cycle"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/toolset"
)

// Compared is how the provider differs from a git ref's.
type Compared struct {
	Ref         string             `json:"ref"`
	Differences schema.Differences `json:"differences"`
	Bump        schema.Bump        `json:"bump"`
	// Next is the version to release, if Ref is a version tag.
	Next string `json:"next,omitempty"`
	// Unreported names the kinds that the engine leaves out of a schema, and that were not compared.
	Unreported []string `json:"unreported"`
	// CutShort says that an error stopped the run before the behaviour was compared in full.
	CutShort bool `json:"cut_short,omitempty"`
}

func (Compared) Type() string { return "compared" }

func (c Compared) Lines() (lines []report.Line) {
	accepted, alike := 0, map[string]int{}
	for _, d := range c.Differences {
		if d.Name == "" && d.Change != "added" {
			alike[d.Change]++
		}
	}
	// A port makes the same change to most of its arguments.
	const mostAlike = 10
	for _, d := range c.Differences {
		switch {
		case d.Breaking:
			lines = append(lines, report.Bad.Linef("breaking    %s", d))
		case d.Accepted:
			accepted++
			lines = append(lines, report.Plain.Linef("  accepted    %s", d))
		case alike[d.Change] <= mostAlike:
			lines = append(lines, report.Plain.Linef("  compatible  %s", d))
		}
	}
	for _, change := range slices.Sorted(maps.Keys(alike)) {
		if n := alike[change]; n > mostAlike {
			lines = append(lines, report.Plain.Linef("  compatible  in %d places, which --json lists: %s", n, change))
		}
	}
	for _, kind := range c.Unreported {
		lines = append(lines, report.Dim.Linef("  this engine does not report %s, so they were not compared", kind))
	}
	breaking, tone := len(c.Differences.Breaking()), report.Good
	if c.CutShort {
		lines, tone = append(lines, report.Warn.Linef("the behaviour was not compared in full")), report.Warn
	}
	if breaking > 0 {
		tone = report.Bad
	}
	counts := fmt.Sprintf("%d breaking", breaking)
	if accepted > 0 {
		counts += fmt.Sprintf(", %d accepted", accepted)
	}
	const summary = "since %s: %s and %d compatible; that calls for %s"
	return append(lines, tone.Linef(summary, c.Ref, counts, len(c.Differences)-breaking-accepted, c.version()))
}

func (c Compared) version() string {
	if c.Next == "" {
		return fmt.Sprintf("a %s version", c.Bump)
	}
	return fmt.Sprintf("a %s version, %s", c.Bump, c.Next)
}

func (c Compared) finding() error {
	return c.Differences.Problems(c.Ref, report.Problem{
		What: "the schema has breaking changes since " + c.Ref,
		Fix:  "Undo them, and deprecate what should go; or release " + c.version() + ".",
	}).Join()
}

// add takes in differences that are findings of their own.
func (c *Compared) add(differences schema.Differences) {
	c.Differences = append(schema.Differences{}, slices.Concat(c.Differences, differences).Sorted()...)
	c.Bump, c.Next = c.Differences.Bump(c.Ref)
}

// earlier is the build that a run compares with, and how this one has been seen to behave otherwise.
type earlier struct {
	*schema.Past
	behaviour  schema.Differences
	isCompared bool
}

// checkAgainst reports the comparison last, as the version that it calls for rests on all that was seen.
func (r *run) checkAgainst(ctx context.Context, c *cycle.Cycle) error {
	tools := c.Tools()
	past, err := schema.AtRef(ctx, tools.Project, tools.Engine, r.Against, tools.Env, tools.Reporter)
	if err != nil {
		return err
	}
	defer past.Close()
	compared, err := compare(ctx, tools, past, r.Options)
	if err != nil {
		return err
	}
	inSchema, seen := compared.finding(), &earlier{Past: past}
	if !r.SchemaOnly {
		err = r.checkWorkspace(ctx, c, seen, "")
		compared.CutShort = !seen.isCompared
	}
	compared.add(seen.behaviour)
	if ctx.Err() == nil {
		tools.Reporter.Report(compared)
	}
	if seen.isCompared && len(r.Types) == 0 {
		compared.noteUnused(tools.Project.Settings.Check.Accept, tools.Reporter)
	}
	return errors.Join(inSchema, err)
}

// noteUnused tells of each name that accepts nothing, as it would hide the same change when that is not meant.
func (c Compared) noteUnused(accepted []string, r report.Reporter) {
	for _, name := range accepted {
		if !slices.ContainsFunc(c.Differences, func(d schema.Difference) bool { return d.Name == name }) {
			report.Notef(r, "check.accept has %s, and no difference since %s has that name", name, c.Ref)
		}
	}
}

// isSeparator splits the path of a difference into its kind, its type and its attributes.
func isSeparator(r rune) bool { return r == ' ' || r == '.' || r == ',' || r == ':' }

var reportsFunctionsFrom = map[engine.Kind]string{engine.Terraform: "1.8", engine.Tofu: "1.7"}

func compare(ctx context.Context, tools *toolset.Tools, past *schema.Past, opts Options) (Compared, error) {
	b, err := tools.Build(ctx)
	if err != nil {
		return Compared{}, err
	}
	now, err := tools.Schema(ctx, b)
	if err != nil {
		return Compared{}, err
	}
	differences, err := past.Compare(ctx, now, b.Path, tools.Env)
	if err != nil {
		return Compared{}, err
	}
	differences.Accept(tools.Project.Settings.Check.Accept)
	differences = slices.DeleteFunc(differences, func(d schema.Difference) bool {
		return !slices.ContainsFunc(strings.FieldsFunc(d.Path, isSeparator), opts.wants)
	})
	result := Compared{Ref: past.Ref, Unreported: []string{}}
	result.add(differences)
	e := tools.Engine
	if !e.AtLeast(reportsFunctionsFrom[e.Kind]) {
		result.Unreported = append(result.Unreported, "functions")
	}
	reportsIdentities := e.Kind == engine.Terraform && e.AtLeast("1.12")
	if !reportsIdentities && len(now.ResourceIdentitySchemas) == 0 {
		result.Unreported = append(result.Unreported, "resource identities")
	}
	return result, nil
}
