package release

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/docs"
	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/release/rules"
	"github.com/tfdev/tfdev/internal/report"
)

// A check looks for faults in a plan, and changes nothing.
type check func(context.Context, plan) error

// known lists a fault among the checks that came up while the plan was read.
func known(err error) check { return func(context.Context, plan) error { return err } }

// preflight finds every fault that can be found without building, and reports them together.
func (j job) preflight(ctx context.Context, secrets secrets) (plan, error) {
	defer report.Busy(j.reporter, "checking the release")()
	p, errs := j.readPlan(ctx, secrets)
	checks := []struct {
		applies bool
		run     check
	}{
		{true, known(errs.revision)},
		{j.needsTag(), j.checkClean},
		{j.readsGitHub(), j.checkFullClone},
		{j.readsGitHub(), j.checkRepositoryName},
		{j.signs(), j.checkDocs},
		{j.signs(), known(errs.key)},
		{j.signs(), j.checkManifestForm},
		{true, j.checkLicence},
		{true, known(errs.recipe)},
		{j.signs(), j.checkPlatforms},
		{j.Prebuilt != "", known(errs.prebuilt)},
		{j.hasPulumi() && len(p.recipe.Platforms) > 0, j.checkPulumi},
		{!j.hasPulumi() && j.readsGitHub(), j.checkPulumiIsNotForgotten},
		{j.signs(), known(errs.notes)},
		{j.signs(), j.checkExtraFiles},
		{j.readsGitHub(), known(errs.remote)},
		{p.remote.history != nil, j.checkHistory},
		{p.remote.history != nil, j.checkToken},
		{p.remote.history != nil, j.checkRemoteTag},
	}
	var faults report.Problems
	for _, check := range checks {
		if check.applies {
			faults = append(faults, report.ProblemsOf(check.run(ctx, p))...)
		}
	}
	if err := errors.Join(ctx.Err(), faults.Err()); err != nil {
		return plan{}, err
	}
	for _, warning := range faults {
		j.reporter.Report(warning)
	}
	if j.publishes() && p.draft && !j.Draft {
		report.Notef(j.reporter, "%s has release.draft, so the release will stay a draft", p.recipe.DraftedBy)
	}
	reportStep(j.reporter, Preflight, "%s %s is ready, for %s %s",
		p.revision.Name, p.revision.Version, report.Count(len(p.recipe.Platforms), "platform"), p.recipe.Source)
	return p, nil
}

// checkDocs judges what the registries will read: the pages at the top of the tagged commit.
func (j job) checkDocs(ctx context.Context, p plan) error {
	top, tagged := j.project.Root, p.revision.tag != ""
	if tagged {
		top = j.repo().Top(ctx)
	}
	faults, err := docs.Faults(top, j.project.Name)
	if tagged && faults.Err() == nil && !hasCommittedDocs(ctx, git.Repo(top)) {
		faults = append(faults, &report.Problem{
			What: "the docs are not in the tagged commit, which is where the registries read them",
			Fix:  "Stop ignoring them, commit them, and move the tag.",
		})
	}
	for _, fault := range faults {
		fault.Warning = fault.Warning || j.Snapshot
	}
	return errors.Join(faults.Join(), err)
}

func hasCommittedDocs(ctx context.Context, top git.Repo) bool {
	listing, _ := top.Run(ctx, "ls-tree", "HEAD", "docs", "website/docs")
	return listing != ""
}

func (j job) checkPlatforms(_ context.Context, p plan) error {
	return rules.JudgePlatforms(p.recipe.Platforms).Join()
}

func (j job) checkLicence(context.Context, plan) error {
	if len(j.project.Licences()) > 0 {
		return nil
	}
	return &report.Problem{
		Warning: true,
		What:    "there is no licence file, so the zips will hold none",
		Fix:     "Add LICENSE to the provider's root.",
	}
}

// GitHub changes other characters in an asset's name, and refuses a file of 2 GiB.
var assetName = regexp.MustCompile(`^[\w+-][\w.+-]*[\w+-]$`)

const maxAssetSize = 2 << 30

func (j job) checkExtraFiles(context.Context, plan) error {
	var problems report.Problems
	taken := map[string]bool{}
	for _, path := range j.project.Settings.Release.ExtraFiles {
		fault := func(what, fix string) {
			problems = append(problems, &report.Problem{
				What:  "this file in release.extra_files " + what,
				Fix:   fix,
				Place: report.Place{File: path},
			})
		}
		info, err := os.Stat(path)
		switch {
		case err != nil || !info.Mode().IsRegular():
			fault("does not exist", "Make it before the release, or take it off the list. Each entry is one file.")
		case info.Size() == 0 || info.Size() >= maxAssetSize:
			fault("is empty, or 2 GiB or more, and GitHub takes neither", "Take it off the list.")
		case !assetName.MatchString(info.Name()):
			fault("has a name that GitHub would change", "Keep to letters, digits, dots, dashes and underscores.")
		case j.makesFileNamed(info.Name()) || taken[strings.ToLower(info.Name())]:
			fault("has the name of another of the release's files", "Rename it.")
		default:
			taken[strings.ToLower(info.Name())] = true
		}
	}
	return problems.Join()
}
