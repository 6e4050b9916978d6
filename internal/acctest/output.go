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
	framing = regexp.MustCompile(`^\s*(=== (RUN|PAUSE|CONT|NAME)|--- (PASS|FAIL|SKIP):|(PASS|FAIL)(\s|$)|$)`)
	message = regexp.MustCompile(`^\s+(\S.*\.go):(\d+): ?(.*)$`)
	frame   = regexp.MustCompile(`^\t(\S.*\.go):(\d+)`)
)

func (o *output) add(text string) {
	line, whole := strings.CutSuffix(o.partial+text, "\n")
	if o.partial = ""; !whole {
		o.partial = line
		return
	}
	if len(o.lines) == 2*keptLines {
		o.lines = slices.Delete(o.lines, 0, keptLines)
	}
	if !framing.MatchString(line) {
		o.lines = append(o.lines, strings.TrimRight(line, "\r"))
	}
}

func (o *output) lastMessage() string {
	for _, line := range slices.Backward(o.lines) {
		if match := message.FindStringSubmatch(line); match != nil {
			return match[3]
		}
	}
	return ""
}

// problem shows the start of a panic, or else the test's last messages, at their place in the provider.
func (o *output) problem(root, what string) *report.Problem {
	p := &report.Problem{What: what}
	lines, place := o.lines, message
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "panic: ") }); i >= 0 {
		lines, place = lines[i:], frame
	} else {
		// A long message is cut at its end, since its first line says what went wrong.
		from := max(0, len(lines)-shownLines)
		if !slices.ContainsFunc(lines[from:], message.MatchString) {
			for i := from; i >= 0 && i < len(lines); i-- {
				if message.MatchString(lines[i]) {
					from = i
					break
				}
			}
		}
		lines = lines[from:]
	}

	var detail []string
	for _, line := range lines {
		match := place.FindStringSubmatch(line)
		if match != nil && p.File == "" && strings.HasPrefix(filepath.Clean(match[1]), root+string(filepath.Separator)) {
			source, _ := os.ReadFile(match[1])
			number, _ := strconv.Atoi(match[2])
			p.Place = report.At(filepath.Clean(match[1]), source, number, 0)
			if place == message {
				line = match[3]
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
