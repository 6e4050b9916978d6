package rename

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// occurrences yields the start and end of each part in text.
func occurrences(text, part string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if part == "" {
			return
		}
		for from := 0; ; from++ {
			i := strings.Index(text[from:], part)
			if i < 0 {
				return
			}
			from += i
			if !yield(from, from+len(part)) {
				return
			}
		}
	}
}

// indexOfWords finds part in a name whose words are joined by underscores, as whole words. It gives -1 for none.
func indexOfWords(name, part string) int { return strings.Index("_"+name+"_", "_"+part+"_") }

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

// isInName reports whether text[i] exists and could be part of an HCL name.
func isInName(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return isLower(c) || isUpper(c) || isDigit(c) || c == '_' || c == '-' || c >= utf8.RuneSelf
}

func isWholeName(text string, start, end int) bool {
	return !isInName(text, start-1) && !isInName(text, end)
}

// lineAround returns what is on the line before start and after end. A limit on each keeps minified files quick.
func lineAround(text string, start, end int) (before, after string) {
	const limit = 200
	before = text[max(0, start-limit):start]
	after, _, _ = strings.Cut(text[end:min(len(text), end+limit)], "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], strings.TrimSuffix(after, "\r")
}

// unescapeInPlace replaces each escape in a Go or JSON string by what it stands for and a space, so that offsets hold.
func unescapeInPlace(text string) string {
	b := []byte(text)
	isInQuotes := false
	for i := 0; i+1 < len(b); i++ {
		if b[i] != '\\' {
			continue
		}
		switch b[i+1] {
		case 'n':
			copy(b[i:], " \n")
		case 't', 'r':
			copy(b[i:], "  ")
		case '"':
			// The space goes outside the quotes.
			if isInQuotes {
				copy(b[i:], `" `)
			} else {
				copy(b[i:], ` "`)
			}
			isInQuotes = !isInQuotes
		}
		i++
	}
	return string(b)
}
