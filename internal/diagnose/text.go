package diagnose

import (
	"regexp"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
)

var (
	textHeading = regexp.MustCompile(`(?m)^(Error|Warning): (.*(?:\n\S.*)*)`)
	textSnippet = regexp.MustCompile(`(?m)^  on (.+) line (\d+).*:\n(?:[ \d].*\n)*`)
)

// parseText reads diagnostics in the form that init prints.
func parseText(text string) (diagnostics []engine.Diagnostic) {
	bodies := textHeading.Split(text+"\n", -1)[1:]
	for i, heading := range textHeading.FindAllStringSubmatch(text, -1) {
		d := tfjson.Diagnostic{
			Severity: tfjson.DiagnosticSeverity(strings.ToLower(heading[1])),
			Summary:  heading[2],
			Detail:   unwrap(textSnippet.ReplaceAllString(bodies[i], "")),
		}
		if snippet := textSnippet.FindStringSubmatch(bodies[i]); snippet != nil {
			line, _ := strconv.Atoi(snippet[2])
			d.Range = &tfjson.Range{Filename: snippet[1], Start: tfjson.Pos{Line: line}}
		}
		diagnostics = append(diagnostics, engine.Diagnostic{Diagnostic: d})
	}
	return diagnostics
}

// wrapWidth is the most that the engine puts on a line of a diagnostic when it has no terminal.
const wrapWidth = 77

// unwrap undoes the line breaks that the engine made because the next word did not fit.
func unwrap(text string) string {
	lines := strings.Split(text, "\n")
	var out strings.Builder
	for i, line := range lines[:len(lines)-1] {
		word, _, _ := strings.Cut(lines[i+1], " ")
		// It leaves an indented line as it is.
		mayBeWrapped := line != "" && !strings.HasPrefix(line, " ") && continues(lines[i+1])
		if mayBeWrapped && len(line)+1+len(word) > wrapWidth {
			out.WriteString(line + " ")
		} else {
			out.WriteString(line + "\n")
		}
	}
	return out.String() + lines[len(lines)-1]
}

var startsItem = regexp.MustCompile(`^(?:$|[-+*]?[\s\x{a0}])`)

// continues reports whether a line may be the rest of a sentence: it is not empty, indented, or an item of a list.
func continues(line string) bool { return !startsItem.MatchString(line) }

// firstSentence cuts a summary at the first line break that is not inside a sentence.
func firstSentence(summary string) (first, more string) {
	first, more, _ = strings.Cut(summary, "\n")
	for continues(more) && !strings.HasSuffix(first, ".") {
		var next string
		next, more, _ = strings.Cut(more, "\n")
		first = strings.TrimSpace(first) + " " + next
	}
	return first, more
}

// oneLine joins texts and undoes the engine's line breaks, so that a phrase is found wherever it was wrapped.
func oneLine(texts ...string) string {
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}

// firstGroup returns what the first group of a regexp matches, or nothing.
func firstGroup(re *regexp.Regexp, text string) string {
	if match := re.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
