package scaffold

import (
	"iter"
	"slices"
	"strings"
)

// An edit replaces text[start:end]. Parsers find the places, and the rest of
// the file keeps every byte.
type edit struct {
	start, end int
	text       string
}

type edits []edit

func (e *edits) replace(start, end int, text string) {
	*e = append(*e, edit{start, end, text})
}

// include adds the edits of a fragment that starts at offset.
func (e *edits) include(offset int, fragment edits) {
	for _, f := range fragment {
		e.replace(offset+f.start, offset+f.end, f.text)
	}
}

// within gives the edits of a fragment, with offsets from its start.
func (e edits) within(start, end int) edits {
	var inside edits
	for _, f := range e {
		if start <= f.start && f.end <= end {
			inside.replace(f.start-start, f.end-start, f.text)
		}
	}
	return inside
}

// apply makes the edits. Of two that overlap, the one that starts first wins,
// then the one that was added first.
func (e edits) apply(text string) string {
	var b strings.Builder
	done := 0
	for _, next := range slices.SortedStableFunc(slices.Values(e), func(a, b edit) int { return a.start - b.start }) {
		if next.start >= done {
			b.WriteString(text[done:next.start] + next.text)
			done = next.end
		}
	}
	return b.String() + text[done:]
}

// occurrences yields the start and end of each part in text.
func occurrences(text, part string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from := 0; part != ""; {
			i := strings.Index(text[from:], part)
			if i < 0 || !yield(from+i, from+i+len(part)) {
				return
			}
			from += i + 1
		}
	}
}

// lowerASCII keeps offsets, which strings.ToLower does not.
func lowerASCII(text string) string {
	b := []byte(text)
	for i, c := range b {
		if isUpper(c) {
			b[i] = c + 'a' - 'A'
		}
	}
	return string(b)
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// inName reports whether text[i] exists and could be part of an HCL name.
func inName(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return isLower(c) || isUpper(c) || isDigit(c) || c == '_' || c == '-' || c >= 0x80
}

func isWholeName(text string, start, end int) bool {
	return !inName(text, start-1) && !inName(text, end)
}

// lineAround returns what is on the line before start and after end, up to a screen's width of each.
func lineAround(text string, start, end int) (before, after string) {
	const width = 200
	before = text[max(0, start-width):start]
	after, _, _ = strings.Cut(text[end:min(len(text), end+width)], "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], strings.TrimSuffix(after, "\r")
}
