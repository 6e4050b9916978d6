package git

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	pathInURL = regexp.MustCompile(`[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$`)
	// hostInSCP matches git's short form, USER@HOST:PATH. One letter would be a drive.
	hostInSCP = regexp.MustCompile(`^(?:[^@/]+@)?([^:/]{2,}):`)
)

// ParseRemote gives the host of a remote's URL, in lower case, and the OWNER/NAME that it ends in.
// A folder has no host. A URL with no such end gives neither.
func ParseRemote(remoteURL string) (host, path string) {
	match := pathInURL.FindStringSubmatch(remoteURL)
	if match == nil {
		return "", ""
	}
	return strings.ToLower(hostOf(remoteURL)), match[1]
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
