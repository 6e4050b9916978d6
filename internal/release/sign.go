package release

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/plugin"
)

// sumAndSign writes the manifest, sums it with the zips, and signs the sums.
func (j *job) sumAndSign(context.Context) error {
	if err := os.WriteFile(filepath.Join(j.stage, j.manifest()), manifestText(j.protocol), 0o644); err != nil {
		return err
	}
	entries, err := os.ReadDir(j.stage)
	var sums []byte
	for _, entry := range entries {
		line, sumErr := sumLine(filepath.Join(j.stage, entry.Name()))
		sums, err = append(sums, line...), errors.Join(err, sumErr)
	}
	signature, signErr := j.key.sign(sums, j.date)
	if err := errors.Join(err, signErr); err != nil {
		return err
	}
	j.result.Key = j.key.PrimaryKey.KeyIdString()
	j.done(Sign, "summed %d files, and signed with %s %s", len(entries), map[bool]string{true: "the throw-away key", false: "the key"}[j.Snapshot], j.result.Key)
	return errors.Join(os.WriteFile(filepath.Join(j.stage, j.sums()), sums, 0o644), os.WriteFile(filepath.Join(j.stage, j.signature()), signature, 0o644))
}

func sumLine(path string) (string, error) {
	sum, err := plugin.Sum(path)
	return fmt.Sprintf("%s  %s\n", sum, filepath.Base(path)), err
}
