package service

import (
	"io"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/secret"
)

// createLog gives a program a file, not a pipe, as it or what it starts may outlive tfdev.
func createLog(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
}

func seeLog(path string) string { return "All its output is in " + path + "." }

// How much of a log's end is shown, at most.
const (
	shownLines = 15
	shownBytes = 16 << 10
)

var colour = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)

// logEnd returns the last lines of a log, and hides the secrets that they name as such.
func logEnd(path string, r report.Reporter) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	// In a shorter file the seek fails, and all is read.
	skipped, _ := file.Seek(-shownBytes, io.SeekEnd)
	data, _ := io.ReadAll(io.LimitReader(file, shownBytes))
	text := strings.ReplaceAll(colour.ReplaceAllString(string(data), ""), "\r\n", "\n")
	if skipped > 0 {
		// Half a line may start with half a secret, which would not be masked.
		_, text, _ = strings.Cut(text, "\n")
	}
	r.Hide(secret.Labelled(text, nil)...)
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-shownLines):], "\n")
}

// secretName is wider than elsewhere: a server's own keys go by names such as --master-key.
var secretName = regexp.MustCompile(`(?i)(key|token|secret|pass|passwd|password|passphrase)$`)

// hideSecrets hides those in the settings of the service and the hooks.
func hideSecrets(s project.Settings, r report.Reporter) {
	for _, words := range [][]string{s.Service.Run, s.Service.Env, {s.Service.Ready}, s.Hooks.Setup, s.Hooks.Teardown} {
		r.Hide(secretsIn(words)...)
	}
}

// secretsIn finds them in arguments and variables: NAME=value, --name=value, --name value, and a URL's password.
func secretsIn(words []string) (secrets []string) {
	for i, word := range words {
		name, value, assigns := strings.Cut(word, "=")
		valueFollows := !assigns && strings.HasPrefix(word, "-") && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-")
		if valueFollows {
			value = words[i+1]
		}
		if value != "" && secretName.MatchString(name) {
			secrets = append(secrets, value)
		}
		for _, text := range []string{word, value} {
			if u, err := url.Parse(text); err == nil {
				if password, given := u.User.Password(); given {
					secrets = append(secrets, password)
				}
			}
		}
	}
	return secrets
}
