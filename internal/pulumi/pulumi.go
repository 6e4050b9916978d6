// Package pulumi runs the current build in Pulumi, through Pulumi's dynamic bridge.
package pulumi

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
)

// Options are the flags of tfdev pulumi.
type Options struct {
	// Language is empty for that of an existing project, else YAML.
	Language    Language
	Up, Destroy bool
}

// Packaged says that the project has the current build.
type Packaged struct {
	Dir      string   `json:"dir"`
	Package  string   `json:"package"`
	Language Language `json:"language"`
	// Created says that this run wrote the program, with these of the workspace's resources and without those.
	Created   bool          `json:"created"`
	Resources []string      `json:"resources,omitempty"`
	LeftOut   []report.Kept `json:"left_out,omitempty"`
	// Unset are the provider block's arguments that the project lacks.
	Unset []string `json:"unset,omitempty"`
}

func (Packaged) Type() string { return "pulumi" }

func (p Packaged) Lines() []report.Line {
	if !p.Created {
		const refreshed = "refreshed the package %s in %s; the program is as you left it"
		return []report.Line{report.Good.Linef(refreshed, p.Package, p.Dir)}
	}
	const wrote = "wrote a %s project with the package %s and %s in %s"
	resources := report.Count(len(p.Resources), "resource")
	lines := []report.Line{report.Good.Linef(wrote, p.Language, p.Package, resources, p.Dir)}
	for _, left := range p.LeftOut {
		lines = append(lines, report.Dim.Linef("  left out %s", left))
	}
	return lines
}

// Run makes or refreshes the project, and then runs it if asked.
func Run(ctx context.Context, tools *toolset.Tools, opts Options) error {
	p := tools.Project
	result := Packaged{Dir: filepath.Join(p.Root, "pulumi"), Package: p.Name}
	existing, err := readProject(result.Dir)
	if err != nil {
		return err
	}
	result.Language, err = opts.language(existing, result.Dir)
	if err != nil {
		return err
	}
	cli, err := newCLI(tools, result.Dir, existing)
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(cli.private, "lock"))
	locked, err := lock.TryLock()
	if !locked {
		return errors.Join(&report.Problem{
			What: "another tfdev pulumi is running for this provider",
			Fix:  "Let it finish.",
		}, err)
	}
	defer lock.Close()
	// A destroy keeps the build that made the objects, which knows their types.
	_, err = os.Stat(cli.binary)
	keepBuild := opts.Destroy && err == nil
	if !keepBuild {
		if err := refresh(ctx, tools, cli, &result, existing == nil); err != nil {
			return err
		}
		tools.Reporter.Report(result)
	}
	if len(result.Unset) > 0 {
		problem := &report.Problem{
			Warning: !opts.Up,
			What: "the project lacks these arguments of the provider block, " +
				"so it may reach another account than the workspace does",
			Objects: result.Unset,
			Fix: "Add each under config in Pulumi.yaml, as " + p.Name + ":NAME, " +
				"or give it through the provider's environment variables. Then run `tfdev pulumi --up`.",
		}
		if opts.Up {
			return problem
		}
		tools.Reporter.Report(problem)
	}
	if !opts.Up && !opts.Destroy {
		report.Notef(tools.Reporter, "Next: tfdev pulumi --up")
		return nil
	}
	return operate(ctx, tools, cli, result.Language, opts.Up)
}
