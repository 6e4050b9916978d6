// Package importer writes a workspace for objects that already exist.
//
// A Job finds the objects (discover.go), reads their values (read.go) and names them (names.go). It then renders
// their blocks (render.go) and plans them, over and over, until the plan changes nothing (converge.go).
package importer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/proc"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

// Options are the arguments of tfdev import. Paths are absolute.
type Options struct {
	Args       []string
	From, Out  string
	All, Apply bool
}

// A Job is one import.
type Job struct {
	Options
	requests []request
	// listed are the types whose objects are to be found.
	listed []string

	tools   *toolset.Tools
	session *workspace.Session
	// values are those of the variables that must be in no file, as TF_VAR_ entries.
	values   project.Env
	build    build.Build
	schema   *schema.Schema
	provider providerConfig
	objects  []*object
	// last is the latest rendering of the objects.
	last *rendering
	// failures and failed tell of what was left out: as problems, and for the result.
	failures report.Problems
	failed   []Failed
}

// New reads the arguments and the list, and refuses a folder that is in use.
func New(opts Options) (j *Job, err error) {
	j = &Job{Options: opts}
	if opts.From != "" {
		j.requests, err = readList(opts.From)
		if err != nil {
			return nil, err
		}
	}
	for _, arg := range opts.Args {
		resourceType, id, given := strings.Cut(arg, "=")
		switch {
		case !typeName.MatchString(resourceType) || given && id == "":
			return nil, &report.Problem{
				What:  fmt.Sprintf("%q is neither TYPE=ID nor a TYPE", arg),
				Fix:   "Write it as in blog_post=42.",
				Usage: true,
			}
		case given:
			j.requests = append(j.requests, request{Type: resourceType, ID: id})
		default:
			j.listed = append(j.listed, resourceType)
		}
	}
	if len(j.requests)+len(j.listed) == 0 && !opts.All {
		return nil, &report.Problem{
			What:  "there is nothing to import",
			Fix:   "Give TYPE=ID, --from FILE, a TYPE or --all.",
			Usage: true,
		}
	}
	if err := checkOut(opts.Out); err != nil {
		return nil, err
	}
	return j, nil
}

// Run writes the workspace. An object that cannot be imported is named in the error, and does not lose the rest.
func (j *Job) Run(ctx context.Context, tools *toolset.Tools) (err error) {
	j.build, err = tools.Build(ctx)
	if err != nil {
		return err
	}
	j.schema, err = tools.Schema(ctx, j.build)
	if err != nil {
		return err
	}
	if _, err := tools.Install(j.build); err != nil {
		return err
	}
	j.provider, err = copyProviderConfig(tools, j.schema, j.Out)
	if err != nil {
		return err
	}
	if err := j.resolveTypes(tools.Project.Name, tools.Engine); err != nil {
		return err
	}
	undo, err := j.open(ctx, tools)
	if err != nil {
		return err
	}
	// These plans change nothing and may take long, so the first interrupt stops them.
	files, err := j.compose(proc.WithAbort(ctx, ctx))
	if ctx.Err() != nil {
		return errors.Join(ctx.Err(), j.session.Close(), undo())
	}
	if err == nil && len(j.objects) > 0 {
		err = j.write(files)
	}
	if err != nil || len(j.objects) == 0 {
		if err == nil && len(j.failures) == 0 {
			err = &report.Problem{
				What: "no object was found, so nothing was written",
				Fix:  "Check that the workspace's provider block points at the right account.",
			}
		}
		return errors.Join(j.failures.Err(), err, j.session.Close(), undo())
	}
	// Beside an error, the warnings come as part of it.
	if j.failures.Err() == nil {
		for _, warning := range j.failures {
			tools.Reporter.Report(warning)
		}
	}
	result := j.result(slices.Sorted(maps.Keys(files)))
	if j.Apply {
		err = j.apply(ctx)
		result.Applied = err == nil
	}
	result.OK = result.OK && err == nil
	tools.Reporter.Report(result)
	return errors.Join(j.failures.Err(), err, j.session.Close())
}

// compose finds and reads the objects, and returns the files that import them with no change.
func (j *Job) compose(ctx context.Context) (map[string][]byte, error) {
	for _, step := range []func(context.Context) error{j.discover, j.read} {
		if err := errors.Join(step(ctx), ctx.Err()); err != nil {
			return nil, err
		}
	}
	j.nameObjects()
	return j.converge(ctx)
}

// inSandbox runs the engine on these files in a sandbox, so that nothing is written in the folder until all is well.
func (j *Job) inSandbox(ctx context.Context, files map[string][]byte, run func(*engine.Runner) error) error {
	variation := workspace.Variation{Files: map[string][]byte{}, Env: j.values}
	for name, content := range files {
		variation.Files[filepath.Join(j.session.Dir(), name)] = content
	}
	site, err := j.session.Site(ctx, j.build, variation)
	if err != nil {
		return err
	}
	defer site.Close()
	return run(site.Runner)
}

// explain words an outcome with no places, as its files are about to go.
func (j *Job) explain(o *engine.Outcome) report.Problems {
	problems := diagnose.Explainer{Project: j.tools.Project}.Explain(o)
	return slices.DeleteFunc(problems, func(p *report.Problem) bool { return p.Warning })
}

// drop gives up on some objects.
func (j *Job) drop(why *report.Problem, objects ...*object) {
	dropped := map[*object]bool{}
	for _, o := range objects {
		dropped[o] = true
		j.fail(o, why)
	}
	j.objects = slices.DeleteFunc(j.objects, func(o *object) bool { return dropped[o] })
}

// fail notes why the workspace lacks an object.
func (j *Job) fail(o *object, why *report.Problem) {
	j.failed = append(j.failed, Failed{o.Type, o.label(), why.What})
	j.failures = append(j.failures, &report.Problem{
		What:   fmt.Sprintf("cannot import %s=%s: %s", o.Type, o.label(), why.What),
		Detail: why.Detail,
		Fix:    why.Fix,
		Place:  o.place,
	})
}

func (j *Job) apply(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// The very plan that held only imports, so nothing that has changed since can be written over.
	opts := workspace.ApplyOptions{Variation: workspace.Variation{Env: j.values}, Plan: j.session.Scratch(finalPlan)}
	_, err := j.session.Apply(ctx, j.build, opts)
	return err
}
