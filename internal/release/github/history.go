package github

import (
	"bytes"
	"context"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"
	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/asset"
	"github.com/tfdev/tfdev/internal/report"
)

// A History is a repository's releases, as seen from the tag that is being released.
type History struct {
	tag      string
	releases []*gh.RepositoryRelease
}

// History lists the releases. It writes nothing.
func (c *Client) History(ctx context.Context, tag string) (*History, error) {
	history := &History{tag: tag}
	err := c.retry(ctx, "list the releases", func() (err error) {
		history.releases, err = c.releases(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return history, nil
}

// own returns the tag's release, or nil. Drafts may share a tag, so it takes the public one, or else the fullest.
func (h History) own() (found *gh.RepositoryRelease) {
	for _, release := range h.releases {
		if release.TagName != h.tag {
			continue
		}
		if found == nil || found.Draft && (!release.Draft || len(release.Assets) > len(found.Assets)) {
			found = release
		}
	}
	return found
}

// IsPublic reports whether the tag has a release that is no draft. It may have been made by hand, with no files.
func (h History) IsPublic() bool {
	own := h.own()
	return own != nil && !own.Draft
}

// IsPublished reports whether the tag's release is public and final: it has its signed sums, or GitHub has locked it.
func (h History) IsPublished(names asset.Names) bool {
	if !h.IsPublic() {
		return false
	}
	own := h.own()
	has := func(name string) bool {
		file := findAsset(own.Assets, name)
		return file != nil && isUploaded(file)
	}
	return own.GetImmutable() || has(names.Sums()) && has(names.Signature())
}

// IsFirst reports whether no other version has shipped. An earlier tag may never have been released.
func (h History) IsFirst() bool { return !slices.ContainsFunc(h.releases, h.isOtherShipped) }

// isOtherShipped reports whether a release is another tag's, public, and has files for the registries.
func (h History) isOtherShipped(release *gh.RepositoryRelease) bool {
	hasFiles := slices.ContainsFunc(release.Assets, func(file *gh.ReleaseAsset) bool {
		return asset.IsReleaseFile(file.GetName())
	})
	return !release.Draft && release.TagName != h.tag && hasFiles
}

// hasNewer reports whether a later version is public, prereleases aside.
func (h History) hasNewer() bool {
	return slices.ContainsFunc(h.releases, func(other *gh.RepositoryRelease) bool {
		return !other.Draft && !other.Prerelease && semver.Compare(other.TagName, h.tag) > 0
	})
}

// A Shipped is an earlier version that is public with its files.
type Shipped struct {
	Tag    string
	assets []*gh.ReleaseAsset
}

// Previous returns the highest version below the tag that has shipped, or nil.
func (h History) Previous() (previous *Shipped) {
	for _, release := range h.releases {
		if !h.isOtherShipped(release) || semver.Compare(release.TagName, h.tag) >= 0 {
			continue
		}
		if previous == nil || semver.Compare(release.TagName, previous.Tag) > 0 {
			previous = &Shipped{Tag: release.TagName, assets: release.Assets}
		}
	}
	return previous
}

// Platforms lists those that the version has a zip for.
func (s Shipped) Platforms(provider string) (platforms []plugin.Platform) {
	names := asset.Names{Name: provider, Version: strings.TrimPrefix(s.Tag, "v")}
	for _, file := range s.assets {
		if platform, ok := names.PlatformOf(file.GetName()); ok {
			platforms = append(platforms, platform)
		}
	}
	return platforms
}

// Signature downloads a version's signature. It returns nil if there is none, or it is larger than limit.
func (c *Client) Signature(ctx context.Context, version Shipped, limit int) ([]byte, error) {
	i := slices.IndexFunc(version.assets, func(file *gh.ReleaseAsset) bool {
		return strings.HasSuffix(file.GetName(), asset.SignatureSuffix)
	})
	if i < 0 || version.assets[i].GetSize() > limit {
		return nil, nil
	}
	var signature bytes.Buffer
	if err := c.download(ctx, version.assets[i], &signature); err != nil {
		return nil, err
	}
	return signature.Bytes(), nil
}

// AlreadyPublished refuses to touch a version that users may have installed.
func AlreadyPublished(tag string) error {
	return &report.Problem{
		What:   tag + " is already published, and a published version is never replaced",
		Detail: "The registries and users' lock files keep its checksums, so other files would fail for everyone.",
		Fix: "Tag a new version. " +
			"If the registry lacks this one, download its files and run `tfdev release verify` on them.",
	}
}
