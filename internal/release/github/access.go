package github

import (
	"context"
	"net/http"
	"slices"

	gh "github.com/google/go-github/v93/github"

	"github.com/tfdev/tfdev/internal/report"
)

// CheckWrite fails if GitHub says that the token may not write releases. It changes nothing.
//
// A repository's permissions field does not tell for an Actions token. So this asks for generated notes,
// which GitHub saves nowhere, and yet gives only to a token with contents: write.
func (c *Client) CheckWrite(ctx context.Context, tag string) error {
	return c.retry(ctx, "check the token", func() error {
		_, _, err := c.service.GenerateReleaseNotes(ctx, c.owner, c.name, gh.GenerateNotesRequest{TagName: tag})
		if !isForbidden(err) {
			return nil // Any other failure is about the notes, which are not wanted.
		}
		return &report.Problem{
			What:   "the token may not write to " + c.config.Repository,
			Detail: err.Error(),
			Fix:    "In Actions, the job needs `permissions: contents: write`. A personal token needs that access too.",
		}
	})
}

// isForbidden reports whether GitHub refused for want of a permission. It often hides that behind a 404.
func isForbidden(err error) bool {
	if !hasStatus(err, http.StatusForbidden, http.StatusNotFound) {
		return false
	}
	_, isRateLimit := retryAfter(err, 0)
	return !isRateLimit
}

func hasStatus(err error, codes ...int) bool {
	response := responseOf(err)
	return response != nil && slices.Contains(codes, response.StatusCode)
}
