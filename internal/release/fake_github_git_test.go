package release

import (
	"context"
	"io"
	"net/http"

	"github.com/google/go-github/v93/github"
)

const (
	defaultBranch = "main"
	notAccessible = "Resource not accessible by integration"
)

// git runs git in what has been pushed. A failure gives nothing.
func (h *fakeGitHub) git(args ...string) string {
	out, err := h.origin.Run(context.Background(), args...)
	if err != nil {
		return ""
	}
	return out
}

func (h *fakeGitHub) repository(c call) {
	c.reply(http.StatusOK, github.Repository{DefaultBranch: new(defaultBranch)})
}

func (h *fakeGitHub) object(name string) *github.GitObject {
	hash := h.git("rev-parse", "--verify", name)
	return &github.GitObject{SHA: &hash, Type: new(h.git("cat-file", "-t", hash))}
}

func (h *fakeGitHub) ref(c call) {
	object := h.object("refs/tags/" + c.PathValue("tag"))
	if object.GetSHA() == "" {
		c.refuse(http.StatusNotFound, "Not Found")
		return
	}
	c.reply(http.StatusOK, github.Reference{Object: object})
}

func (h *fakeGitHub) annotatedTag(c call) {
	c.reply(http.StatusOK, github.Tag{Object: h.object(c.PathValue("hash") + "^{}")})
}

func (h *fakeGitHub) commit(c call) {
	hash := h.git("rev-parse", "--verify", c.PathValue("hash")+"^{commit}")
	if hash == "" {
		c.refuse(http.StatusUnprocessableEntity, "No commit found for SHA")
		return
	}
	_, _ = io.WriteString(c.ResponseWriter, hash)
}

// acceptsTarget answers for a release whose target GitHub refuses, whether or not its tag exists: one that it
// does not have, or one that adds or changes a workflow of the default branch's.
func (h *fakeGitHub) acceptsTarget(c call, target string) bool {
	switch {
	case h.git("rev-parse", "--verify", target+"^{commit}") == "":
		c.refuse(http.StatusUnprocessableEntity, "Validation Failed: target_commitish is invalid")
	case h.git("diff", "--name-only", "--diff-filter=AM", defaultBranch, target, "--", ".github/workflows") != "":
		c.refuse(http.StatusForbidden, notAccessible)
	default:
		return true
	}
	return false
}
