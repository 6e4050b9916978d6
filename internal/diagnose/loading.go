package diagnose

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
)

var unrecognisedHandshake = regexp.MustCompile(`Unrecognized remote plugin message: (.*?) ?This usually means`)

// strayOutput explains output that came before the handshake, the line that the engine waits for.
func (e Explainer) strayOutput(p *report.Problem, _ *engine.Outcome) bool {
	text := oneLine(p.What, p.Detail)
	printed := firstGroup(unrecognisedHandshake, text)
	printedNothing := printed == "" || strings.HasPrefix(printed, "Failed to read any lines")
	if printedNothing || !e.isNamedIn(text) {
		return false
	}
	p.What = fmt.Sprintf("the provider printed %q before its handshake", printed)
	p.Detail = ""
	p.Fix = "The first line of standard output belongs to the engine. " +
		"Before Serve, in main and in any init function, write to standard error, as package log does."
	p.Place = locate.Printing(e.Project.Root, printed)
	return true
}
