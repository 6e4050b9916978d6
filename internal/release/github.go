package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/tfdev/tfdev/internal/report"
)

const (
	attempts    = 8
	firstPause  = 250 * time.Millisecond
	longestWait = 65 * time.Minute
	// A request may be the upload of a large zip.
	requestTimeout = 15 * time.Minute
)

// A hub is one repository on GitHub.
type hub struct {
	*github.RepositoriesService
	owner, name string
	api, token  string
	attempts    int
	r           report.Reporter
}

func newHub(repository, token string, r report.Reporter) (*hub, error) {
	h := &hub{api: cmp.Or(os.Getenv("GITHUB_API_URL"), "https://api.github.com"), token: token, attempts: attempts, r: r}
	h.owner, h.name, _ = strings.Cut(repository, "/")
	return h, h.connect(h.api)
}

// connect lets the client send the token to the host that takes uploads, which only a release names.
func (h *hub) connect(uploadURL string) error {
	uploads, err := url.Parse(uploadURL)
	if err != nil {
		return err
	}
	if strings.HasPrefix(h.api, "https:") && uploads.Scheme != "https" {
		return fmt.Errorf("GitHub asked for uploads without TLS, to %s", uploads.Host)
	}
	client, err := github.NewClient(
		github.WithURLs(&h.api, new(uploads.Scheme+"://"+uploads.Host)), github.WithAuthToken(h.token), github.WithUserAgent("tfdev"),
		github.WithTimeout(requestTimeout), github.WithDisableRateLimitCheck(),
	)
	if err == nil {
		h.RepositoriesService = client.Repositories
	}
	return err
}

// errAgain is a failure that one more attempt may cure, though GitHub's answer does not say so.
var errAgain = errors.New("it did not arrive whole")

// retry runs a call until it passes or fails for good. The call must be safe to repeat: a 5xx may follow a success.
func (h *hub) retry(ctx context.Context, what string, call func() error) error {
	for attempt, pause := 1, firstPause; ; attempt, pause = attempt+1, pause*2 {
		err := call()
		if err == nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		wait, passing := patience(err, pause)
		if !passing || attempt >= h.attempts || wait > longestWait {
			return h.explain(what, err)
		}
		if wait >= time.Second {
			report.Notef(h.r, "GitHub could not %s; trying again in %s", what, wait.Round(time.Second))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

func responseOf(err error) *http.Response {
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return limit.Response
	}
	if limit, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		return limit.Response
	}
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return refusal.Response
	}
	return nil
}

// patience says whether a failure will pass, and how long to wait, in the order that GitHub asks for.
func patience(err error, pause time.Duration) (wait time.Duration, passing bool) {
	response := responseOf(err)
	if response == nil {
		return pause, !errors.As(err, new(*report.Problem))
	}
	status := response.StatusCode
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return max(pause, time.Until(limit.Rate.Reset.Time)+time.Second), true
	}
	if status == http.StatusTooManyRequests || status == http.StatusForbidden && strings.Contains(err.Error(), "rate limit") {
		return time.Minute, true
	}
	return pause, status >= 500 || errors.Is(err, errAgain)
}

func (h *hub) explain(what string, err error) error {
	if errors.As(err, new(*report.Problem)) {
		return err
	}
	problem := &report.Problem{What: "GitHub could not " + what, Detail: err.Error(), Fix: "Run the release again: it goes on from where it stopped."}
	if _, passing := patience(err, 0); !passing {
		switch responseOf(err).StatusCode {
		case http.StatusUnauthorized:
			problem.Fix = "GITHUB_TOKEN is wrong, or has expired. In Actions, set it to ${{ secrets.GITHUB_TOKEN }}."
		case http.StatusForbidden, http.StatusNotFound:
			problem.Fix = fmt.Sprintf("Check that %s/%s exists, and that the token may write to it. In Actions, the job needs `permissions: contents: write`.", h.owner, h.name)
		}
	}
	return problem
}

func allPages[T any](list func(*github.ListOptions) ([]T, *github.Response, error)) (all []T, err error) {
	for opts := (&github.ListOptions{PerPage: 100}); ; {
		page, response, err := list(opts)
		if all = append(all, page...); err != nil || response.NextPage == 0 {
			return all, err
		}
		opts.Page = response.NextPage
	}
}

// releases lists them all, since asking by tag does not find a draft.
func (h *hub) releases(ctx context.Context) ([]*github.RepositoryRelease, error) {
	return allPages(func(opts *github.ListOptions) ([]*github.RepositoryRelease, *github.Response, error) {
		return h.ListReleases(ctx, h.owner, h.name, opts)
	})
}

func (h *hub) assets(ctx context.Context, release *github.RepositoryRelease) ([]*github.ReleaseAsset, error) {
	return allPages(func(opts *github.ListOptions) ([]*github.ReleaseAsset, *github.Response, error) {
		return h.ListReleaseAssets(ctx, h.owner, h.name, release.ID, opts)
	})
}
