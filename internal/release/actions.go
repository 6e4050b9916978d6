package release

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
)

// pushedTag returns the tag that a GitHub Actions workflow runs for, or nothing.
func pushedTag() string {
	// The name alone may be a branch's, or a pull request's.
	if os.Getenv("GITHUB_REF_TYPE") != "tag" {
		return ""
	}
	return os.Getenv("GITHUB_REF_NAME")
}

// tellActions gives GitHub Actions the step's outputs and its summary. Elsewhere it does nothing.
func tellActions(result Released, tag string) (err error) {
	if path := os.Getenv("GITHUB_OUTPUT"); path != "" {
		err = appendTo(path, stepOutputs(result, tag))
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		err = errors.Join(err, appendTo(path, stepSummary(result)))
	}
	return err
}

func stepOutputs(r Released, tag string) string {
	var text strings.Builder
	for _, output := range []struct{ name, value string }{
		{"version", r.Version},
		{"tag", tag},
		{"state", string(r.State)},
		{"dist", r.Dir},
		{"paths", strings.Join(r.Files, "\n")},
		{"url", r.URL},
	} {
		if strings.ContainsAny(output.value, "\r\n") {
			delimiter := rand.Text()
			fmt.Fprintf(&text, "%s<<%s\n%s\n%s\n", output.name, delimiter, output.value, delimiter)
		} else {
			fmt.Fprintf(&text, "%s=%s\n", output.name, output.value)
		}
	}
	return text.String()
}

// stepSummary is Markdown. The name and the version hold nothing that it would read as markup.
func stepSummary(r Released) string {
	var text strings.Builder
	fmt.Fprintf(&text, "## %s%s %s: %s\n\n", plugin.Prefix, r.Name, r.Version, r.State)
	text.WriteString("| File | SHA-256 |\n|---|---|\n")
	for _, path := range r.Files {
		sum, _ := plugin.Sum(path)
		fmt.Fprintf(&text, "| `%s` | `%s` |\n", filepath.Base(path), sum)
	}
	return text.String() + "\n" + strings.Join(r.firstSteps(), "\n") + "\n"
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
