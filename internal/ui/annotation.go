package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// annotation is the workflow command that shows a problem on a run's page and in a pull request.
func annotation(p *report.Problem) string {
	command := "::error"
	if p.Warning {
		command = "::warning"
	}
	if file, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), p.File); err == nil && p.File != "" {
		command += " file=" + escapeProperty.Replace(filepath.ToSlash(file))
		if p.Line > 0 {
			command += fmt.Sprintf(",line=%d", p.Line)
		}
	}
	parts := slices.Concat([]string{p.What}, p.Objects, []string{p.Detail, p.Fix})
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return command + "::" + escapeMessage.Replace(strings.Join(parts, "\n"))
}
