package acctest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

const (
	keptLines  = 2000 // TF_LOG makes a test print megabytes
	shownLines = 20
)

// An output is the end of what one test printed.
type output struct {
	lines   []string
	partial string // go test splits a long line over several events
}

var (
	// goTestLine matches blank lines, and those in which go test itself says that a test starts or ends.
	goTestLine = regexp.MustCompile(`^\s*(=== (RUN|PAUSE|CONT|NAME)|--- (PASS|FAIL|SKIP):|(PASS|FAIL)(\s|$)|$)`)
	// messageLine matches the first line of a t.Log or t.Error: its file, its line number and its text.
	messageLine = regexp.MustCompile(`^\s+(\S.*\.go):(\d+): ?(.*)$`)
	// frameLine matches the file and the line number of a call in a stack.
	frameLine = regexp.MustCompile(`^\t(\S.*\.go):(\d+)`)
)

func (o *output) add(text string) {
	line, whole := strings.CutSuffix(o.partial+text, "\n")
	if !whole {
		o.partial = line
		return
	}
	o.partial = ""
	if len(o.lines) == 2*keptLines {
		o.lines = slices.Delete(o.lines, 0, keptLines)
	}
	if !goTestLine.MatchString(line) {
		o.lines = append(o.lines, strings.TrimRight(line, "\r"))
	}
}

func (o *output) lastMessage() string {
	for _, line := range slices.Backward(o.lines) {
		if match := messageLine.FindStringSubmatch(line); match != nil {
			return match[3]
		}
	}
	return ""
}

// problem shows the start of a panic, or else the test's last messages, at their place in the provider.
func (o *output) problem(root, what string) *report.Problem {
	lines, placePattern := o.lastMessages(), messageLine
	panicStart := slices.IndexFunc(o.lines, func(line string) bool { return strings.HasPrefix(line, "panic: ") })
	panicked := panicStart >= 0
	if panicked {
		lines, placePattern = o.lines[panicStart:], frameLine
	}

	p := &report.Problem{What: what}
	var detail []string
	for _, line := range lines {
		match := placePattern.FindStringSubmatch(line)
		isInProvider := match != nil && strings.HasPrefix(filepath.Clean(match[1]), root+string(filepath.Separator))
		if isInProvider && p.File == "" {
			source, _ := os.ReadFile(match[1])
			number, _ := strconv.Atoi(match[2])
			p.Place = report.At(filepath.Clean(match[1]), source, number, 0)
			if !panicked {
				line = match[3] // The problem shows the place already.
			}
		}
		detail = append(detail, strings.ReplaceAll(strings.TrimLeft(line, " "), filepath.ToSlash(root)+"/", ""))
	}
	if len(detail) > shownLines {
		detail = append(detail[:shownLines], "…")
	}
	p.Detail = strings.Join(detail, "\n")
	return p
}

// lastMessages returns the last lines. If those are all inside one long message, it returns that from its start,
// since the first line says what went wrong.
func (o *output) lastMessages() []string {
	from := max(0, len(o.lines)-shownLines)
	if slices.ContainsFunc(o.lines[from:], messageLine.MatchString) {
		return o.lines[from:]
	}
	for i, line := range slices.Backward(o.lines[:from]) {
		if messageLine.MatchString(line) {
			return o.lines[i:]
		}
	}
	return o.lines[from:]
}
