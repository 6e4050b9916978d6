package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/toolset"
)

// Compared is how the schema differs from a git ref's.
type Compared struct {
	Ref         string             `json:"ref"`
	Differences schema.Differences `json:"differences"`
	Bump        schema.Bump        `json:"bump"`
	// Next is the version to release, if Ref is a version tag.
	Next string `json:"next,omitempty"`
	// Unreported names the kinds that the engine leaves out of a schema, and that were not compared.
	Unreported []string `json:"unreported"`
}

func (Compared) Type() string { return "compared" }

func (c Compared) Lines() (lines []report.Line) {
	for _, d := range c.Differences {
		if d.Breaking {
			lines = append(lines, report.Bad.Linef("breaking    %s", d))
		} else {
			lines = append(lines, report.Plain.Linef("  compatible  %s", d))
		}
	}
	for _, kind := range c.Unreported {
		lines = append(lines, report.Dim.Linef("  this engine does not report %s, so they were not compared", kind))
	}
	breaking, tone := len(c.Differences.Breaking()), report.Good
	if breaking > 0 {
		tone = report.Bad
	}
	compatible := len(c.Differences) - breaking
	const summary = "since %s: %d breaking and %d compatible; that calls for %s"
	return append(lines, tone.Linef(summary, c.Ref, breaking, compatible, c.version()))
}

func (c Compared) version() string {
	if c.Next == "" {
		return fmt.Sprintf("a %s version", c.Bump)
	}
	return fmt.Sprintf("a %s version, %s", c.Bump, c.Next)
}

func (c Compared) finding() error {
	problem := &report.Problem{
		What: "the schema has breaking changes since " + c.Ref,
		Fix:  "Undo them, and deprecate what should go; or release " + c.version() + ".",
	}
	for _, d := range c.Differences.Breaking() {
		problem.Objects = append(problem.Objects, d.String())
	}
	if len(problem.Objects) == 0 {
		return nil
	}
	return problem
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
	differences := slices.DeleteFunc(schema.Compare(past.Schema, now), func(d schema.Difference) bool {
		return !slices.ContainsFunc(strings.FieldsFunc(d.Path, isSeparator), opts.wants)
	})
	result := Compared{
		Ref:         past.Ref,
		Differences: append(schema.Differences{}, differences...),
		Unreported:  []string{},
	}
	result.Bump, result.Next = result.Differences.Bump(past.Ref)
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
