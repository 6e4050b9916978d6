package github

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"

	"github.com/tfdev/tfdev/internal/report"
)

const (
	maxAttempts = 8
	firstPause  = 250 * time.Millisecond
	// GitHub's rate limit starts again each hour.
	longestWait = 65 * time.Minute
)

// errIncomplete is a failure that one more attempt may cure, though GitHub's answer does not say so.
var errIncomplete = errors.New("it did not arrive whole")

// retry runs a call until it passes or fails for good. what completes the sentence "GitHub could not ...".
// The call must be safe to repeat, as a 5xx answer may follow a success.
func (c *Client) retry(ctx context.Context, what string, call func() error) error {
	pause := firstPause
	for attempt := 1; ; attempt++ {
		err := call()
		if err == nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		wait, temporary := retryAfter(err, pause)
		isLastAttempt := c.config.NoRetries || attempt == maxAttempts
		if !temporary || isLastAttempt || wait > longestWait {
			return c.explain(what, err)
		}
		if wait >= time.Second {
			report.Notef(c.config.Reporter, "GitHub could not %s; trying again in %s", what, wait.Round(time.Second))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
		pause *= 2
	}
}

// retryAfter says whether a failure is temporary, and how long to wait: what GitHub asks for, or else the pause.
func retryAfter(err error, pause time.Duration) (wait time.Duration, temporary bool) {
	response := responseOf(err)
	if response == nil {
		// A problem is tfdev's own refusal. Anything else is the network's failure.
		return pause, !isProblem(err)
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if limit, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return max(pause, time.Until(limit.Rate.Reset.Time)+time.Second), true
	}
	status := response.StatusCode
	rateLimited := status == http.StatusTooManyRequests ||
		status == http.StatusForbidden && strings.Contains(err.Error(), "rate limit")
	if rateLimited {
		return time.Minute, true
	}
	return pause, status >= http.StatusInternalServerError || errors.Is(err, errIncomplete)
}

// responseOf returns GitHub's answer, or nil if an error holds none.
func responseOf(err error) *http.Response {
	if limit, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return limit.Response
	}
	if limit, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok {
		return limit.Response
	}
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return refusal.Response
	}
	return nil
}

func isProblem(err error) bool { return errors.As(err, new(*report.Problem)) }

// explain gives the last failure of a call its next step.
func (c *Client) explain(what string, err error) error {
	if isProblem(err) {
		return err
	}
	problem := &report.Problem{
		What:   "GitHub could not " + what,
		Detail: err.Error(),
		Fix:    "Run the release again: it goes on from where it stopped.",
	}
	if _, temporary := retryAfter(err, 0); temporary {
		return problem
	}
	switch responseOf(err).StatusCode {
	case http.StatusUnauthorized:
		problem.Fix = "GITHUB_TOKEN is wrong, or has expired. In Actions, set it to ${{ secrets.GITHUB_TOKEN }}."
	case http.StatusForbidden, http.StatusNotFound:
		problem.Fix = "Check that " + c.config.Repository + " exists, and that the token may write to it. " +
			"In Actions, the job needs `permissions: contents: write`."
	}
	return problem
}
