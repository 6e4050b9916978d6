package edit

import (
	"slices"
	"strings"
)

// A Replacement puts Text in place of the bytes from Start up to End.
// A parser finds the place, and the rest of the file keeps every byte.
type Replacement struct {
	Start, End int
	Text       string
}

// Insertion is the replacement that adds text at an offset.
func Insertion(offset int, text string) Replacement {
	return Replacement{Start: offset, End: offset, Text: text}
}

// Replacements all have their offsets in one text.
type Replacements []Replacement

// Add appends one replacement.
func (rs *Replacements) Add(start, end int, text string) {
	*rs = append(*rs, Replacement{Start: start, End: end, Text: text})
}

// AddFragment appends the replacements of a part of the text, which starts at offset.
func (rs *Replacements) AddFragment(offset int, fragment Replacements) {
	for _, r := range fragment {
		rs.Add(offset+r.Start, offset+r.End, r.Text)
	}
}

// Fragment gives the replacements inside a part of the text, with offsets from its start.
func (rs Replacements) Fragment(start, end int) Replacements {
	var inside Replacements
	for _, r := range rs {
		if start <= r.Start && r.End <= end {
			inside.Add(r.Start-start, r.End-start, r.Text)
		}
	}
	return inside
}

// Overlap reports whether any of the bytes from start up to end is replaced.
func (rs Replacements) Overlap(start, end int) bool {
	return slices.ContainsFunc(rs, func(r Replacement) bool { return r.Start < end && start < r.End })
}

// Apply makes the replacements. Of two that overlap, the one that starts first wins, then the one that was added first.
func (rs Replacements) Apply(text string) string {
	inOrder := slices.SortedStableFunc(slices.Values(rs), func(a, b Replacement) int { return a.Start - b.Start })
	var b strings.Builder
	done := 0
	for _, r := range inOrder {
		if r.Start >= done {
			b.WriteString(text[done:r.Start])
			b.WriteString(r.Text)
			done = r.End
		}
	}
	b.WriteString(text[done:])
	return b.String()
}
