package release

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/release/rules"
	"github.com/tfdev/tfdev/internal/textfile"
)

// checkManifestForm is checkManifest before the provider's protocol is known.
func (j job) checkManifestForm(context.Context, plan) error { return checkManifest(j.project.Root, 0) }

// checkManifest judges the repository's manifest, if it has one. The one that ships is written anew.
func checkManifest(root string, protocol int) error {
	path := filepath.Join(root, "terraform-registry-manifest.json")
	text, err := textfile.Read(path, textfile.MiB)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if problem := rules.JudgeManifest(path, text, protocol); problem != nil {
		problem.Fix += " Or delete the file: tfdev writes the release's manifest from the binary."
		return problem
	}
	return nil
}
