package report

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./:+@-]+$`)

// ShellWord makes a word safe to paste into a shell.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
