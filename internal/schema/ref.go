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
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

// A Past is the provider as it was at a git ref, or as it is in another folder. Close it to remove its files.
type Past struct {
	Ref string
	// Root has its go.mod. top holds that, and all else that belongs to it.
	Root, top string

	Build  build.Build
	Schema *Schema
	temp   *private.Scratch
}

// Close removes the build.
func (p *Past) Close() error { return p.temp.Close() }

// Shallow says that a clone may lack a tag.
func Shallow(what string) *report.Problem {
	return &report.Problem{
		What: "this is a shallow clone, which may lack " + what,
		Fix:  "In Actions, give actions/checkout `fetch-depth: 0`. Elsewhere: git fetch --unshallow --tags",
	}
}

// Counterpart returns where a path of today's provider would be in the past one, or nothing if it lies outside.
func (p *Past) Counterpart(todaysRoot, path string) string {
	fromRoot, err := filepath.Rel(todaysRoot, path)
	counterpart := filepath.Join(p.Root, fromRoot)
	if fromTop, _ := filepath.Rel(p.top, counterpart); err != nil || !filepath.IsLocal(fromTop) {
		return ""
	}
	return counterpart
}

// RefIn returns a ref as it was typed in dir, for AtRef: a folder becomes absolute, unless git knows the name too.
func RefIn(ctx context.Context, p *project.Project, dir, ref string) string {
	folder := project.Abs(dir, ref)
	if info, err := os.Stat(folder); ref == "" || err != nil || !info.IsDir() {
		return ref
	}
	if _, err := git.Repo(p.Root).Commit(ctx, ref); err == nil {
		return ref
	}
	return folder
}

// AtRef builds the provider at a ref, in a copy outside the working tree, and loads its schema.
// A ref that is an absolute path is a folder, which is built where it is.
// env must be the one that the other schema is loaded in, as SDKv2's depends on it. flags are for go build;
// those of the present build let the two share go's cache.
func AtRef(
	ctx context.Context, p *project.Project, e *engine.Engine, ref string,
	env project.Env, r report.Reporter, flags ...string,
) (_ *Past, err error) {
	var commit string
	target := build.For(p, e.Platform)
	if filepath.IsAbs(ref) {
		target.Source, err = sourceInFolder(p, ref)
	} else {
		commit, err = Resolve(ctx, git.Repo(p.Root), ref)
	}
	if err != nil {
		return nil, err
	}
	defer report.Building(r, "%s at %s", p.Name, ref)()
	temp, err := private.NewTemp()
	if err != nil {
		return nil, err
	}
	past := &Past{Ref: ref, top: ref, temp: temp}
	defer func() {
		if err != nil {
			err = errors.Join(past.explain(err), past.Close())
		}
	}()
	if commit != "" {
		past.top = past.tree()
		if target.Source, err = export(ctx, p, commit, past.top); err != nil {
			return nil, err
		}
	}
	past.Root = target.Root
	binary := filepath.Join(temp.Dir, "bin", e.Platform.Exe(plugin.Prefix+p.Name))
	flags = append(flags, "-buildvcs=false", "-ldflags=-s -w "+target.Ldflags)
	if err := target.Compile(ctx, r, binary, flags...); err != nil {
		return nil, err
	}
	id, err := plugin.ID(binary)
	if err != nil {
		return nil, err
	}
	past.Build = build.Build{Path: binary, ID: id}
	past.Schema, err = Load(ctx, e, p.Name, binary, env, r)
	return past, err
}

// tree is where the commit's files are copied.
func (p *Past) tree() string { return filepath.Join(p.temp.Dir, "tree") }

// sourceInFolder looks no higher than the folder, as today's provider may lie above it.
func sourceInFolder(p *project.Project, folder string) (project.Source, error) {
	source, err := p.SourceIn(folder)
	if inside, _ := filepath.Rel(folder, source.Root); err != nil || !filepath.IsLocal(inside) {
		return source, &report.Problem{
			What: folder + " is not the folder of a provider",
			Fix:  "Give the folder that has the earlier version's go.mod, or a git ref.",
		}
	}
	return source, nil
}

// Resolve returns the commit that a ref names, or says why git has none.
func Resolve(ctx context.Context, repo git.Repo, ref string) (commit string, err error) {
	commit, err = repo.Commit(ctx, ref)
	if err == nil {
		return commit, nil
	}
	if repo.Shallow(ctx) {
		return "", Shallow(ref)
	}
	return "", &report.Problem{
		What: fmt.Sprintf("git knows no commit %q in %s", ref, repo),
		Fix:  "Give a tag, a branch or a commit of the provider's repository; `git fetch --tags` may bring it.",
	}
}

// export copies a commit's files to dir, and returns the provider's source there, ready to build.
func export(ctx context.Context, p *project.Project, commit, dir string) (project.Source, error) {
	top, root, err := git.Repo(p.Root).Export(ctx, commit, dir)
	if err != nil {
		return project.Source{}, err
	}
	source, err := p.SourceIn(root)
	if err != nil {
		return project.Source{}, err
	}
	return source, anchorReplacements(source.Root, p.Root, top)
}

// explain keeps the copy's paths, which are about to go, from looking like faults in the working tree.
func (p *Past) explain(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	first := report.ProblemsOf(err)[0]
	if rel, err := filepath.Rel(p.tree(), first.File); err == nil && first.File != "" {
		first.File = rel
	}
	return &report.Problem{
		What:   "the provider at " + p.Ref + " does not build or load",
		Detail: first.Error() + "\n" + first.Detail,
		Fix:    "Compare with a ref that builds with this Go.",
	}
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
		folder := project.Abs(original, replace.New.Path)
		rel, _ := filepath.Rel(top, folder)
		isFolderOutside := replace.New.Version == "" && !filepath.IsLocal(rel)
		if !isFolderOutside {
			continue
		}
		if err := mod.AddReplace(replace.Old.Path, replace.Old.Version, folder, ""); err != nil {
			return err
		}
	}
	return os.WriteFile(path, modfile.Format(mod.Syntax), 0o600)
}
