package release

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v93/github"
	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/report"
)

// publish makes a draft, fills it, and only then makes it public: that event sends the registry to read the files.
func (j *job) publish(ctx context.Context) error {
	if !j.publishes() {
		return nil
	}
	defer report.Busy(j.r, "publishing to %s", j.repository)()
	h, prerelease := j.hub, semver.Prerelease(j.tag) != ""
	var release *github.RepositoryRelease
	var releases []*github.RepositoryRelease
	// Drafts may share a tag, so every attempt looks before it creates.
	err := h.retry(ctx, "create the draft", func() (err error) {
		if releases, err = h.releases(ctx); err != nil {
			return err
		}
		if release = j.among(releases); release == nil {
			release, _, err = h.CreateRelease(ctx, h.owner, h.name, github.CreateReleaseRequest{
				TagName: j.tag, TargetCommitish: &j.commit, Name: &j.tag, Body: &j.notes, Draft: new(true), Prerelease: &prerelease,
			})
		}
		return err
	})
	if err != nil {
		return err
	}
	address, _, _ := strings.Cut(release.UploadURL, "{")
	if err := h.connect(address); err != nil {
		return err
	}
	if err := j.upload(ctx, release); err != nil {
		return err
	}
	j.result.URL, j.result.State = release.HTMLURL, Drafted

	update := github.UpdateReleaseRequest{Prerelease: new(prerelease || release.Prerelease)}
	if j.NotesFile != "" && release.Draft || strings.TrimSpace(release.GetBody()) == "" {
		update.Body = &j.notes
	}
	switch {
	case !release.Draft:
		j.result.State = Published
		j.r.Report(&report.Problem{Warning: true, What: "the release was public before it had its files, so the registry may have looked too early", Fix: "If the version does not appear, press Resync in the provider's settings there. Next time, push only the tag, or make a draft."})
		if *update.Prerelease == release.Prerelease && (update.Body == nil || j.notes == "") {
			return nil
		}
	case !j.Draft:
		newer := slices.ContainsFunc(releases, func(other *github.RepositoryRelease) bool {
			return !other.Draft && !other.Prerelease && semver.Compare(other.TagName, j.tag) > 0
		})
		j.result.State = Published
		update.TagName, update.TargetCommitish, update.Draft, update.MakeLatest = &j.tag, &j.commit, new(false), new(strconv.FormatBool(!newer && !*update.Prerelease))
	default:
		// An edit that leaves the tag out takes it off a draft.
		update.TagName = &j.tag
	}
	return h.retry(ctx, "finish the release", func() error {
		updated, _, err := h.UpdateRelease(ctx, h.owner, h.name, release.ID, update)
		if err == nil {
			j.result.URL = updated.HTMLURL
		}
		return err
	})
}
