package ui

import (
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/lipgloss"

	"github.com/tfdev/tfdev/internal/report"
)

// A palette colours text for one stream. lipgloss leaves it plain in a pipe, and under NO_COLOR.
type palette struct{ dim, good, bad, warn, bold func(string) string }

func newPalette(w io.Writer) palette {
	plain := lipgloss.NewRenderer(w).NewStyle().TabWidth(lipgloss.NoTabConversion)
	paint := func(style lipgloss.Style) func(string) string {
		// A line at a time, or lipgloss pads them all to one width.
		return func(text string) string {
			lines := strings.Split(text, "\n")
			for i := range lines {
				lines[i] = style.Render(lines[i])
			}
			return strings.Join(lines, "\n")
		}
	}
	return palette{
		dim:  paint(plain.Faint(true)),
		good: paint(plain.Foreground(lipgloss.Color("2"))),
		bad:  paint(plain.Foreground(lipgloss.Color("1"))),
		warn: paint(plain.Foreground(lipgloss.Color("3"))),
		bold: paint(plain.Bold(true)),
	}
}

func (p palette) line(tone report.Tone, text string) string {
	switch tone {
	case report.Dim:
		return p.dim(text)
	case report.Good:
		return p.good("✓") + " " + text
	case report.Bad:
		return p.bad("✗") + " " + text
	case report.Warn:
		return p.warn("!") + " " + text
	}
	return text
}

// The Actions runner obeys a line that starts with :: after any indent, and ##[ anywhere.
var workflowCommand = regexp.MustCompile(`(?m)^(\s*:):|(##)\[`)

// clean makes text from a provider, a tool or a user safe to print, and shortens the paths in it.
func (u *UI) clean(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, strings.TrimRight(text, "\n"))
	if filepath.Dir(u.Dir) != u.Dir {
		text = strings.ReplaceAll(" "+text, " "+u.Dir+string(filepath.Separator), " ")[1:]
	}
	if u.actions {
		// A space before its last character disarms it.
		text = workflowCommand.ReplaceAllStringFunc(text, func(command string) string {
			last := len(command) - 1
			return command[:last] + " " + command[last:]
		})
	}
	return text
}

// path gives a file as an editor can open it from here.
func (u *UI) path(path string) string {
	if rel, err := filepath.Rel(u.Dir, path); err == nil && len(rel) < len(path) {
		path = rel
	}
	return u.clean(path)
}

func clock() string { return time.Now().Format(time.TimeOnly) }

// shorten cuts text to one line of at most width characters.
func shorten(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}

func indent(prefix, text string) (lines []string) {
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, strings.TrimRight(prefix+line, " "))
	}
	return lines
}
