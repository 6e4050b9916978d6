package release

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// A repository is where a release goes.
type repository struct {
	// path is OWNER/NAME, or empty if nothing tells.
	path string
	// host is that of git's remote, if the remote is this repository and has one.
	host string
}

var (
	pathInURL = regexp.MustCompile(`[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$`)
	// hostInSCP matches git's short form, USER@HOST:PATH. One letter would be a drive.
	hostInSCP = regexp.MustCompile(`^(?:[^@/]+@)?([^:/]{2,}):`)
)

// findRepository goes by the name that Actions gives, or else by the URL of git's remote.
func findRepository(named, remoteURL string) repository {
	var remote repository
	if match := pathInURL.FindStringSubmatch(remoteURL); match != nil {
		remote = repository{path: match[1], host: strings.ToLower(hostOf(remoteURL))}
	}
	named = strings.TrimSpace(named)
	switch {
	case named == "" || strings.EqualFold(named, remote.path):
		return repository{path: cmp.Or(named, remote.path), host: remote.host}
	case strings.Contains(named, "/"):
		return repository{path: named}
	}
	return repository{}
}

func hostOf(remoteURL string) string {
	if parsed, err := url.Parse(remoteURL); err == nil && strings.Contains(remoteURL, "://") {
		return parsed.Hostname()
	}
	if match := hostInSCP.FindStringSubmatch(remoteURL); match != nil {
		return match[1]
	}
	return ""
}

// checkHost keeps another server's token from github.com, which is where it goes if no API is named.
func (r repository) checkHost(api string) *report.Problem {
	if api != "" || slices.Contains([]string{"", "github.com", "www.github.com", "ssh.github.com"}, r.host) {
		return nil
	}
	return &report.Problem{
		What: "the repository is on " + r.host + ", so its token was not sent to github.com",
		Fix: "Set GITHUB_API_URL: to https://" + r.host + "/api/v3 for GitHub Enterprise Server, " +
			"or to https://api.github.com if that name is an SSH alias. The public registries read only github.com.",
	}
}
