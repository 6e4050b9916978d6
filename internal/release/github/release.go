package github

import (
	"context"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v93/github"
	"golang.org/x/mod/semver"
)

// A Version is what to publish, apart from the files.
type Version struct {
	Tag, Commit, Notes string
	// ReplaceNotes puts Notes in the place of those that a draft has already.
	ReplaceNotes bool
}

func (v Version) isPrerelease() bool { return semver.Prerelease(v.Tag) != "" }

// A Release is a version's page on GitHub, ready to take files.
type Release struct {
	client  *Client
	version Version
	// page is the release as it was when it was opened.
	page *gh.RepositoryRelease
	// outdated says that a later version is public.
	outdated bool
}

// Open finds the version's release, or creates it as a draft.
func (c *Client) Open(ctx context.Context, version Version) (*Release, error) {
	// The tag may have been pushed or moved while the release was built.
	target, err := c.target(ctx, version)
	if err != nil {
		return nil, err
	}
	var page *gh.RepositoryRelease
	history := History{tag: version.Tag}
	// Drafts may share a tag, so every attempt looks before it creates.
	err = c.retry(ctx, "create the draft", func() (err error) {
		history.releases, err = c.releases(ctx)
		if err != nil {
			return err
		}
		page = history.own()
		if page != nil {
			return nil
		}
		page, _, err = c.service.CreateRelease(ctx, c.owner, c.name, gh.CreateReleaseRequest{
			TagName:         version.Tag,
			TargetCommitish: target,
			Name:            &version.Tag,
			Body:            &version.Notes,
			Draft:           new(true),
			Prerelease:      new(version.isPrerelease()),
		})
		if target != nil && isForbidden(err) {
			return cannotTag(version.Tag, err)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// The address is a template, which ends in {?name,label}.
	uploadURL, _, _ := strings.Cut(page.UploadURL, "{")
	client, err := newClient(c.config, uploadURL)
	if err != nil {
		return nil, err
	}
	return &Release{client: client, version: version, page: page, outdated: history.hasNewer()}, nil
}

// WasPublic reports whether the release was public when it was opened, as one made on the web page is.
func (r *Release) WasPublic() bool { return !r.page.Draft }

// Finish sets the notes and, unless keepDraft, makes a draft public. It returns the release's address.
func (r *Release) Finish(ctx context.Context, keepDraft bool) (url string, err error) {
	url = r.page.HTMLURL
	edit, needed := r.finalEdit(keepDraft)
	if !needed {
		return url, nil
	}
	edit.TargetCommitish, err = r.client.target(ctx, r.version)
	if err != nil {
		return url, err
	}
	err = r.client.retry(ctx, "finish the release", func() error {
		edited, err := r.update(ctx, edit)
		if err == nil {
			url = edited.HTMLURL
		}
		return err
	})
	return url, err
}

func (r *Release) update(ctx context.Context, edit gh.UpdateReleaseRequest) (*gh.RepositoryRelease, error) {
	c := r.client
	edited, _, err := c.service.UpdateRelease(ctx, c.owner, c.name, r.page.ID, edit)
	if !isForbidden(err) {
		return edited, err
	}
	if edit.TargetCommitish != nil {
		return nil, cannotTag(r.version.Tag, err)
	}
	// GitHub also judges the target that a release was made with. The tag is there, so any other will do.
	repository, _, err := c.service.Get(ctx, c.owner, c.name)
	if err != nil {
		return nil, err
	}
	edit.TargetCommitish = new(repository.GetDefaultBranch())
	edited, _, err = c.service.UpdateRelease(ctx, c.owner, c.name, r.page.ID, edit)
	return edited, err
}

func (r *Release) finalEdit(keepDraft bool) (edit gh.UpdateReleaseRequest, needed bool) {
	prerelease := r.version.isPrerelease() || r.page.Prerelease
	edit.Prerelease = &prerelease
	hasNoNotes := strings.TrimSpace(r.page.GetBody()) == ""
	setsNotes := hasNoNotes || r.version.ReplaceNotes && r.page.Draft
	if setsNotes {
		edit.Body = &r.version.Notes
	}
	if r.WasPublic() {
		return edit, prerelease != r.page.Prerelease || setsNotes && r.version.Notes != ""
	}
	// An edit that leaves the tag out takes it off a draft.
	edit.TagName = &r.version.Tag
	if !keepDraft {
		edit.Draft = new(false)
		edit.MakeLatest = new(strconv.FormatBool(!r.outdated && !prerelease))
	}
	return edit, true
}
