package diagnose

import (
	"regexp"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
)

var (
	textHeading = regexp.MustCompile(`(?m)^(Error|Warning): (.*)$`)
	textSnippet = regexp.MustCompile(`(?m)^  on (.+) line (\d+).*:\n(?:[ \d].*\n)*`)
)

// parseText reads diagnostics in the form that init prints.
func parseText(text string) (diagnostics []engine.Diagnostic) {
	bodies := textHeading.Split(text+"\n", -1)[1:]
	for i, heading := range textHeading.FindAllStringSubmatch(text, -1) {
		d := tfjson.Diagnostic{
			Severity: tfjson.DiagnosticSeverity(strings.ToLower(heading[1])),
			Summary:  heading[2],
			Detail:   textSnippet.ReplaceAllString(bodies[i], ""),
		}
		if snippet := textSnippet.FindStringSubmatch(bodies[i]); snippet != nil {
			line, _ := strconv.Atoi(snippet[2])
			d.Range = &tfjson.Range{Filename: snippet[1], Start: tfjson.Pos{Line: line}}
		}
		diagnostics = append(diagnostics, engine.Diagnostic{Diagnostic: d})
	}
	return diagnostics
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
