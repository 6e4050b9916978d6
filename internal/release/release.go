// Package release takes a tag to a signed release that is proven to install.
//
// Preflight reads a plan and checks it. The steps then build, sign and prove the files in a scratch folder,
// and only files that have passed go to dist/ and to GitHub.
package release

import (
	"cmp"
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// Options are the flags of tfdev release. Paths are absolute.
type Options struct {
	DryRun, Draft, Snapshot, BuildOnly, AllowBreaking bool
	Prebuilt, NotesFile                               string
	// NoDraft is --draft=false, which outranks goreleaser's file.
	NoDraft bool
	// AllowECC is for a provider that only OpenTofu's registry lists.
	AllowECC bool
}

// needsTag reports whether the run releases a tag, as against the working tree.
func (o Options) needsTag() bool { return !o.Snapshot }

// signs reports whether the run goes beyond the zips.
func (o Options) signs() bool { return !o.BuildOnly }

// readsGitHub reports whether the run is one that could be published.
func (o Options) readsGitHub() bool { return o.needsTag() && o.signs() }

// publishes reports whether the run writes to GitHub.
func (o Options) publishes() bool { return o.readsGitHub() && !o.DryRun }

// A job is what the user asked for. It never changes: what a step finds out, it returns.
type job struct {
	Options
	project  *project.Project
	reporter report.Reporter
}

// Run releases the project's provider.
func Run(ctx context.Context, p *project.Project, opts Options, r report.Reporter) (err error) {
	j := job{Options: opts, project: p, reporter: r}
	plan, err := j.preflight(ctx, takeSecrets(r))
	if err != nil {
		return err
	}
	scratch, err := private.NewScratch(p.Root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	b, err := j.newBuilder(plan, scratch.Dir)
	if err != nil {
		return err
	}

	if j.BuildOnly {
		err = b.buildAll(ctx)
	} else {
		err = j.buildAndProve(ctx, plan, b)
	}
	if err == nil && j.hasPulumi() {
		err = j.stagePulumi(ctx, plan, b)
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	files, err := j.fillDist(b.stage, plan.revision.Names)
	if err != nil {
		return err
	}
	result := j.unpublished(plan, files)
	result.PublishSDKs = j.sdkCommands(ctx, result.Version)
	if j.publishes() {
		result.State, result.URL, err = j.publish(ctx, plan, files)
		if err != nil {
			return err
		}
	}
	r.Report(result)
	return tellActions(result, plan.revision.tag)
}

// buildAndProve leaves the signed files in the builder's stage. The cheap steps come first.
func (j job) buildAndProve(ctx context.Context, p plan, b builder) error {
	e, err := engine.Find(ctx, j.project.Settings, "", j.reporter)
	if err != nil {
		return err
	}
	protocol, err := b.tryHere(ctx, e.Platform)
	if err != nil {
		return err
	}
	steps := []func() error{
		func() error { return checkManifest(j.project.Root, protocol) },
		func() error { return j.compare(ctx, p, e, b.binary(e.Platform)) },
		func() error { return b.buildAll(ctx) },
		func() error { return j.sumAndSign(p, b.stage, protocol) },
		func() error { return proof{builder: b, key: p.key, engine: e, protocol: protocol}.run(ctx) },
	}
	for _, step := range steps {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
