package release

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/release/asset"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

// A revision is the commit that is being released, and its version.
type revision struct {
	asset.Names
	// tag is empty for a snapshot, and commit outside a repository.
	tag, commit string
	date        time.Time
	// previous is the tag that users would upgrade from, if there is one.
	previous string
	// isOnlyVersion says that the repository has no other version tag.
	isOnlyVersion bool
}

// earliestZipDate stands in for the commit's date where there is no commit.
var earliestZipDate = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

func (j job) repo() git.Repo { return git.Repo(j.project.Root) }

// findRevision finds the tag at HEAD. Even with an error it returns a version, for the checks to work with.
func (j job) findRevision(ctx context.Context) (revision, error) {
	repo := j.repo()
	commit, commitErr := repo.Commit(ctx, "HEAD")
	rev := revision{Names: asset.Names{Name: j.project.Name, Version: "0.0.0"}, commit: commit, date: earliestZipDate}
	if commitErr == nil {
		rev.date = commitDate(ctx, repo, commit)
	}
	if j.Snapshot {
		rev.Version = snapshotVersion(ctx, repo, commit)
		return rev, nil
	}
	if commitErr != nil {
		return rev, &report.Problem{
			What: j.project.Root + " is not in a git repository with a commit",
			Fix: "Commit the provider and tag it: " +
				"git init && git add . && git commit -m 'First version' && git tag v0.1.0\n" +
				"To try a release without: tfdev release --snapshot",
		}
	}
	tag, err := tagAtHead(ctx, repo)
	if err != nil {
		return rev, err
	}
	rev.tag, rev.Version = tag, strings.TrimPrefix(tag, "v")
	if j.signs() {
		tags := repo.Versions(ctx)
		rev.previous, rev.isOnlyVersion = previousTag(tags, tag), len(tags) == 1
	}
	if branches, _ := repo.Run(ctx, "for-each-ref", "refs/heads/"+tag, "refs/remotes/*/"+tag); branches != "" {
		return rev, &report.Problem{
			What: "a branch has the tag's name, " + tag + ", and the registry then ignores the tag",
			Fix:  "Delete or rename the branch, on GitHub too.",
		}
	}
	return rev, nil
}

func commitDate(ctx context.Context, repo git.Repo, commit string) time.Time {
	text, _ := repo.Run(ctx, "show", "--no-patch", "--no-show-signature", "--format=%ct", commit)
	seconds, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return earliestZipDate
	}
	return time.Unix(seconds, 0).UTC()
}

// snapshotVersion is a prerelease of the next patch version, such as 1.2.1-snapshot-0ac9c92.
func snapshotVersion(ctx context.Context, repo git.Repo, commit string) string {
	latest := "v0.0.0"
	if tags := repo.Versions(ctx, "--merged", "HEAD"); len(tags) > 0 {
		latest = tags[0]
	}
	version := strings.TrimPrefix(nextPatch(latest), "v") + "-snapshot"
	if commit != "" {
		version += "-" + git.Short(commit)
	}
	return version
}

// nextPatch returns the tag of the next patch version, or nothing if tag is no version.
func nextPatch(tag string) string {
	_, next := schema.Differences{}.Bump(tag)
	return next
}

func tagAtHead(ctx context.Context, repo git.Repo) (string, error) {
	versions := repo.Versions(ctx, "--points-at", "HEAD")
	listing, _ := repo.Run(ctx, "tag", "--points-at", "HEAD")
	tags := strings.Fields(listing)
	// In Actions, only the tag that was pushed counts.
	if pushed := pushedTag(); pushed != "" {
		if slices.Contains(versions, pushed) {
			return pushed, nil
		}
		if git.IsVersion(pushed) {
			return "", &report.Problem{
				What: "the workflow runs for the tag " + pushed + ", but that is not what is checked out",
				Fix:  "Take `ref:` out of actions/checkout.",
			}
		}
		versions, tags = nil, []string{pushed}
	}
	switch {
	case len(versions) > 0:
		return versions[0], nil
	case len(tags) > 0:
		return "", &report.Problem{
			What: "the tag " + tags[0] + " is not a semantic version that the registries read",
			Fix:  "Tag the commit with v and three numbers, such as v1.2.0 or v1.2.0-rc.1.",
		}
	}
	return "", &report.Problem{
		What: "HEAD has no version tag",
		Fix:  "Tag it, such as with `git tag v0.1.0`. To try a release without a tag: tfdev release --snapshot",
	}
}

// previousTag picks the last version before tag, from a list with the newest first.
// Prereleases promise users nothing, so they do not count.
func previousTag(newestFirst []string, tag string) string {
	for _, candidate := range newestFirst {
		if semver.Prerelease(candidate) == "" && semver.Compare(candidate, tag) < 0 {
			return candidate
		}
	}
	return ""
}

// checkClean makes sure that what is built is what the tag holds. The release's own inputs need not be in it.
func (j job) checkClean(ctx context.Context, p plan) error {
	if p.revision.commit == "" {
		return nil
	}
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--", ":/"}
	settings := j.project.Settings.Release
	for _, path := range append([]string{j.dist(), j.Prebuilt, j.NotesFile, settings.KeyFile}, settings.ExtraFiles...) {
		rel, err := filepath.Rel(j.project.Root, path)
		if err == nil && filepath.IsLocal(rel) && rel != "." {
			args = append(args, ":(exclude,literal)"+filepath.ToSlash(rel))
		}
	}
	status, err := j.repo().Run(ctx, args...)
	if err != nil || status == "" {
		return err
	}
	return &report.Problem{
		What:    "the working tree is not clean, so the build would not be the tag's",
		Objects: strings.Split(strings.TrimSuffix(status, "\x00"), "\x00"),
		Fix:     "Commit these and move the tag, or remove or ignore them.",
	}
}

// checkFullClone refuses a shallow clone, whose tags may not include the one to compare with.
func (j job) checkFullClone(ctx context.Context, p plan) error {
	rev := p.revision
	if rev.tag == "" || j.AllowBreaking {
		return nil
	}
	// No version can lie between a tag and its next patch.
	previousIsCertain := nextPatch(rev.previous) == rev.tag
	if previousIsCertain || !j.repo().Shallow(ctx) {
		return nil
	}
	return schema.Shallow("the previous release's tag, to compare this one with")
}
