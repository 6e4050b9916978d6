package release

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// A 502 can leave an asset in another state, with no content.
func uploaded(asset *github.ReleaseAsset) bool { return asset.GetState() == "uploaded" }

// An uploader brings one release's assets in line with the files.
type uploader struct {
	*hub
	release *github.RepositoryRelease
}

// upload leaves the release with exactly these files, each checked after its arrival.
func (j *job) upload(ctx context.Context, release *github.RepositoryRelease) error {
	u := &uploader{j.hub, release}
	// The signature goes last: until it is there, no registry takes the version.
	files := slices.Concat(j.project.Settings.Release.ExtraFiles, j.result.Files)
	slices.SortStableFunc(files, func(a, b string) int {
		return strings.Count(filepath.Base(a), sumsSuffix) - strings.Count(filepath.Base(b), sumsSuffix)
	})
	if err := u.retry(ctx, "clear out an earlier attempt's files", func() error { return u.prune(ctx, files, j.alreadyPublished()) }); err != nil {
		return err
	}
	for _, path := range files {
		done := report.Busy(j.r, "uploading %s", filepath.Base(path))
		err := u.retry(ctx, "take "+filepath.Base(path), func() error { return u.put(ctx, path) })
		if done(); err != nil {
			return err
		}
	}
	j.done(Upload, "uploaded %s, and checked what arrived", report.Count(len(files), "file"))
	return nil
}

// prune removes a draft's release files that the sums do not list. A public release
// may only be completed: if a file of its differs from this build's, the answer is refusal.
func (u *uploader) prune(ctx context.Context, files []string, refusal error) error {
	assets, err := u.assets(ctx, u.release)
	if err != nil {
		return err
	}
	for _, asset := range assets {
		i := slices.IndexFunc(files, func(path string) bool { return filepath.Base(path) == asset.GetName() })
		switch {
		case !isReleaseFile(asset.GetName()) && i < 0:
		case u.release.Draft && i < 0:
			if err := u.remove(ctx, asset); err != nil {
				return err
			}
		case u.release.Draft || !uploaded(asset):
		case i < 0:
			return refusal
		default:
			if same, err := u.matches(ctx, asset, files[i]); err != nil {
				return err
			} else if !same {
				return refusal
			}
		}
	}
	return nil
}

// put makes one asset equal its file, whatever an earlier attempt has left.
func (u *uploader) put(ctx context.Context, path string) error {
	for sent := false; ; sent = true {
		assets, err := u.assets(ctx, u.release)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(assets, func(a *github.ReleaseAsset) bool { return a.GetName() == filepath.Base(path) }); i >= 0 {
			if same, err := u.matches(ctx, assets[i], path); same || err != nil {
				return err
			}
			if err := u.remove(ctx, assets[i]); err != nil {
				return err
			}
		}
		if sent {
			return errAgain
		}
		if err := u.send(ctx, path); err != nil {
			return err
		}
	}
}

func (u *uploader) send(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return &report.Problem{What: err.Error()}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	_, _, err = u.UploadReleaseAssetFromRelease(ctx, u.release, &github.UploadOptions{Name: info.Name(), MediaType: "application/octet-stream"}, file, info.Size())
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok && slices.ContainsFunc(refusal.Errors, func(e github.Error) bool { return e.Code == "already_exists" }) {
		return errors.Join(err, errAgain)
	}
	return err
}

func (u *uploader) remove(ctx context.Context, asset *github.ReleaseAsset) error {
	response, err := u.DeleteReleaseAsset(ctx, u.owner, u.name, asset.GetID())
	if response != nil && response.StatusCode == http.StatusNotFound {
		return nil
	}
	return err
}

// matches compares an asset with its file: by GitHub's digest, or where there is none by downloading it.
func (u *uploader) matches(ctx context.Context, asset *github.ReleaseAsset, path string) (bool, error) {
	info, err := os.Stat(path)
	if err != nil || !uploaded(asset) || int64(asset.GetSize()) != info.Size() {
		return false, err
	}
	theirs, digested := strings.CutPrefix(asset.GetDigest(), "sha256:")
	if !digested {
		hash := sha256.New()
		if err := u.download(ctx, asset, hash); err != nil {
			return false, err
		}
		theirs = fmt.Sprintf("%x", hash.Sum(nil))
	}
	ours, err := plugin.Sum(path)
	return ours == theirs, err
}
