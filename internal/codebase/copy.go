package codebase

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/report"
)

// Copy reads the provider in template, which is a folder or a URL that git can clone. The plan creates its files in
// dir, less its history, state, builds and credentials.
func Copy(ctx context.Context, template, dir string) (*Codebase, error) {
	if !isGitURL(template) {
		return copyFolder(ctx, template, dir)
	}
	temp, err := private.NewTemp()
	if err != nil {
		return nil, err
	}
	defer temp.Close()
	clone := temp.Dir
	if _, err := git.Repo("").Run(ctx, "clone", "--quiet", "--depth=1", "--", template, clone); err != nil {
		return nil, cmp.Or[error](ctx.Err(), &report.Problem{
			What: "cannot clone the template: " + err.Error(),
			Fix:  "check the address and your access to it",
		})
	}
	return copyFolder(ctx, clone, dir)
}

var gitURLPattern = regexp.MustCompile(`^([a-z][a-z0-9+]*://|[\w.-]+@[\w.-]+:)`)

func isGitURL(template string) bool {
	isBareRepository := edit.Exists(filepath.Join(template, "HEAD")) && edit.Exists(filepath.Join(template, "objects"))
	return isBareRepository || gitURLPattern.MatchString(template)
}

func copyFolder(ctx context.Context, template, dir string) (*Codebase, error) {
	if !edit.Exists(template) {
		return nil, &report.Problem{
			What: "the template " + template + " does not exist",
			Fix:  "give a provider's folder, or a git URL such as https://HOST/OWNER/REPO",
		}
	}
	c, err := Open(template)
	if err != nil {
		return nil, err
	}
	isPrivate := privateFiles(ctx, template)
	c.Plan, err = c.Plan.CopyTo(dir, func(f *edit.File) bool {
		isBuild := f.Binary && strings.HasPrefix(f.Path, naming.RepositoryPrefix)
		return !isBuild && !isPrivate(f.Path) && path.Base(f.Path) != ".env"
	})
	if err != nil {
		return nil, err
	}
	if links := c.Plan.Links(); len(links) > 0 {
		c.Plan.Warn("Symbolic links were not copied: %s.", strings.Join(links, ", "))
	}
	return c, nil
}

// privateFiles goes by what git ignores. It goes by the files' names where git has no say: outside a repository, and
// in a folder that is itself ignored.
func privateFiles(ctx context.Context, root string) (isPrivate func(path string) bool) {
	out, err := git.Repo(root).Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(out, "\x00") {
		ignored[path] = true
	}
	if err != nil || ignored["go.mod"] {
		return HoldsSecrets
	}
	return func(path string) bool { return ignored[path] }
}

// HoldsSecrets reports whether a file is one of variables, which is where credentials are kept.
func HoldsSecrets(name string) bool {
	base := path.Base(name)
	isEnvFile := path.Ext(base) == ".env" || strings.HasPrefix(base, ".env") && !strings.HasSuffix(base, ".example")
	return isEnvFile || strings.Contains(base, ".tfvars")
}
