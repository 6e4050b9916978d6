package release

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfdev/tfdev/internal/report"
)

// GitHub refuses a longer body.
const maxNotes = 125_000

func (j *job) readNotes(context.Context) error {
	path := j.NotesFile
	entries, _ := os.ReadDir(j.project.Root)
	for _, entry := range entries {
		if path == "" && strings.EqualFold(entry.Name(), "CHANGELOG.md") {
			path = filepath.Join(j.project.Root, entry.Name())
		}
	}
	if path == "" {
		return nil
	}
	data, err := readSmall(path, 64<<20)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	if err != nil {
		return &report.Problem{What: "cannot read the release's notes", Detail: err.Error(), Fix: "Correct --notes-file."}
	}
	if j.notes = strings.ReplaceAll(string(data), "\r\n", "\n"); j.NotesFile == "" {
		j.notes = changelogEntry(j.notes, j.Version)
	}
	switch j.notes = strings.TrimSpace(j.notes); {
	case utf8.RuneCountInString(j.notes) > maxNotes:
		return &report.Problem{What: "the release's notes are longer than the 125,000 characters that GitHub takes", Fix: "Give shorter ones with --notes-file.", Place: report.Place{File: path}}
	case j.notes == "" && j.NotesFile == "" && j.tag != "":
		return &report.Problem{Warning: true, What: "the changelog has no entry for " + j.Version + ", so the release gets no notes", Fix: "Add a heading with the version, or use --notes-file.", Place: report.Place{File: path}}
	}
	return nil
}

var (
	heading        = regexp.MustCompile(`^(#+)\s`)
	headingVersion = regexp.MustCompile(`\d+\.\d+\.\d+(?:[-+][0-9A-Za-z.+-]*[0-9A-Za-z])?`)
)

// changelogEntry returns the text under the heading whose first version is this one.
func changelogEntry(changelog, version string) string {
	var entry strings.Builder
	depth, fenced := 0, false
	for line := range strings.Lines(changelog) {
		fenced = fenced != strings.HasPrefix(line, "```")
		match, named := heading.FindStringSubmatch(line), headingVersion.FindString(line)
		isHeading := match != nil && !fenced
		switch {
		case depth == 0 && isHeading && named == version:
			depth = len(match[1])
		case depth == 0:
		// Some tools give a patch release a deeper heading than the minor one before it.
		case isHeading && (len(match[1]) < depth || named != "" && strings.HasPrefix(strings.TrimLeft(line, "# [vV"), named) || len(match[1]) == depth && depth < 3):
			return entry.String()
		default:
			entry.WriteString(line)
		}
	}
	return entry.String()
}
