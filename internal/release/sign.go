package release

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/rules"
	"github.com/tfdev/tfdev/internal/release/signing"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// loadKey unlocks the key in the key file or else in the secrets. A snapshot gets a new one.
func (j job) loadKey(secrets secrets) (*signing.Key, error) {
	if j.Snapshot {
		// Nobody will trust it, so it may as well be quick to make.
		return signing.Generate("snapshot", "", 2048)
	}
	text, source := []byte(secrets.key), "GPG_PRIVATE_KEY"
	if path := j.project.Settings.Release.KeyFile; path != "" {
		content, err := textfile.Read(path, signing.MaxSize)
		if err != nil {
			return nil, &report.Problem{
				What:   "cannot read the signing key",
				Detail: err.Error(),
				Fix:    "Correct --key-file, or release.key_file.",
			}
		}
		j.reporter.Hide(string(content))
		text, source = content, path
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, &report.Problem{
			What: "there is no signing key: " + source + " is empty or not set",
			Fix: "Give the armored private key in GPG_PRIVATE_KEY and its passphrase in PASSPHRASE, or use --key-file. " +
				"`tfdev release keygen` makes one.",
		}
	}
	return signing.Unlock(text, source, secrets.passphrase, j.AllowECC)
}

// sumAndSign writes the manifest, sums it with the zips, and signs the sums.
func (j job) sumAndSign(p plan, stage string, protocol int) error {
	write := func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(stage, name), content, 0o644)
	}
	if err := write(p.revision.Manifest(), rules.Manifest(protocol)); err != nil {
		return err
	}
	entries, err := os.ReadDir(stage)
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range entries {
		line, err := sumLine(filepath.Join(stage, entry.Name()))
		if err != nil {
			return err
		}
		sums = append(sums, line...)
	}
	signature, err := p.key.Sign(sums, p.revision.date)
	if err != nil {
		return err
	}
	key := "the key"
	if j.Snapshot {
		key = "the throw-away key"
	}
	reportStep(j.reporter, Sign, "summed %d files, and signed with %s %s", len(entries), key, p.key.ID())
	return errors.Join(write(p.revision.Sums(), sums), write(p.revision.Signature(), signature))
}

// sumLine returns a file's line in the sums, in the form of sha256sum.
func sumLine(path string) (string, error) {
	sum, err := plugin.Sum(path)
	return fmt.Sprintf("%s  %s\n", sum, filepath.Base(path)), err
}
