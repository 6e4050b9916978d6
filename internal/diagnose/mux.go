package diagnose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

const (
	muxRefusal    = "Invalid Provider Server Combination"
	nextMuxFault  = "\n- " + muxRefusal
	schemasDiffer = "differing provider schema implementations"
)

var (
	duplicate = regexp.MustCompile(
		`Duplicate (resource|data source|ephemeral resource|list resource|function|action)(?: type)?: ([\w-]+)`)
	muxFault        = regexp.MustCompile(schemasDiffer + "|multiple implementations of the same")
	kindOfDuplicate = map[string]spec.Kind{
		"resource": spec.Resource, "data source": spec.DataSource, "ephemeral resource": spec.EphemeralResource,
		"list resource": spec.ListResource, "function": spec.Function, "action": spec.Action,
	}
)

// muxFaults returns a problem for each fault that the mux library found, as the engine joins them all into one error.
// Any other problem comes back as it is.
func (e Explainer) muxFaults(p *report.Problem) (problems report.Problems) {
	if !muxFault.MatchString(oneLine(p.What, p.Detail)) {
		return report.Problems{p}
	}
	for i, fault := range strings.Split(p.What+"\n"+p.Detail, nextMuxFault) {
		text := oneLine(fault)
		twice := duplicate.FindStringSubmatch(text)
		switch {
		case strings.Contains(text, schemasDiffer):
			problems = append(problems, e.differingSchemas(fault))
		case twice != nil:
			problems = append(problems, e.servedTwice(twice[1], twice[2]))
		case i > 0:
			problems = append(problems, &report.Problem{What: muxRefusal, Detail: strings.Trim(fault, ": \n")})
		case !strings.HasSuffix(text, "problems:"):
			problems = append(problems, &report.Problem{What: p.What, Detail: strings.TrimSpace(fault[len(p.What):])})
		}
	}
	return problems
}

func (e Explainer) servedTwice(kind, name string) *report.Problem {
	p := &report.Problem{
		What: fmt.Sprintf("more than one of the muxed providers serves the %s %s", kind, name),
		Fix:  "Keep one. A type that moves to the framework must leave SDKv2's ResourcesMap or DataSourcesMap.",
	}
	var lines []string
	for _, place := range locate.Declarations(e.Project.Root, e.Project.Name, kindOfDuplicate[kind], name) {
		if p.File == "" {
			p.Place = place
		} else {
			lines = append(lines, fmt.Sprintf("It is also at %s:%d.", place.File, place.Line))
		}
	}
	p.Detail = strings.Join(lines, "\n")
	return p
}

func (e Explainer) differingSchemas(fault string) *report.Problem {
	_, diff, _ := strings.Cut(fault, "difference:")
	var arguments, lines []string
	for _, d := range schemaDifferences(diff, source.Open(e.Project.Root).ProviderBlockNames) {
		if !slices.Contains(arguments, d.argument) {
			arguments = append(arguments, d.argument)
		}
		lines = append(lines, d.argument+": "+d.how)
	}
	p := &report.Problem{
		What:   "the muxed providers' own schemas differ",
		Detail: strings.TrimSpace(diff),
		Fix: "Make the provider block's schema the same in each, descriptions too. " +
			"In SDKv2, a Required argument with a DefaultFunc turns optional while its variable is set: " +
			"make it Optional in both.",
	}
	if len(arguments) > 0 {
		p.What += ", in " + strings.Join(arguments, ", ")
		p.Detail = "In the order that they are given to the mux:\n" + strings.Join(lines, "\n")
	}
	return p
}
