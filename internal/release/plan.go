package release

import (
	"context"

	"github.com/tfdev/tfdev/internal/release/recipe"
	"github.com/tfdev/tfdev/internal/release/signing"
)

// A plan is all that is known of a release before anything is built.
// A part that this kind of run does not need, or that could not be read, is left empty.
type plan struct {
	revision revision
	recipe   recipe.Recipe
	prebuilt prebuiltZips
	key      *signing.Key
	notes    string
	remote   remote
	// draft says that the release is not to be made public.
	draft bool
}

// planErrors holds what went wrong in reading each part of a plan. Some are only warnings.
type planErrors struct{ revision, recipe, prebuilt, key, notes, remote error }

// readPlan goes on after an error, so that one run reports every fault.
func (j job) readPlan(ctx context.Context, secrets secrets) (p plan, errs planErrors) {
	p.revision, errs.revision = j.findRevision(ctx)
	if j.readsGitHub() {
		p.remote, errs.remote = j.openRemote(ctx, secrets.token, p.revision.tag)
	}
	p.recipe, errs.recipe = j.readRecipe(ctx, p)
	p.draft = j.Draft || p.recipe.DraftedBy != "" && !j.NoDraft
	if j.Prebuilt != "" {
		p.prebuilt, p.recipe, errs.prebuilt = j.readPrebuilt(p.revision, p.recipe)
	}
	if j.signs() {
		p.key, errs.key = j.loadKey(secrets)
		p.notes, errs.notes = j.readNotes(p.revision)
	}
	return p, errs
}

func (j job) readRecipe(ctx context.Context, p plan) (recipe.Recipe, error) {
	r, problems := recipe.Read(ctx, j.project, recipe.Request{
		Stamp:      j.stamp(ctx, p.revision),
		Repository: p.remote.repository,
		Prebuilt:   j.Prebuilt != "",
		Publishes:  j.publishes(),
	}, j.reporter)
	return r, problems.Join()
}

func (j job) stamp(ctx context.Context, rev revision) recipe.Stamp {
	branch, _ := j.repo().Run(ctx, "rev-parse", "--abbrev-ref", "HEAD") // A snapshot needs no repository.
	stamp := recipe.Stamp{
		Names:       rev.Names,
		Module:      j.project.Module,
		Commit:      rev.commit,
		PreviousTag: rev.previous,
		Branch:      branch,
		RemoteURL:   j.repo().Remote(ctx),
		Date:        rev.date,
		Snapshot:    j.Snapshot,
	}
	// Any other run refuses a tree that is not clean.
	stamp.Dirty = j.Snapshot && j.checkClean(ctx, plan{revision: rev}) != nil
	return stamp
}

// isFirstRelease goes by GitHub's releases or, where those were not read, by the tags.
func (p plan) isFirstRelease() bool {
	if p.remote.history != nil {
		return p.remote.history.IsFirst()
	}
	return p.revision.isOnlyVersion
}
