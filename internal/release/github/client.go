// Package github publishes a release's files on GitHub, and reads the releases that are there already.
package github

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"

	"github.com/tfdev/tfdev/internal/report"
)

const (
	// A request may be the upload of a large zip.
	requestTimeout = 15 * time.Minute
	pageSize       = 100
)

// Config says which repository to reach, and how.
type Config struct {
	// API is the address of GitHub's API. If it is empty, github.com's is used.
	API string
	// Repository is OWNER/NAME.
	Repository string
	Token      string
	// NoRetries gives up on a request at its first failure.
	NoRetries bool
	Reporter  report.Reporter
}

// A Client works on one repository's releases.
type Client struct {
	config      Config
	owner, name string
	service     *gh.RepositoriesService
	git         *gh.GitService
}

// New makes a client. It sends no request.
func New(config Config) (*Client, error) {
	config.API = cmp.Or(config.API, "https://api.github.com")
	return newClient(config, config.API)
}

// newClient makes a client that may also send the token to the host of uploadURL. Only a release names that host.
func newClient(config Config, uploadURL string) (*Client, error) {
	uploads, err := url.Parse(uploadURL)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(config.API, "https:") && uploads.Scheme != "https" {
		return nil, fmt.Errorf("GitHub asked for uploads without TLS, to %s", uploads.Host)
	}
	client, err := gh.NewClient(
		gh.WithURLs(&config.API, new(uploads.Scheme+"://"+uploads.Host)),
		gh.WithAuthToken(config.Token),
		gh.WithUserAgent("tfdev"),
		gh.WithTimeout(requestTimeout),
		gh.WithDisableRateLimitCheck(),
	)
	if err != nil {
		return nil, err
	}
	owner, name, _ := strings.Cut(config.Repository, "/")
	return &Client{config: config, owner: owner, name: name, service: client.Repositories, git: client.Git}, nil
}

// releases lists them all, since asking by tag does not find a draft.
func (c *Client) releases(ctx context.Context) ([]*gh.RepositoryRelease, error) {
	return collect(c.service.ListReleasesIter(ctx, c.owner, c.name, &gh.ListOptions{PerPage: pageSize}))
}

func (c *Client) assets(ctx context.Context, release *gh.RepositoryRelease) ([]*gh.ReleaseAsset, error) {
	return collect(c.service.ListReleaseAssetsIter(ctx, c.owner, c.name, release.ID, &gh.ListOptions{PerPage: pageSize}))
}

func (c *Client) download(ctx context.Context, file *gh.ReleaseAsset, to io.Writer) error {
	// GitHub redirects to its storage, which must not be sent the token.
	anonymous := &http.Client{Timeout: requestTimeout}
	content, _, err := c.service.DownloadReleaseAsset(ctx, c.owner, c.name, file.GetID(), anonymous)
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(to, content)
	return err
}

func collect[T any](items iter.Seq2[T, error]) (all []T, _ error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}
