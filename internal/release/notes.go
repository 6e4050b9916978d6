package release

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

const (
	// GitHub refuses a longer body.
	maxNotesLength   = 125_000
	maxChangelogSize = 64 * textfile.MiB
)

// readNotes returns the text of --notes-file, or else the version's entry in the changelog.
func (j job) readNotes(rev revision) (string, error) {
	path, fromChangelog := j.NotesFile, j.NotesFile == ""
	if fromChangelog {
		path = findChangelog(j.project.Root)
	}
	if path == "" {
		return "", nil
	}
	text, err := textfile.Read(path, maxChangelogSize)
	if err != nil {
		return "", &report.Problem{
			What:   "cannot read the release's notes",
			Detail: err.Error(),
			Fix:    "Correct --notes-file.",
		}
	}
	notes := strings.ReplaceAll(string(text), "\r\n", "\n")
	if fromChangelog {
		notes = changelogEntry(notes, rev.Version)
	}
	notes = strings.TrimSpace(notes)
	switch {
	case utf8.RuneCountInString(notes) > maxNotesLength:
		return "", &report.Problem{
			What:  "the release's notes are longer than the 125,000 characters that GitHub takes",
			Fix:   "Give shorter ones with --notes-file.",
			Place: report.Place{File: path},
		}
	case notes == "" && fromChangelog && rev.tag != "":
		return "", &report.Problem{
			Warning: true,
			What:    "the changelog has no entry for " + rev.Version + ", so the release gets no notes",
			Fix:     "Add a heading with the version, or use --notes-file.",
			Place:   report.Place{File: path},
		}
	}
	return notes, nil
}

func findChangelog(root string) string {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), "CHANGELOG.md") {
			return filepath.Join(root, entry.Name())
		}
	}
	return ""
}

// changelogEntry returns the text under the heading whose first version is this one.
func changelogEntry(changelog, version string) string {
	var entry strings.Builder
	var opening *heading
	inCodeBlock := false
	for line := range strings.Lines(changelog) {
		if strings.HasPrefix(line, "```") {
			inCodeBlock = !inCodeBlock
		}
		h, isHeading := parseHeading(line)
		isHeading = isHeading && !inCodeBlock
		if opening == nil {
			if isHeading && h.version == version {
				opening = &h
			}
			continue
		}
		if isHeading && h.ends(*opening) {
			break
		}
		entry.WriteString(line)
	}
	return entry.String()
}

// A heading is one in a changelog.
type heading struct {
	// level is the number of # signs.
	level int
	// version is the first that it names, if any.
	version           string
	startsWithVersion bool
}

var (
	headingMark    = regexp.MustCompile(`^(#+)\s`)
	headingVersion = regexp.MustCompile(`\d+\.\d+\.\d+(?:[-+][0-9A-Za-z.+-]*[0-9A-Za-z])?`)
)

func parseHeading(line string) (heading, bool) {
	mark := headingMark.FindStringSubmatch(line)
	if mark == nil {
		return heading{}, false
	}
	version := headingVersion.FindString(line)
	return heading{
		level:             len(mark[1]),
		version:           version,
		startsWithVersion: version != "" && strings.HasPrefix(strings.TrimLeft(line, "# [vV"), version),
	}, true
}

// ends reports whether a heading is past the entry that began with opening.
// Some tools give a patch release level 3, which its own sections, such as "Fixed", have too.
func (h heading) ends(opening heading) bool {
	const sectionLevel = 3
	return h.startsWithVersion || h.level < opening.level || h.level == opening.level && h.level < sectionLevel
}
