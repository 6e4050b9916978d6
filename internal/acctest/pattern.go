package acctest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
)

// A runPattern is a value of go test's -run, in its alternatives. go cuts it at each | and / that is outside brackets.
type runPattern []alternative

type alternative struct {
	// test matches the names of top-level tests.
	test *regexp.Regexp
	// subtests is the rest, from its first slash.
	subtests string
}

func parsePattern(text string) (pattern runPattern, err error) {
	for _, part := range splitOutsideBrackets(text, '|') {
		first := splitOutsideBrackets(part, '/')[0]
		// go reads a space as it writes one in a name.
		test, err := regexp.Compile(strings.ReplaceAll(first, " ", "_"))
		if err != nil {
			return nil, &report.Problem{
				What:   "cannot read the pattern " + text,
				Detail: err.Error(),
				Fix:    "The pattern is a regular expression, as for go test -run.",
				Usage:  true,
			}
		}
		pattern = append(pattern, alternative{test: test, subtests: part[len(first):]})
	}
	return pattern, nil
}

func splitOutsideBrackets(text string, separator byte) (parts []string) {
	start, squares, rounds := 0, 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[':
			squares++
		case c == ']':
			squares = max(squares-1, 0)
		case squares > 0:
		case c == '(':
			rounds++
		case c == ')':
			rounds--
		case c == separator && rounds == 0:
			parts = append(parts, text[start:i])
			start = i + 1
		}
	}
	return append(parts, text[start:])
}

// filter returns the names of the tests that the pattern would start.
func (p runPattern) filter(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(p, func(a alternative) bool { return a.test.MatchString(name) })
	})
}

// asksForSubtestsOf reports whether the pattern starts a test only for some of its subtests.
func (p runPattern) asksForSubtestsOf(name string) bool {
	asks := false
	for _, a := range p {
		if a.test.MatchString(name) {
			if a.subtests == "" {
				return false
			}
			asks = true
		}
	}
	return asks
}

// narrowedTo returns a value for -run that chooses what the pattern does, but among these tests alone.
func (p runPattern) narrowedTo(names []string) string {
	var parts []string
	for _, a := range p {
		matched := runPattern{a}.filter(names)
		parts = append(parts, "^("+strings.Join(matched, "|")+")$"+a.subtests)
	}
	return strings.Join(parts, "|")
}
