package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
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

// The mux library's message holds a diff by go-cmp, which mixes no-break spaces into its output.
var (
	nameInDiff  = regexp.MustCompile(`Name:[\s\x{a0}]+"(\w+)"`)
	changedLine = regexp.MustCompile(`^[-+][\s\x{a0}]`)
)

// muxedSchemas explains two halves of a provider whose own schemas differ.
func muxedSchemas(p *report.Problem, _ *engine.Outcome) bool {
	if !strings.Contains(oneLine(p.What, p.Detail), "differing provider schema implementations") {
		return false
	}
	_, diff, _ := strings.Cut(p.Detail, "difference:")
	attributes, changes := readSchemaDiff(diff)
	p.What = "the muxed providers' own schemas differ"
	if len(attributes) > 0 {
		p.What += ", in " + strings.Join(attributes, ", ")
	}
	if len(changes) > 0 {
		const shown = 12
		p.Detail = strings.Join(changes[:min(len(changes), shown)], "\n")
	}
	p.Fix = "Make the provider block's schema the same in each, descriptions too. " +
		"In SDKv2, a Required argument with a DefaultFunc turns optional while its variable is set: " +
		"make it Optional in both."
	return true
}

// readSchemaDiff returns the changed lines of a diff, and the attributes that they belong to.
func readSchemaDiff(diff string) (attributes, changes []string) {
	attribute := ""
	for line := range strings.Lines(diff) {
		attribute = cmp.Or(firstGroup(nameInDiff, line), attribute)
		if !changedLine.MatchString(line) {
			continue
		}
		changes = append(changes, oneLine(line))
		if attribute != "" && !slices.Contains(attributes, attribute) {
			attributes = append(attributes, attribute)
		}
	}
	return attributes, changes
}
