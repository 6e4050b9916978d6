// Package git reads a provider's repository through the git program. It changes nothing there.
package git

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// A Repo is a folder in a repository.
type Repo string

// Run runs git in the folder, and never asks for a password. The output has no final line break.
func (r Repo) Run(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, nil, args...)
}

func (r Repo) run(ctx context.Context, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = string(r)
	cmd.Env = slices.Concat(os.Environ(), []string{"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0"}, env)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		err = fmt.Errorf("%s (%w)", strings.TrimSpace(stderr.String()), err)
	}
	return strings.TrimRight(string(out), "\r\n"), err
}

// Remote returns the URL of the repository's remote, or nothing.
func (r Repo) Remote(ctx context.Context) string {
	url, _ := r.Run(ctx, "ls-remote", "--get-url") // This form reads only the configuration.
	return url
}

// Top returns the repository's top folder. Outside a repository, that is this folder.
func (r Repo) Top(ctx context.Context) string {
	up, _ := r.Run(ctx, "rev-parse", "--show-cdup")
	return filepath.Join(string(r), up)
}

// Commit returns the hash of the commit that ref names.
func (r Repo) Commit(ctx context.Context, ref string) (string, error) {
	return r.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

// Short abbreviates a commit's hash.
func Short(commit string) string { return commit[:min(7, len(commit))] }

// Shallow reports whether the clone lacks some of the history, and so perhaps some tags.
func (r Repo) Shallow(ctx context.Context) bool {
	answer, _ := r.Run(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// IsVersion reports whether a tag has the form that the registries read: v and three numbers, then any prerelease.
func IsVersion(tag string) bool { return tag != "" && semver.Canonical(tag)+semver.Build(tag) == tag }

// Versions lists the version tags that pass these filters of git tag, newest first.
// Without a repository there are none.
func (r Repo) Versions(ctx context.Context, filters ...string) []string {
	out, _ := r.Run(ctx, append([]string{"tag", "--list"}, filters...)...)
	tags := slices.DeleteFunc(strings.Fields(out), func(tag string) bool { return !IsVersion(tag) })
	semver.Sort(tags)
	slices.Reverse(tags)
	return tags
}

// Export writes a commit's files under dir. It returns the repository's top, and this folder's path in the copy.
func (r Repo) Export(ctx context.Context, commit, dir string) (top, copied string, err error) {
	where, err := r.Run(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return "", "", err
	}
	top, prefix, _ := strings.Cut(where, "\n")
	// An index of its own leaves the user's alone. git archive would drop the files marked export-ignore.
	index := dir + ".index"
	defer os.Remove(index)
	env := []string{"GIT_INDEX_FILE=" + index}
	readTree := []string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "read-tree", commit}
	if _, err := Repo(top).run(ctx, env, readTree...); err != nil {
		return "", "", err
	}
	_, err = Repo(top).run(ctx, env, "checkout-index", "--all", "--prefix="+filepath.ToSlash(dir)+"/")
	return filepath.Clean(top), filepath.Join(dir, prefix), err
}
