// Package lab has what every check does with the engine: it plans over copies of the state, imports into them,
// and tells whose error is whose. Nothing here changes the real state.
package lab

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/toolset"
	"github.com/tfdev/tfdev/internal/workspace"
)

// A Lab is one build in one workspace.
type Lab struct {
	Session *workspace.Session
	Tools   *toolset.Tools
	Build   build.Build
	Schema  *schema.Schema
	// Listen, if set, is given what the provider logs during each plan.
	Listen func([]report.Log)

	fields map[string]*probe.Field
	code   map[string]locate.Code
}

// New loads the build's schema.
func New(ctx context.Context, session *workspace.Session, tools *toolset.Tools, b build.Build) (*Lab, error) {
	loaded, err := tools.Schema(ctx, b)
	return &Lab{
		Session: session, Tools: tools, Build: b, Schema: loaded,
		fields: map[string]*probe.Field{}, code: map[string]locate.Code{},
	}, err
}

// A subject is a resource type, Data and a data source's type, or Provider.
const (
	Data     = "data."
	Provider = "provider"
)

// Fields returns a subject's schema.
func (l *Lab) Fields(subject string) *probe.Field {
	if l.fields[subject] == nil {
		if typeName, isData := strings.CutPrefix(subject, Data); isData {
			l.fields[subject] = probe.ResourceFields(l.Schema.Of("data", typeName))
		} else if subject == Provider {
			l.fields[subject] = probe.FieldsOf(l.Schema.Of("provider", ""))
		} else {
			l.fields[subject] = probe.ResourceFields(l.Schema.Of("resource", subject))
		}
	}
	return l.fields[subject]
}

// Code returns a subject's source.
func (l *Lab) Code(subject string) locate.Code {
	if _, found := l.code[subject]; !found {
		if typeName, isData := strings.CutPrefix(subject, Data); isData {
			l.code[subject] = locate.DataSource(l.Tools.Project.Root, typeName)
		} else {
			l.code[subject] = locate.Resource(l.Tools.Project.Root, subject)
		}
	}
	return l.code[subject]
}

// Settings merges the entries of check.resources that match an object. Where two disagree, the later counts.
func (l *Lab) Settings(address string) project.CheckResource {
	all := l.Tools.Project.Settings.Check
	merged := project.CheckResource{Warn: slices.Clone(all.Warn), Values: map[string][]string{}}
	for _, entry := range all.Resources {
		if !tfconf.NewPattern(entry.Match).Match(tfconf.ParseAddress(address)) {
			continue
		}
		merged.ImportID = cmp.Or(entry.ImportID, merged.ImportID)
		merged.Ignore = append(merged.Ignore, entry.Ignore...)
		merged.Skip = append(merged.Skip, entry.Skip...)
		merged.Warn = append(merged.Warn, entry.Warn...)
		merged.Fixed = append(merged.Fixed, entry.Fixed...)
		for name, values := range entry.Values {
			merged.Values[name] = values
		}
	}
	return merged
}

func (l *Lab) planFile() string { return l.Session.Scratch("check.tfplan") }

func (l *Lab) stateCopy() string { return l.Session.Scratch("check.tfstate") }

// Around returns the state's records that a plan for some objects needs beside theirs: other providers',
// and those that they depend on. The engine cannot show a plan whose state holds an untargeted object of an
// older schema.
func (l *Lab) Around(objects []*tfstate.Object) []*tfstate.Object {
	own, needed := map[string]bool{}, map[string]bool{}
	for _, o := range objects {
		own[o.Address] = true
		for _, resource := range l.Needs(o) {
			needed[resource] = true
		}
	}
	state, sources := l.Session.State(), l.Tools.Project.Addresses()
	others := slices.DeleteFunc(slices.Clone(state.Objects), func(o *tfstate.Object) bool {
		isOurs := l.Schema.Of("resource", o.Type) != nil || slices.Contains(sources, o.Provider)
		return own[o.Address] || isOurs && !needed[tfconf.ParseAddress(o.Address).Resource()]
	})
	return slices.Concat(others, state.Data)
}

// Needs lists the resources that an object rests on, by its record and by its block.
func (l *Lab) Needs(o *tfstate.Object) []string {
	return slices.Concat(o.Dependencies, l.Session.Config().Needs(tfconf.ParseAddress(o.Address)).Resources)
}

// Targets names objects for a plan. Where there are many, it names whole resources, which spares a long command line.
func Targets(objects []*tfstate.Object) []string {
	const mostTargets = 200
	if len(objects) <= mostTargets {
		return tfstate.Addresses(objects)
	}
	var resources []string
	for _, o := range objects {
		resources = append(resources, o.Resource())
	}
	return slices.Compact(resources)
}
