package schema

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A Past is the provider as it was at a git ref. Close it to remove its files.
type Past struct {
	Ref    string
	Build  build.Build
	Schema *Schema
	dir    string
}

// Close removes the build.
func (p *Past) Close() error { return os.RemoveAll(p.dir) }

// Shallow says that a clone may lack a tag.
func Shallow(what string) *report.Problem {
	return &report.Problem{
		What: "this is a shallow clone, which may lack " + what,
		Fix:  "In Actions, give actions/checkout `fetch-depth: 0`. Elsewhere: git fetch --unshallow --tags",
	}
}

// AtRef builds the provider at a ref, in a copy outside the working tree, and loads its schema.
// env must be the one that the other schema is loaded in, as SDKv2's depends on it. flags are for go build;
// those of the present build let the two share go's cache.
func AtRef(ctx context.Context, p *project.Project, e *engine.Engine, ref string, env project.Env, r report.Reporter, flags ...string) (_ *Past, err error) {
	repo := git.Repo(p.Root)
	commit, err := repo.Commit(ctx, ref)
	if err != nil && repo.Shallow(ctx) {
		return nil, Shallow(ref)
	} else if err != nil {
		return nil, &report.Problem{What: fmt.Sprintf("git knows no commit %q in %s", ref, p.Root), Fix: "Give a tag, a branch or a commit of the provider's repository; `git fetch --tags` may bring it."}
	}
	defer report.Busy(r, "building %s at %s", p.Name, ref)()
	past := &Past{Ref: ref}
	if past.dir, err = os.MkdirTemp("", "tfdev-ref-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(past.unbuilt(err), past.Close())
		}
	}()
	tree := filepath.Join(past.dir, "tree")
	top, root, err := repo.Export(ctx, commit, tree)
	if err != nil {
		return nil, err
	}
	target := build.For(p, e.Platform)
	if target.Source, err = p.SourceIn(root); err != nil {
		return nil, err
	}
	if err := anchorReplacements(target.Root, p.Root, top); err != nil {
		return nil, err
	}
	past.Build.Path = filepath.Join(past.dir, "bin", e.Platform.Exe(plugin.Prefix+p.Name))
	if err := target.Compile(ctx, r, past.Build.Path, append(flags, "-buildvcs=false", "-ldflags=-s -w "+target.Ldflags)...); err != nil {
		return nil, err
	}
	if past.Build.ID, err = plugin.ID(past.Build.Path); err != nil {
		return nil, err
	}
	past.Schema, err = Load(ctx, e, p.Name, past.Build.Path, env, r)
	return past, err
}

// unbuilt keeps the copy's paths, which are about to go, from looking like faults in the working tree.
func (p *Past) unbuilt(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	first := report.ProblemsOf(err)[0]
	if rel, err := filepath.Rel(filepath.Join(p.dir, "tree"), first.File); err == nil && first.File != "" {
		first.File = rel
	}
	return &report.Problem{What: "the provider at " + p.Ref + " does not build or load", Detail: first.Error() + "\n" + first.Detail, Fix: "Compare with a ref that builds with this Go."}
}

// anchorReplacements points the copy's replace lines that lead out of the repository back at the real folders.
func anchorReplacements(copied, original, top string) error {
	path := filepath.Join(copied, "go.mod")
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	mod, err := modfile.Parse(path, data, nil)
	if err != nil {
		return err
	}
	for _, replace := range mod.Replace {
		real := project.Abs(original, replace.New.Path)
		if rel, _ := filepath.Rel(top, real); replace.New.Version == "" && !filepath.IsLocal(rel) {
			if err := mod.AddReplace(replace.Old.Path, replace.Old.Version, real, ""); err != nil {
				return err
			}
		}
	}
	return os.WriteFile(path, modfile.Format(mod.Syntax), 0o600)
}
