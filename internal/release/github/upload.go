package github

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/asset"
	"github.com/tfdev/tfdev/internal/report"
)

// Upload leaves the release with exactly these files, each checked after its arrival.
func (r *Release) Upload(ctx context.Context, paths []string) error {
	// The sums go last, after their signature: OpenTofu's registry takes a public version as soon as it has them.
	rank := func(path string) int {
		return slices.IndexFunc([]string{asset.SignatureSuffix, asset.SumsSuffix}, func(suffix string) bool {
			return strings.HasSuffix(path, suffix)
		})
	}
	paths = slices.Clone(paths)
	slices.SortStableFunc(paths, func(a, b string) int { return rank(a) - rank(b) })

	err := r.client.retry(ctx, "clear out an earlier attempt's files", func() error { return r.prune(ctx, paths) })
	if err != nil {
		return err
	}
	for _, path := range paths {
		name := filepath.Base(path)
		done := report.Busy(r.client.config.Reporter, "uploading %s", name)
		err := r.client.retry(ctx, "take "+name, func() error { return r.put(ctx, path) })
		done()
		if err != nil {
			return err
		}
	}
	return nil
}

// prune removes a draft's release files that are not among the paths, as the sums do not list them.
// A public release may only be completed, so it is refused if a file of its differs from this build's.
func (r *Release) prune(ctx context.Context, paths []string) error {
	files, err := r.client.assets(ctx, r.page)
	if err != nil {
		return err
	}
	for _, file := range files {
		i := slices.IndexFunc(paths, func(path string) bool { return filepath.Base(path) == file.GetName() })
		isOurs := i >= 0
		isLeftOver := !isOurs && asset.IsReleaseFile(file.GetName())
		usersMayHaveIt := r.WasPublic() && isUploaded(file)
		switch {
		case isLeftOver && usersMayHaveIt:
			return AlreadyPublished(r.version.Tag)
		case isLeftOver && !r.WasPublic():
			if err := r.remove(ctx, file); err != nil {
				return err
			}
		case isOurs && usersMayHaveIt:
			same, err := r.matches(ctx, file, paths[i])
			if err != nil {
				return err
			}
			if !same {
				return AlreadyPublished(r.version.Tag)
			}
		}
	}
	return nil
}

// put makes one asset equal its file, whatever an earlier attempt has left.
func (r *Release) put(ctx context.Context, path string) error {
	there, err := r.keepIfEqual(ctx, path)
	if there || err != nil {
		return err
	}
	if err := r.send(ctx, path); err != nil {
		return err
	}
	arrived, err := r.keepIfEqual(ctx, path)
	if arrived || err != nil {
		return err
	}
	return errIncomplete
}

// keepIfEqual reports whether the release has this file. An asset with its name and other content is removed.
func (r *Release) keepIfEqual(ctx context.Context, path string) (bool, error) {
	files, err := r.client.assets(ctx, r.page)
	if err != nil {
		return false, err
	}
	file := findAsset(files, filepath.Base(path))
	if file == nil {
		return false, nil
	}
	same, err := r.matches(ctx, file, path)
	if same || err != nil {
		return same, err
	}
	return false, r.remove(ctx, file)
}

func (r *Release) send(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		// As a problem, it is not tried again.
		return &report.Problem{What: err.Error()}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	options := &gh.UploadOptions{Name: info.Name(), MediaType: "application/octet-stream"}
	_, _, err = r.client.service.UploadReleaseAssetFromRelease(ctx, r.page, options, file, info.Size())
	if isNameTaken(err) {
		return errors.Join(err, errIncomplete)
	}
	return err
}

func isNameTaken(err error) bool {
	refusal, ok := errors.AsType[*gh.ErrorResponse](err)
	return ok && slices.ContainsFunc(refusal.Errors, func(e gh.Error) bool { return e.Code == "already_exists" })
}

func (r *Release) remove(ctx context.Context, file *gh.ReleaseAsset) error {
	c := r.client
	response, err := c.service.DeleteReleaseAsset(ctx, c.owner, c.name, file.GetID())
	if response != nil && response.StatusCode == http.StatusNotFound {
		return nil
	}
	return err
}

// matches compares an asset with its file: by GitHub's digest or, where there is none, by downloading it.
func (r *Release) matches(ctx context.Context, file *gh.ReleaseAsset, path string) (bool, error) {
	info, err := os.Stat(path)
	if err != nil || !isUploaded(file) || int64(file.GetSize()) != info.Size() {
		return false, err
	}
	theirs, hasDigest := strings.CutPrefix(file.GetDigest(), "sha256:")
	if !hasDigest {
		hash := sha256.New()
		if err := r.client.download(ctx, file, hash); err != nil {
			return false, err
		}
		theirs = hex.EncodeToString(hash.Sum(nil))
	}
	ours, err := plugin.Sum(path)
	return ours == theirs, err
}

// isUploaded reports whether an asset is whole. A 502 can leave one in another state, with no content.
func isUploaded(file *gh.ReleaseAsset) bool { return file.GetState() == "uploaded" }

func findAsset(files []*gh.ReleaseAsset, name string) *gh.ReleaseAsset {
	for _, file := range files {
		if file.GetName() == name {
			return file
		}
	}
	return nil
}
