package diagnose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
)

var strayOutput = regexp.MustCompile(`Unrecognized remote plugin message: (.*?) ?This usually means`)

// handshake explains output that came before the line that the engine waits for.
func (s Explainer) handshake(p *report.Problem, _ *engine.Outcome) bool {
	text := unwrapped(p.What + " " + p.Detail)
	stray := group(strayOutput, text)
	if stray == "" || strings.HasPrefix(stray, "Failed to read any lines") || !s.names(text) {
		return false
	}
	p.What, p.Detail, p.Place = fmt.Sprintf("the provider printed %q before its handshake", stray), "", locate.Printing(s.Project.Root, stray)
	p.Fix = "The first line of standard output belongs to the engine. Before Serve, in main and in any init function, write to standard error, as package log does."
	return true
}

var (
	schemaName = regexp.MustCompile(`Name:[\s\x{a0}]+"(\w+)"`)
	changed    = regexp.MustCompile(`^[-+][\s\x{a0}]`)
)

// muxed explains two halves of a provider whose own schemas differ.
func (s Explainer) muxed(p *report.Problem, _ *engine.Outcome) bool {
	if !strings.Contains(unwrapped(p.What+" "+p.Detail), "differing provider schema implementations") {
		return false
	}
	var attributes, differences []string
	_, diff, _ := strings.Cut(p.Detail, "difference:")
	name := ""
	for line := range strings.Lines(diff) {
		if found := group(schemaName, line); found != "" {
			name = found
		}
		if changed.MatchString(line) {
			differences = append(differences, unwrapped(line))
			if name != "" && !slices.Contains(attributes, name) {
				attributes = append(attributes, name)
			}
		}
	}
	p.What = "the muxed providers' own schemas differ"
	if len(attributes) > 0 {
		p.What += ", in " + strings.Join(attributes, ", ")
	}
	if len(differences) > 0 {
		p.Detail = strings.Join(differences[:min(len(differences), 12)], "\n")
	}
	p.Fix = "Make the provider block's schema the same in each, descriptions too. In SDKv2, a Required argument with a DefaultFunc turns optional while its variable is set: make it Optional in both."
	return true
}
