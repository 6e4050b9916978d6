package release

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/asset"
	"github.com/tfdev/tfdev/internal/release/github"
	"github.com/tfdev/tfdev/internal/release/signing"
	"github.com/tfdev/tfdev/internal/report"
)

// A remote is the repository on GitHub. Each field is empty if it could not be had.
type remote struct {
	// repository is OWNER/NAME.
	repository string
	client     *github.Client
	history    *github.History
}

// openRemote tries the token by listing the releases. A dry run needs neither, so it is only warned.
func (j job) openRemote(ctx context.Context, token, tag string) (remote, error) {
	found, api := findRepository(os.Getenv("GITHUB_REPOSITORY"), j.repo().Remote(ctx)), os.Getenv("GITHUB_API_URL")
	r := remote{repository: found.path}
	if token == "" {
		return r, &report.Problem{
			Warning: j.DryRun,
			What:    "there is no token to publish with: GITHUB_TOKEN is empty or not set",
			Fix:     "In Actions, give the step `GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}` under env.",
		}
	}
	if r.repository == "" || tag == "" {
		return r, nil
	}
	if problem := found.checkHost(api); problem != nil {
		problem.Warning = j.DryRun
		return r, problem
	}
	var err error
	r.client, err = github.New(github.Config{
		API:        api,
		Repository: r.repository,
		Token:      token,
		NoRetries:  j.DryRun,
		Reporter:   j.reporter,
	})
	if err != nil {
		return r, &report.Problem{
			What:   "GITHUB_API_URL is not usable",
			Detail: err.Error(),
			Fix:    "Correct it, or unset it.",
		}
	}
	r.history, err = r.client.History(ctx, tag)
	return r, j.onlyWarnDryRun(err)
}

// onlyWarnDryRun is for a fault that keeps a release from GitHub, where a dry run is not going.
func (j job) onlyWarnDryRun(err error) error {
	problems := report.ProblemsOf(err)
	for _, problem := range problems {
		problem.Warning = problem.Warning || j.DryRun
	}
	return problems.Join()
}

func (j job) checkToken(ctx context.Context, p plan) error {
	return j.onlyWarnDryRun(p.remote.client.CheckWrite(ctx, p.revision.tag))
}

// checkRemoteTag makes sure that the release will stand for the commit that is built.
func (j job) checkRemoteTag(ctx context.Context, p plan) error {
	tag := p.revision.tag
	pushed, err := p.remote.client.CheckTag(ctx, tag, p.revision.commit)
	if pushed || err != nil {
		return j.onlyWarnDryRun(err)
	}
	return &report.Problem{
		Warning: true,
		What:    "GitHub does not have the tag " + tag + ", and will be asked to make it",
		Detail:  "It refuses a token from Actions if the commit's workflows differ from the default branch's.",
		Fix:     "Push it first: git push origin " + tag,
	}
}

func (j job) checkRepositoryName(_ context.Context, p plan) error {
	repository, want := p.remote.repository, plugin.Prefix+j.project.Name
	if repository == "" {
		return &report.Problem{
			What: "cannot tell which GitHub repository this is",
			Fix:  "Add it as a remote (git remote add origin URL), or set GITHUB_REPOSITORY=OWNER/" + want + ".",
		}
	}
	if _, name, _ := strings.Cut(repository, "/"); name != want {
		return &report.Problem{
			What:   fmt.Sprintf("the repository is %s, but the registries need it to be called %s", repository, want),
			Detail: "They take the provider's name from the repository's, which must be in lower case.",
			Fix:    "Rename the repository on GitHub, or the provider with `tfdev rename provider`.",
		}
	}
	return nil
}

// checkHistory holds the release against those that are on GitHub.
func (j job) checkHistory(ctx context.Context, p plan) error {
	history, tag := p.remote.history, p.revision.tag
	if history.IsPublished(p.revision.Names) {
		return github.AlreadyPublished(tag)
	}
	if history.IsPublic() && p.draft {
		return &report.Problem{
			What: tag + " is public already, with no files, so uploading them would publish it for good",
			Fix:  "Turn it into a draft on its page, or pass --draft=false.",
		}
	}
	previous := history.Previous()
	if previous == nil {
		return nil
	}
	return errors.Join(checkSamePlatforms(p, *previous), checkSameKey(ctx, p, *previous))
}

func checkSamePlatforms(p plan, previous github.Shipped) error {
	dropped := asset.Missing(previous.Platforms(p.revision.Name), p.recipe.Platforms)
	if len(dropped) == 0 {
		return nil
	}
	return &report.Problem{
		Warning: true,
		What:    previous.Tag + " had platforms that this release lacks, whose users cannot upgrade",
		Objects: dropped,
		Fix:     "To keep them, list every platform under release.platforms in tfdev.yaml.",
	}
}

// checkSameKey warns of the commonest refused signature.
// No API says which keys are registered, but the previous release's was.
func checkSameKey(ctx context.Context, p plan, previous github.Shipped) error {
	if p.key == nil {
		return nil
	}
	// This is only advice, so a failed download counts as no signature.
	signature, _ := p.remote.client.Signature(ctx, previous, signing.MaxSize)
	issuer, isSignature := signing.Issuer(signature)
	if !isSignature {
		return nil
	}
	if _, isOurs := p.key.Keyring().Only(issuer); isOurs {
		return nil
	}
	return &report.Problem{
		Warning: true,
		What:    fmt.Sprintf("%s was signed by another key, %016X", previous.Tag, issuer),
		Fix:     "Register " + p.key.ID() + " with both registries before this version goes public, or they refuse it.",
	}
}
