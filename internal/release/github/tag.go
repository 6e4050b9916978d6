package github

import (
	"context"
	"fmt"
	"net/http"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/report"
)

// CheckTag reports whether GitHub has the tag. It fails if the tag is on another commit there,
// or if GitHub lacks the commit too, and so could not make the tag.
func (c *Client) CheckTag(ctx context.Context, tag, commit string) (pushed bool, _ error) {
	err := c.retry(ctx, "look up the tag", func() error {
		theirs, err := c.taggedCommit(ctx, tag)
		pushed = theirs != ""
		switch {
		case err != nil || theirs == commit:
			return err
		case pushed:
			return &report.Problem{
				What: fmt.Sprintf("on GitHub the tag %s is on the commit %s, but HEAD is %s",
					tag, git.Short(theirs), git.Short(commit)),
				Detail: "The release would hold executables of another commit than its source and its docs.",
				Fix: "Check out GitHub's tag, after `git fetch --force --tags`; or tag this commit with a new version, " +
					"and push that.",
			}
		}
		_, _, err = c.service.GetCommitSHA1(ctx, c.owner, c.name, commit, "")
		// The 409 is an empty repository's.
		if hasStatus(err, http.StatusNotFound, http.StatusConflict, http.StatusUnprocessableEntity) {
			return &report.Problem{
				What: fmt.Sprintf("GitHub has neither the tag %s nor its commit, %s", tag, git.Short(commit)),
				Fix:  "Push it: git push origin " + tag,
			}
		}
		return err
	})
	return pushed, err
}

// taggedCommit returns the commit that a tag is on at GitHub, or nothing if there is no such tag.
func (c *Client) taggedCommit(ctx context.Context, tag string) (string, error) {
	ref, _, err := c.git.GetRef(ctx, c.owner, c.name, "tags/"+tag)
	if hasStatus(err, http.StatusNotFound, http.StatusConflict) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	// An annotated tag is an object of its own, which may name another.
	object := ref.GetObject()
	for object.GetType() == "tag" {
		annotated, _, err := c.git.GetTag(ctx, c.owner, c.name, object.GetSHA())
		if err != nil {
			return "", err
		}
		object = annotated.GetObject()
	}
	return object.GetSHA(), nil
}

// target returns a release's target_commitish, which is nil if GitHub has the tag.
//
// GitHub needs it only to make a tag. But if that commit's workflows differ from the default branch's, it refuses
// any token that may not change workflows, as one from Actions never may. It does so even if the tag is there.
func (c *Client) target(ctx context.Context, version Version) (*string, error) {
	pushed, err := c.CheckTag(ctx, version.Tag, version.Commit)
	if pushed || err != nil {
		return nil, err
	}
	return &version.Commit, nil
}

// cannotTag explains GitHub's refusal of a target.
func cannotTag(tag string, refusal error) error {
	return &report.Problem{
		What:   "GitHub does not let this token make the tag " + tag,
		Detail: refusal.Error(),
		Fix: "It refuses when the commit's workflows differ from the default branch's. " +
			"Push the tag (git push origin " + tag + "), and run the release again.",
	}
}
