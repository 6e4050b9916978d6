package release

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/docs"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
)

// preflight finds every fault that can be found without building, and reports them together.
func (j *job) preflight(ctx context.Context) error {
	defer report.Busy(j.r, "checking the release")()
	tagged, signs := !j.Snapshot, !j.BuildOnly
	var all report.Problems
	for _, check := range []struct {
		applies bool
		run     func(context.Context) error
	}{
		{true, j.findVersion},
		{tagged, j.checkClean},
		{tagged && signs, j.findPrevious},
		{tagged && signs, j.findRepository},
		{signs, j.checkDocs},
		{signs, j.loadKey},
		{signs, j.checkManifest},
		{true, j.checkLicence},
		{true, j.readRecipe},
		{j.Prebuilt != "", j.findPrebuilt},
		{signs, j.readNotes},
		{signs, j.checkExtraFiles},
		{tagged && signs, j.checkGitHub},
	} {
		if check.applies {
			all = append(all, report.ProblemsOf(check.run(ctx))...)
		}
	}
	if err := errors.Join(ctx.Err(), all.Err()); err != nil {
		return err
	}
	for _, warning := range all {
		j.r.Report(warning)
	}
	j.done(Preflight, "%s %s is ready, for %s %s", j.Name, j.Version, report.Count(len(j.recipe.platforms), "platform"), j.recipe.source)
	return nil
}

var remoteRepository = regexp.MustCompile(`[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$`)

func (j *job) findRepository(ctx context.Context) error {
	if j.repository = strings.TrimSpace(os.Getenv("GITHUB_REPOSITORY")); j.repository == "" {
		if match := remoteRepository.FindStringSubmatch(git.Repo(j.project.Root).Remote(ctx)); match != nil {
			j.repository = match[1]
		}
	}
	_, name, named := strings.Cut(j.repository, "/")
	switch want := plugin.Prefix + j.Name; {
	case !named:
		j.repository = ""
		return &report.Problem{What: "cannot tell which GitHub repository this is", Fix: "Add it as a remote (git remote add origin URL), or set GITHUB_REPOSITORY=OWNER/" + want + "."}
	case name != want:
		return &report.Problem{
			What:   fmt.Sprintf("the repository is %s, but the registries need it to be called %s", j.repository, want),
			Detail: "They take the provider's name from the repository's, which must be in lower case.",
			Fix:    "Rename the repository on GitHub, or the provider with `tfdev rename provider`.",
		}
	}
	return nil
}

// checkDocs judges what the registries will read: the pages at the top of the tagged commit.
func (j *job) checkDocs(ctx context.Context) error {
	top := j.project.Root
	if j.tag != "" {
		up, _ := j.repo().Run(ctx, "rev-parse", "--show-cdup")
		top = filepath.Join(top, up)
	}
	faults, err := docs.Faults(top, j.Name)
	if committed, _ := git.Repo(top).Run(ctx, "ls-tree", "HEAD", "docs", "website/docs"); j.tag != "" && committed == "" && faults.Err() == nil {
		faults = append(faults, &report.Problem{What: "the docs are not in the tagged commit, which is where the registries read them", Fix: "Stop ignoring them, commit them, and move the tag."})
	}
	for _, fault := range faults {
		fault.Warning = fault.Warning || j.Snapshot
	}
	return errors.Join(faults, err)
}

// licences lists the files that go into each zip beside the provider.
func (j *job) licences() (paths []string) {
	entries, _ := os.ReadDir(j.project.Root)
	for _, entry := range entries {
		if !entry.IsDir() && licenceName.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
			paths = append(paths, filepath.Join(j.project.Root, entry.Name()))
		}
	}
	return paths
}

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice)($|[.-])`)

func (j *job) checkLicence(context.Context) error {
	if len(j.licences()) > 0 {
		return nil
	}
	return &report.Problem{Warning: true, What: "there is no licence file, so the zips will hold none", Fix: "Add LICENSE to the provider's root."}
}

// GitHub changes other characters in an asset's name, and refuses a file of 2 GiB.
var assetName = regexp.MustCompile(`^[\w+-][\w.+-]*[\w+-]$`)

const maxAssetSize = 2 << 30

func (j *job) checkExtraFiles(context.Context) error {
	var problems report.Problems
	var seen []string
	for _, path := range j.project.Settings.Release.ExtraFiles {
		fault := func(what, fix string) {
			problems = append(problems, &report.Problem{What: "this file in release.extra_files " + what, Fix: fix, Place: report.Place{File: path}})
		}
		switch info, err := os.Stat(path); {
		case err != nil || !info.Mode().IsRegular():
			fault("does not exist", "Make it before the release, or take it off the list. Each entry is one file.")
		case info.Size() == 0 || info.Size() >= maxAssetSize:
			fault("is empty, or 2 GiB or more, and GitHub takes neither", "Take it off the list.")
		case !assetName.MatchString(info.Name()):
			fault("has a name that GitHub would change", "Keep to letters, digits, dots, dashes and underscores.")
		case isReleaseFile(info.Name()) || slices.Contains(seen, strings.ToLower(info.Name())):
			fault("has the name of another of the release's files", "Rename it.")
		default:
			seen = append(seen, strings.ToLower(info.Name()))
		}
	}
	return problems
}
