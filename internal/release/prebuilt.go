package release

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/asset"
	"github.com/tfdev/tfdev/internal/release/recipe"
	"github.com/tfdev/tfdev/internal/report"
)

// prebuiltZips holds the paths of the zips that earlier --build-only runs made.
type prebuiltZips map[plugin.Platform]string

const prebuiltFix = "Give it the zips that `tfdev release --build-only` made for this tag."

// readPrebuilt finds the zips under --prebuilt. Unless the author chose the platforms, the recipe takes theirs.
func (j job) readPrebuilt(rev revision, r recipe.Recipe) (prebuiltZips, recipe.Recipe, error) {
	zips, problems, err := findZips(j.Prebuilt, rev)
	if err != nil {
		return nil, r, &report.Problem{
			What:   "cannot read the folder given by --prebuilt",
			Detail: err.Error(),
			Fix:    prebuiltFix,
		}
	}
	found := slices.SortedFunc(maps.Keys(zips), func(a, b plugin.Platform) int {
		return strings.Compare(a.String(), b.String())
	})
	missing := asset.Missing(r.Platforms, found)
	switch {
	case len(found) == 0:
		problems = append(problems, &report.Problem{
			What: fmt.Sprintf("%s holds no zip named %s_OS_ARCH.zip", j.Prebuilt, rev.Stem()),
			Fix:  prebuiltFix,
		})
	case !r.Chosen:
		r.Platforms, r.Source = found, "from --prebuilt"
	case len(missing) > 0:
		problems = append(problems, &report.Problem{
			What:    j.Prebuilt + " lacks a zip for these platforms",
			Objects: missing,
			Fix:     "Add them to the matrix, or name those to publish with --platform.",
		})
	}
	if extra := asset.Missing(found, r.Platforms); len(extra) > 0 {
		problems = append(problems, &report.Problem{
			Warning: true,
			What:    "these prebuilt platforms are not among the release's, and are left out",
			Objects: extra,
		})
	}
	return zips, r, problems.Join()
}

var commitHash = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// findZips looks at any depth, as Actions gives each artifact a folder.
func findZips(dir string, rev revision) (zips prebuiltZips, problems report.Problems, err error) {
	zips = prebuiltZips{}
	// The separator makes WalkDir follow a folder that is a link.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		platform, isOurs := rev.PlatformOf(entry.Name())
		if !isOurs {
			return nil
		}
		fault := func(what string) {
			problems = append(problems, &report.Problem{What: what, Fix: prebuiltFix, Place: report.Place{File: path}})
		}
		if other := zips[platform]; other != "" {
			fault("there is a second zip for " + platform.String() + ", beside " + other)
		}
		zips[platform] = path
		comment, err := zipComment(path)
		if err != nil {
			fault("the zip is damaged: " + err.Error())
		} else if commitHash.MatchString(comment) && comment != rev.commit {
			fault("the zip was built from another commit, " + comment)
		}
		return nil
	})
	return zips, problems, err
}

func zipComment(path string) (string, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	return archive.Comment, nil
}
