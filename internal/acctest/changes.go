package acctest

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/reach"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

// changes are what the code was at some earlier moment, and what else has changed since.
type changes struct {
	// since names that moment, for a person.
	since   string
	earlier *code
	// others are the paths that are not the author's Go.
	others []string
}

// changesSince returns those of the working tree since it parted from a git ref.
func (j Job) changesSince(ctx context.Context, ref string, now *code) (changes, error) {
	repo := git.Repo(j.Project.Root)
	commit, err := schema.Resolve(ctx, repo, ref)
	if err != nil {
		return changes{}, err
	}
	base := repo.Fork(ctx, commit)
	paths, err := repo.Changed(ctx, base)
	if err != nil {
		return changes{}, &report.Problem{What: "git cannot list the changes since " + ref, Detail: err.Error()}
	}
	found, texts := changes{since: ref}, map[string][]byte{}
	for _, path := range paths {
		if now.isOwnGo(path) {
			texts[path] = repo.Text(ctx, base, path)
		} else {
			found.others = append(found.others, path)
		}
	}
	found.earlier = now.with(texts)
	return found, ctx.Err()
}

// sharedFiles lists those that every test may depend on. Some need not exist.
func (j Job) sharedFiles(c *code) []string {
	paths := slices.Concat(j.Project.SettingsFiles, j.Project.Settings.EnvFile, c.vendored)
	for _, p := range c.own {
		paths = append(paths, filepath.Join(p.module, "go.mod"), filepath.Join(p.module, "go.sum"))
	}
	for dir := j.Project.Root; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		paths = append(paths, filepath.Join(dir, "go.work"))
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// place gives changed files to their packages. It returns a reason instead, if one of them may reach any test.
func (c *code) place(paths, shared []string) (placed []reach.OtherFile, whyAll string) {
	dirs := slices.Sorted(maps.Keys(c.own))
	for _, path := range paths {
		// git names a submodule, and not the files in it.
		isSubmodule := slices.ContainsFunc(dirs, func(dir string) bool { return isWithin(dir, path) })
		if isSubmodule || slices.Contains(shared, path) {
			return nil, fmt.Sprint("may depend on ", filepath.Base(path))
		}
		nearest := reach.OtherFile{Path: path}
		for _, dir := range dirs {
			importPath, below := c.own[dir].importPath, strings.TrimPrefix(path, dir)
			switch {
			case slices.Contains(c.own[dir].embedded, path):
				placed = append(placed, reach.OtherFile{Path: path, Package: importPath})
			case !isWithin(path, dir):
			case strings.Contains(filepath.ToSlash(below), "/testdata/"):
				nearest.Package = importPath + "_test"
			case filepath.Ext(path) != ".md":
				nearest.Package = importPath
			}
		}
		placed = append(placed, nearest)
	}
	return placed, ""
}

func isWithin(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, dir+string(filepath.Separator))
}
