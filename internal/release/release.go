// Package release takes a tag to a signed release that is proven to install.
package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/natefinch/atomic"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// Options are the flags of tfdev release. Paths are absolute.
type Options struct {
	DryRun, Draft, Snapshot, BuildOnly, AllowBreaking bool
	Prebuilt, NotesFile                               string
}

// publishes reports whether the run writes to GitHub.
func (o Options) publishes() bool { return !o.DryRun && !o.Snapshot && !o.BuildOnly }

// A job is one release. Preflight fills in all but the files.
type job struct {
	Options
	project *project.Project
	r       report.Reporter
	secrets secrets

	names
	tag, commit string
	// previous is the tag of the release before this one, if there is one.
	previous   string
	date       time.Time
	repository string
	notes      string
	key        *signer
	recipe     recipe
	prebuilt   map[plugin.Platform]string
	hub        *hub
	first      bool

	engine *engine.Engine
	// work holds the binaries; stage holds the release's files until they are proven.
	work, stage string
	protocol    int
	result      Released
}

// Run releases the project's provider.
func Run(ctx context.Context, p *project.Project, opts Options, r report.Reporter) (err error) {
	j := &job{Options: opts, project: p, r: r, secrets: takeSecrets(r), names: names{Name: p.Name}}
	if err := j.preflight(ctx); err != nil {
		return err
	}
	scratch, err := private.NewScratch(p.Root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	j.work, j.stage = scratch.Dir, filepath.Join(scratch.Dir, "stage")
	if err := os.Mkdir(j.stage, 0o700); err != nil {
		return err
	}
	steps := []func(context.Context) error{j.findEngine, j.tryHere, j.compare, j.buildAll, j.sumAndSign, j.verifyAndProve, j.fillDist, j.publish}
	if j.BuildOnly {
		steps = []func(context.Context) error{j.buildAll, j.fillDist}
	}
	for _, step := range steps {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := step(ctx); err != nil {
			return err
		}
	}
	return j.announce()
}

func (j *job) findEngine(ctx context.Context) (err error) {
	j.engine, err = engine.Find(ctx, j.project.Settings, "", j.r)
	return err
}

// verifyAndProve does both at once. A broken rule says more than the install that fails because of it.
func (j *job) verifyAndProve(ctx context.Context) error {
	verified := make(chan error, 1)
	go func() { verified <- j.verify(ctx) }()
	err := j.prove(ctx)
	return cmp.Or(<-verified, err)
}

func (j *job) done(step Step, format string, args ...any) {
	j.r.Report(stepDone{step, fmt.Sprintf(format, args...)})
}

func (j *job) dist() string { return filepath.Join(j.project.Root, "dist") }

// fillDist replaces the release files in dist/, and leaves whatever else is there.
func (j *job) fillDist(context.Context) error {
	if err := os.MkdirAll(j.dist(), 0o755); err != nil {
		return err
	}
	staged, err := os.ReadDir(j.stage)
	for _, entry := range staged {
		j.result.Files = append(j.result.Files, filepath.Join(j.dist(), entry.Name()))
		err = errors.Join(err, copyFile(filepath.Join(j.stage, entry.Name()), filepath.Join(j.dist(), entry.Name())))
	}
	old, readErr := os.ReadDir(j.dist())
	if err = errors.Join(err, readErr); err != nil {
		return err
	}
	for _, entry := range old {
		path := filepath.Join(j.dist(), entry.Name())
		// Runs of --build-only for one version add up.
		if _, ours := j.platformOf(entry.Name()); isReleaseFile(entry.Name()) && entry.Type().IsRegular() && !slices.Contains(j.result.Files, path) && (!j.BuildOnly || !ours) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// copyFile replaces a file in one step. A rename would not do, as dist/ may be a volume of its own.
func copyFile(from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return errors.Join(atomic.WriteFile(to, file), os.Chmod(to, 0o644))
}
