package scaffold

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/git"
)

// NewFrom plans a copy of any provider, renamed as opts say and without its
// history or state. The template is a folder or a URL that git can clone.
func NewFrom(ctx context.Context, template string, opts NewOptions) (*Plan, error) {
	opts, err := opts.complete()
	if err != nil {
		return nil, err
	}
	dir := template
	if isGitURL(template) {
		if dir, err = os.MkdirTemp("", "tfdev-template-"); err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		if _, err := git.Repo("").Run(ctx, "clone", "--quiet", "--depth=1", "--", template, dir); err != nil {
			return nil, cmp.Or(ctx.Err(), refuse("check the address and your access to it", "cannot clone the template: %v", err))
		}
	} else if !exists(template) {
		return nil, refuse("give a provider's folder, or a git URL such as https://HOST/OWNER/REPO", "the template %s does not exist", template)
	}
	p, err := readProvider(dir)
	if err != nil {
		return nil, err
	}
	p.dropIgnored(ctx)

	data := opts.data()
	r := newRenamer(p)
	r.newModule, r.address = data.Module, data.Address
	r.renameProvider(opts.Name, func(variable string) bool { return !strings.HasSuffix(variable, "_PROXY") })
	var leftovers *leftoverFinder
	if r.renamesProvider() {
		leftovers = r.providerLeftovers()
	}
	plan, err := r.plan(leftovers, true)
	if err != nil {
		return nil, err
	}
	plan.root = opts.Dir
	for i := range plan.changes {
		c := &plan.changes[i]
		c.from, c.before, c.mode = "", nil, c.mode|0o600 // The module cache, for one, is read-only.
	}
	if len(p.links) > 0 {
		plan.warn("Symbolic links were not copied: %s.", strings.Join(p.links, ", "))
	}
	if r.scopes["testenv"] == nil {
		content, err := render("templates/from/main.tf.tmpl", data)
		if err != nil {
			return nil, err
		}
		plan.create("testenv/main.tf", content)
	}
	return plan, plan.check()
}

var gitURL = regexp.MustCompile(`^([a-z][a-z0-9+]*://|[\w.-]+@[\w.-]+:)`)

// isGitURL includes the folder of a bare repository.
func isGitURL(template string) bool {
	return gitURL.MatchString(template) || exists(filepath.Join(template, "HEAD")) && exists(filepath.Join(template, "objects"))
}

// dropIgnored keeps builds and credentials out of the copy.
func (p *provider) dropIgnored(ctx context.Context) {
	// A template may be a folder in a repository, or in none. One that is itself ignored has no say.
	out, err := git.Repo(p.root).Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	ignored := slices.Sorted(strings.SplitSeq(out, "\x00"))
	tracked := err == nil && !slices.Contains(ignored, "go.mod")
	p.hasState = nil
	p.files = slices.DeleteFunc(p.files, func(f *file) bool {
		_, isIgnored := slices.BinarySearch(ignored, f.path)
		return isIgnored && tracked || !tracked && isSecret(f.path) || filepath.Base(f.path) == ".env" || f.raw == nil && strings.HasPrefix(f.path, repoPrefix)
	})
}
