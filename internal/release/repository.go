package release

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/report"
)

// A repository is where a release goes.
type repository struct {
	// path is OWNER/NAME, or empty if nothing tells.
	path string
	// host is that of git's remote, if the remote is this repository and has one.
	host string
}

// findRepository goes by the name that Actions gives, or else by the URL of git's remote.
func findRepository(named, remoteURL string) repository {
	var remote repository
	remote.host, remote.path = git.ParseRemote(remoteURL)
	named = strings.TrimSpace(named)
	switch {
	case named == "" || strings.EqualFold(named, remote.path):
		return repository{path: cmp.Or(named, remote.path), host: remote.host}
	case strings.Contains(named, "/"):
		return repository{path: named}
	}
	return repository{}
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
