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
}

// planErrors holds what went wrong in reading each part of a plan. Some are only warnings.
type planErrors struct{ revision, recipe, prebuilt, key, notes, remote error }

// readPlan goes on after an error, so that one run reports every fault.
func (j job) readPlan(ctx context.Context, secrets secrets) (p plan, errs planErrors) {
	p.revision, errs.revision = j.findRevision(ctx)
	p.recipe, errs.recipe = j.readRecipe(ctx, p.revision)
	if j.Prebuilt != "" {
		p.prebuilt, p.recipe, errs.prebuilt = j.readPrebuilt(p.revision, p.recipe)
	}
	if j.signs() {
		p.key, errs.key = j.loadKey(secrets)
		p.notes, errs.notes = j.readNotes(p.revision)
	}
	if j.readsGitHub() {
		p.remote, errs.remote = j.openRemote(ctx, secrets.token, p.revision.tag)
	}
	return p, errs
}

func (j job) readRecipe(ctx context.Context, rev revision) (recipe.Recipe, error) {
	r, problems := recipe.Read(ctx, j.project, j.Prebuilt != "", j.reporter)
	return r, append(problems, r.CheckLdflags(j.stamp(rev))...).Join()
}

func (j job) stamp(rev revision) recipe.Stamp {
	return recipe.Stamp{
		Names:       rev.Names,
		Module:      j.project.Module,
		Commit:      rev.commit,
		PreviousTag: rev.previous,
		Date:        rev.date,
		Snapshot:    j.Snapshot,
	}
}

// isFirstRelease goes by GitHub's releases or, where those were not read, by the tags.
func (p plan) isFirstRelease() bool {
	if p.remote.history != nil {
		return p.remote.history.IsFirst()
	}
	return p.revision.isOnlyVersion
}
