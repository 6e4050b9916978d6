package build

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A script is what go build -n -a prints: every command of a whole build.
// Each package has a folder, $WORK/bNNN.
type script struct {
	// files holds what the script writes, by path.
	files map[string]string
	// compiles holds each compiler command, by its output.
	compiles map[string][]string
	link     []string
}

var (
	hereDocument = regexp.MustCompile(`^cat >(\S+) << 'EOF'`)
	// A package's list of embeds has no line break after its last brace.
	hereEnd = regexp.MustCompile(`\n}?EOF\n`)
	// A word is bare, quoted as in Go, or a variable quoted as in a shell.
	word = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\w+='[^']*'|\S+`)
)

func parseScript(text string) script {
	s := script{files: map[string]string{}, compiles: map[string][]string{}}
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if match := hereDocument.FindStringSubmatch(line); match != nil {
			s.files[match[1]], text = cutHereDocument(text)
			continue
		}
		if !strings.Contains(line, " -o $WORK/") {
			continue
		}
		words := splitWords(line)
		command := words[len(variables(words)):]
		if len(command) < 3 || command[1] != "-o" {
			continue
		}
		switch filepath.Base(command[0]) {
		case "compile":
			s.compiles[command[2]] = command
		case "link":
			s.link = words
		}
	}
	return s
}

// cutHereDocument splits a text that starts inside a here-document into the document and what follows it.
func cutHereDocument(text string) (document, rest string) {
	end := hereEnd.FindStringIndex(text)
	if end == nil {
		return text, ""
	}
	return text[:end[0]], text[end[1]:]
}

func splitWords(line string) []string {
	words := word.FindAllString(line, -1)
	for i, w := range words {
		if unquoted, err := strconv.Unquote(w); err == nil && w[0] == '"' {
			words[i] = unquoted
		}
	}
	return words
}

var variable = regexp.MustCompile(`^(\w+)='([^']*)'$`)

// variables returns the assignments that start a command.
func variables(words []string) map[string]string {
	env := map[string]string{}
	for _, w := range words {
		match := variable.FindStringSubmatch(w)
		if match == nil {
			break
		}
		env[match[1]] = match[2]
	}
	return env
}
