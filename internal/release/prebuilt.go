package release

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

var commitHash = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// findPrebuilt collects the zips of earlier --build-only runs, at any depth: Actions gives each artifact a folder.
func (j *job) findPrebuilt(context.Context) error {
	const again = "Give it the zips that `tfdev release --build-only` made for this tag."
	var problems report.Problems
	j.prebuilt = map[plugin.Platform]string{}
	err := filepath.WalkDir(j.Prebuilt+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		platform, ours := j.platformOf(entry.Name())
		if !ours {
			return nil
		}
		fault := func(what string) {
			problems = append(problems, &report.Problem{What: what, Fix: again, Place: report.Place{File: path}})
		}
		if other := j.prebuilt[platform]; other != "" {
			fault("there is a second zip for " + platform.String() + ", beside " + other)
		}
		j.prebuilt[platform] = path
		archive, err := zip.OpenReader(path)
		if err != nil {
			fault("the zip is damaged: " + err.Error())
			return nil //nolint:nilerr // It is among the problems.
		}
		if commitHash.MatchString(archive.Comment) && archive.Comment != j.commit {
			fault("the zip was built from another commit, " + archive.Comment)
		}
		return archive.Close()
	})
	if err != nil {
		return &report.Problem{What: "cannot read the folder given by --prebuilt", Detail: err.Error(), Fix: again}
	}
	found := slices.SortedFunc(maps.Keys(j.prebuilt), func(a, b plugin.Platform) int { return strings.Compare(a.String(), b.String()) })
	switch missing := without(j.recipe.platforms, found); {
	case len(found) == 0:
		problems = append(problems, &report.Problem{What: fmt.Sprintf("%s holds no zip named %s_OS_ARCH.zip", j.Prebuilt, j.stem()), Fix: again})
	case !j.recipe.chosen:
		j.recipe.platforms, j.recipe.source = found, "from --prebuilt"
	case len(missing) > 0:
		problems = append(problems, &report.Problem{What: j.Prebuilt + " lacks a zip for these platforms", Objects: missing, Fix: "Add them to the matrix, or name those to publish with --platform."})
	}
	if extra := without(found, j.recipe.platforms); len(extra) > 0 {
		problems = append(problems, &report.Problem{Warning: true, What: "these prebuilt platforms are not among the release's, and are left out", Objects: extra})
	}
	return problems
}

// without names the platforms of a that b lacks.
func without(a, b []plugin.Platform) (names []string) {
	for _, platform := range a {
		if !slices.Contains(b, platform) {
			names = append(names, platform.String())
		}
	}
	return names
}
