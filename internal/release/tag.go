package release

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

func (j *job) repo() git.Repo { return git.Repo(j.project.Root) }

// findVersion finds the tag at HEAD. It leaves a version in any case, for the other checks to work with.
func (j *job) findVersion(ctx context.Context) (err error) {
	j.Version, j.date = "0.0.0", time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
	if j.commit, err = j.repo().Commit(ctx, "HEAD"); err == nil {
		text, _ := j.repo().Run(ctx, "show", "--no-patch", "--no-show-signature", "--format=%ct", j.commit)
		if seconds, err := strconv.ParseInt(text, 10, 64); err == nil {
			j.date = time.Unix(seconds, 0).UTC()
		}
	}
	if j.Snapshot {
		_, next := schema.Differences{}.Bump(append(j.repo().Versions(ctx, "--merged", "HEAD"), "v0.0.0")[0])
		j.Version = strings.TrimSuffix(strings.TrimPrefix(next, "v")+"-snapshot-"+j.commit[:min(7, len(j.commit))], "-")
		return nil
	}
	if err != nil {
		return &report.Problem{What: j.project.Root + " is not in a git repository with a commit", Fix: "Commit the provider and tag it: git init && git add . && git commit -m 'First version' && git tag v0.1.0\nTo try a release without: tfdev release --snapshot"}
	}
	tag, err := j.tagAtHead(ctx)
	if err != nil {
		return err
	}
	j.tag, j.Version = tag, tag[1:]
	if branches, _ := j.repo().Run(ctx, "for-each-ref", "refs/heads/"+tag, "refs/remotes/*/"+tag); branches != "" {
		return &report.Problem{What: "a branch has the tag's name, " + tag + ", and the registry then ignores the tag", Fix: "Delete or rename the branch, on GitHub too."}
	}
	return nil
}

func (j *job) tagAtHead(ctx context.Context) (string, error) {
	versions := j.repo().Versions(ctx, "--points-at", "HEAD")
	others, _ := j.repo().Run(ctx, "tag", "--points-at", "HEAD")
	// The name alone may be a branch's, or a pull request's.
	if pushed := os.Getenv("GITHUB_REF_NAME"); os.Getenv("GITHUB_REF_TYPE") == "tag" && pushed != "" {
		if git.IsVersion(pushed) && !slices.Contains(versions, pushed) {
			return "", &report.Problem{What: "the workflow runs for the tag " + pushed + ", but that is not what is checked out", Fix: "Take `ref:` out of actions/checkout."}
		}
		versions, others = slices.DeleteFunc(versions, func(tag string) bool { return tag != pushed }), pushed
	}
	switch {
	case len(versions) > 0:
		return versions[0], nil
	case others != "":
		return "", &report.Problem{What: fmt.Sprintf("the tag %s is not a semantic version that the registries read", strings.Fields(others)[0]), Fix: "Tag the commit with v and three numbers, such as v1.2.0 or v1.2.0-rc.1."}
	}
	return "", &report.Problem{What: "HEAD has no version tag", Fix: "Tag it, such as with `git tag v0.1.0`. To try a release without a tag: tfdev release --snapshot"}
}

// checkClean makes sure that what is built is what the tag holds. The release's own inputs need not be in it.
func (j *job) checkClean(ctx context.Context) error {
	if j.commit == "" {
		return nil
	}
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--", ":/"}
	settings := j.project.Settings.Release
	for _, path := range append([]string{j.dist(), j.Prebuilt, j.NotesFile, settings.KeyFile}, settings.ExtraFiles...) {
		if rel, err := filepath.Rel(j.project.Root, path); err == nil && filepath.IsLocal(rel) && rel != "." {
			args = append(args, ":(exclude,literal)"+filepath.ToSlash(rel))
		}
	}
	status, err := j.repo().Run(ctx, args...)
	if err != nil || status == "" {
		return err
	}
	return &report.Problem{What: "the working tree is not clean, so the build would not be the tag's", Objects: strings.Split(strings.TrimSuffix(status, "\x00"), "\x00"), Fix: "Commit these and move the tag, or remove or ignore them."}
}

// findPrevious finds the release that users would upgrade from. Prereleases promise them nothing.
func (j *job) findPrevious(ctx context.Context) error {
	if j.tag == "" {
		return nil
	}
	tags := j.repo().Versions(ctx)
	j.first = len(tags) == 1
	if i := slices.IndexFunc(tags, func(tag string) bool { return semver.Prerelease(tag) == "" && semver.Compare(tag, j.tag) < 0 }); i >= 0 {
		j.previous = tags[i]
	}
	_, next := schema.Differences{}.Bump(j.previous)
	if j.AllowBreaking || next == j.tag || !j.repo().Shallow(ctx) {
		return nil
	}
	return schema.Shallow("the previous release's tag, to compare this one with")
}

// compare refuses a breaking change that the version does not announce.
func (j *job) compare(ctx context.Context) error {
	if j.previous == "" || schema.Announces(j.previous, j.tag) {
		return nil
	}
	breaking, err := j.breakingChanges(ctx)
	if err != nil {
		for _, problem := range report.ProblemsOf(err) {
			problem.Warning, problem.Fix = j.AllowBreaking, "With nothing to compare, only --allow-breaking releases it."
			if j.AllowBreaking {
				j.r.Report(problem)
				return ctx.Err()
			}
		}
		return err
	}
	if len(breaking) == 0 {
		j.done(Compare, "no breaking change since %s", j.previous)
		return nil
	}
	_, next := breaking.Bump(j.previous)
	problem := &report.Problem{Warning: j.AllowBreaking, What: fmt.Sprintf("%s has breaking changes since %s, which its version does not announce", j.tag, j.previous)}
	for _, difference := range breaking {
		problem.Objects = append(problem.Objects, difference.String())
	}
	if j.AllowBreaking {
		j.r.Report(problem)
		return nil
	}
	problem.Fix = "Release it as " + next + ", or pass --allow-breaking."
	return problem
}

func (j *job) breakingChanges(ctx context.Context) (schema.Differences, error) {
	now, err := schema.Load(ctx, j.engine, j.Name, j.binary(j.engine.Platform), providerEnv(), j.r)
	if err != nil {
		return nil, diagnose.Explainer{Project: j.project}.Error(err)
	}
	static := *j.project
	f := j.recipe.flavour(j.engine.Platform)
	static.Settings.Build.Cgo, static.Settings.Build.Tags = false, slices.Concat(static.Settings.Build.Tags, f.tags)
	past, err := schema.AtRef(ctx, &static, j.engine, j.previous, providerEnv(), j.r, append([]string{"-trimpath"}, f.flags...)...)
	if err != nil {
		return nil, err
	}
	return schema.Compare(past.Schema, now).Breaking(), past.Close()
}
