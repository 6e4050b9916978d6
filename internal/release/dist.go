package release

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/tfdev/tfdev/internal/release/asset"
)

func (j job) dist() string { return filepath.Join(j.project.Root, "dist") }

// fillDist replaces the release files in dist/ with those of the stage, and returns their paths.
// It leaves whatever else is there.
func (j job) fillDist(stage string, names asset.Names) (files []string, _ error) {
	if err := os.MkdirAll(j.dist(), 0o755); err != nil {
		return nil, err
	}
	staged, err := os.ReadDir(stage)
	for _, entry := range staged {
		path := filepath.Join(j.dist(), entry.Name())
		files = append(files, path)
		err = errors.Join(err, copyFile(filepath.Join(stage, entry.Name()), path))
	}
	if err != nil {
		return nil, err
	}
	return files, j.removeStale(files, names)
}

// makesFileNamed reports whether such a release, of any version, has a file of this name.
func (j job) makesFileNamed(name string) bool {
	_, _, isPlugin := asset.ParsePulumiArchive(name)
	return asset.IsReleaseFile(name) || isPlugin && j.hasPulumi()
}

// removeStale removes the release files that earlier runs left in dist/.
func (j job) removeStale(fresh []string, names asset.Names) error {
	entries, err := os.ReadDir(j.dist())
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(j.dist(), entry.Name())
		isStale := j.makesFileNamed(entry.Name()) && entry.Type().IsRegular() && !slices.Contains(fresh, path)
		// Runs of --build-only for one version add up.
		_, isZipOfThisVersion := names.PlatformOf(entry.Name())
		pluginVersion, _, _ := asset.ParsePulumiArchive(entry.Name())
		addsUp := j.BuildOnly && (isZipOfThisVersion || pluginVersion == names.Version)
		if isStale && !addsUp {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// copyFile replaces a file in one step. A rename would not do, as dist/ may be a volume of its own.
func copyFile(from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return errors.Join(atomic.WriteFile(to, file), os.Chmod(to, 0o644))
}
