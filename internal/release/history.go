package release

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/google/go-github/v93/github"
	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// checkGitHub tries the token, and holds the release against the ones that are there. It writes nothing.
func (j *job) checkGitHub(ctx context.Context) (err error) {
	if j.secrets.token == "" {
		return &report.Problem{Warning: j.DryRun, What: "there is no token to publish with: GITHUB_TOKEN is empty or not set", Fix: "In Actions, give the step `GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}` under env."}
	}
	if j.repository == "" || j.tag == "" {
		return nil
	}
	if j.hub, err = newHub(j.repository, j.secrets.token, j.r); err != nil {
		return &report.Problem{What: "GITHUB_API_URL is not usable", Detail: err.Error(), Fix: "Correct it, or unset it."}
	}
	if j.DryRun {
		j.hub.attempts = 1
	}
	var releases []*github.RepositoryRelease
	if err := j.hub.retry(ctx, "list the releases", func() (err error) { releases, err = j.hub.releases(ctx); return err }); err != nil {
		problems := report.ProblemsOf(err)
		problems[0].Warning = j.DryRun
		return problems
	}
	if this := j.among(releases); this != nil && !this.Draft && (this.GetImmutable() || slices.ContainsFunc(this.Assets, func(a *github.ReleaseAsset) bool {
		return a.GetName() == j.signature() && uploaded(a)
	})) {
		return j.alreadyPublished()
	}
	if this := j.among(releases); this != nil && !this.Draft && j.Draft {
		return &report.Problem{What: j.tag + " is public already, with no files, so uploading them would publish it for good", Fix: "Turn it into a draft on its page, or leave out --draft."}
	}
	// An earlier tag may never have been released.
	j.first = true
	var last *github.RepositoryRelease
	for _, release := range releases {
		shipped := !release.Draft && release.TagName != j.tag && slices.ContainsFunc(release.Assets, func(a *github.ReleaseAsset) bool { return isReleaseFile(a.GetName()) })
		j.first = j.first && !shipped
		if shipped && semver.Compare(release.TagName, j.tag) < 0 && (last == nil || semver.Compare(release.TagName, last.TagName) > 0) {
			last = release
		}
	}
	if last == nil {
		return nil
	}
	return errors.Join(j.droppedPlatforms(last), j.changedKey(ctx, last))
}

// among returns this tag's release: the public one, else the fullest draft.
func (j *job) among(releases []*github.RepositoryRelease) (found *github.RepositoryRelease) {
	for _, release := range releases {
		if release.TagName == j.tag && (found == nil || found.Draft && (!release.Draft || len(release.Assets) > len(found.Assets))) {
			found = release
		}
	}
	return found
}

func (j *job) alreadyPublished() error {
	return &report.Problem{
		What:   j.tag + " is already published, and a published version is never replaced",
		Detail: "The registries and users' lock files keep its checksums, so other files would fail for everyone.",
		Fix:    "Tag a new version. If the registry lacks this one, download its files and run `tfdev release verify` on them.",
	}
}

func (j *job) droppedPlatforms(last *github.RepositoryRelease) error {
	var had []plugin.Platform
	for _, asset := range last.Assets {
		if platform, ok := (names{j.Name, strings.TrimPrefix(last.TagName, "v")}).platformOf(asset.GetName()); ok {
			had = append(had, platform)
		}
	}
	dropped := without(had, j.recipe.platforms)
	if len(dropped) == 0 {
		return nil
	}
	return &report.Problem{Warning: true, What: last.TagName + " had platforms that this release lacks, whose users cannot upgrade", Objects: dropped, Fix: "To keep them, list every platform under release.platforms in tfdev.yaml."}
}

// changedKey warns of the commonest refused signature. No API says which keys are registered, but the last release's was.
func (j *job) changedKey(ctx context.Context, last *github.RepositoryRelease) error {
	i := slices.IndexFunc(last.Assets, func(a *github.ReleaseAsset) bool { return strings.HasSuffix(a.GetName(), signatureSuffix) })
	var signature bytes.Buffer
	if i < 0 || j.key == nil || last.Assets[i].GetSize() > maxKeySize || j.hub.download(ctx, last.Assets[i], &signature) != nil {
		return nil //nolint:nilerr // This is only advice.
	}
	id, ok := issuer(signature.Bytes())
	if !ok || len(openpgp.EntityList{j.key.Entity}.KeysById(id)) > 0 {
		return nil
	}
	return &report.Problem{Warning: true, What: fmt.Sprintf("%s was signed by another key, %016X", last.TagName, id), Fix: "Register " + j.key.PrimaryKey.KeyIdString() + " with both registries before this version goes public, or they refuse it."}
}

func (h *hub) download(ctx context.Context, asset *github.ReleaseAsset, to io.Writer) error {
	content, _, err := h.DownloadReleaseAsset(ctx, h.owner, h.name, asset.GetID(), &http.Client{Timeout: requestTimeout})
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(to, content)
	return err
}
