package deep

import (
	"slices"

	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An Outline is what a deep check sets out to do. It is worked out from the files and the schema, with no API.
type Outline struct {
	Seed int `json:"seed"`
	// Prefix is in the name of each object that has one.
	Prefix string        `json:"prefix"`
	Types  []TypeOutline `json:"types"`
	// Objects and Steps are estimates. MostObjects is a limit, and MostAtOnce another.
	Objects     int  `json:"objects"`
	Steps       int  `json:"steps"`
	MostObjects int  `json:"most_objects"`
	MostAtOnce  int  `json:"most_at_once"`
	DryRun      bool `json:"dry_run"`

	// only, if set, lists by type the arguments to try. Nothing else is then done.
	only map[string][]string
}

// A TypeOutline is one type's share.
type TypeOutline struct {
	Type      string `json:"type"`
	Arguments int    `json:"arguments"`
	Objects   int    `json:"objects"`
	Steps     int    `json:"steps"`
	// LeftAlone says why it has none.
	LeftAlone string `json:"left_alone,omitempty"`
}

func (Outline) Type() string { return "deep_plan" }

func (o Outline) Lines() (lines []report.Line) {
	for _, t := range o.Types {
		if t.LeftAlone != "" {
			lines = append(lines, report.Dim.Linef("  %s is left alone: %s", t.Type, t.LeftAlone))
		} else if o.DryRun {
			lines = append(lines, report.Plain.Linef("  %s: %s, %s, %s",
				t.Type, report.Count(t.Arguments, "argument"), report.Count(t.Objects, "object"), report.Count(t.Steps, "step")))
		}
	}
	const size = "the deep check plans about %s and %s; a step that forces a replacement makes its object again"
	const limits = "  at most %d objects, %d at a time, with %s in their names; --seed %d repeats this run"
	return append(lines,
		report.Plain.Linef(size, report.Count(o.Objects, "object"), report.Count(o.Steps, "step")),
		report.Dim.Linef(limits, o.MostObjects, o.MostAtOnce, o.Prefix, o.Seed))
}

// Plan outlines a deep check of the types that wants picks. It also finds mistakes in the settings.
// only is nil, or narrows it to some arguments of some types.
func Plan(l *lab.Lab, seed int, wants func(typeName string) bool, only map[string][]string) (Outline, error) {
	var objects []*tfstate.Object
	var types []string
	leftAlone := map[string]string{}
	for _, a := range l.Session.Config().Resources() {
		o := &tfstate.Object{Address: a.String(), Type: a.Type()}
		if l.Schema.Of("resource", o.Type) == nil || !wants(o.Type) {
			continue
		}
		types = append(types, o.Type)
		if leftAlone[o.Type] = WhyLeftAlone(l, o, l.Session.State()); leftAlone[o.Type] == "" {
			objects = append(objects, o)
		}
	}
	origins, err := originsOf(l, l.Seeds(objects, &tfstate.State{}))
	outline := Outline{Seed: seed, Prefix: Prefix(seed), only: only}
	slices.Sort(types)
	for _, typeName := range slices.Compact(types) {
		t := outline.ofType(typeName, origins)
		if t.Objects == 0 {
			t.LeftAlone = leftAlone[typeName]
		}
		outline.Types = append(outline.Types, t)
		outline.Objects, outline.Steps = outline.Objects+t.Objects, outline.Steps+t.Steps
	}
	// Refusals, parents of their own and findings each call for more.
	const spare = 20
	outline.MostObjects = 2*outline.Objects + spare
	outline.MostAtOnce = min(mostAtOnce, outline.MostObjects)
	return outline, err
}

// picks leaves out of pickArguments what the outline is not to try.
func (o Outline) picks(origins []*origin) []pick {
	return slices.DeleteFunc(pickArguments(origins), func(p pick) bool {
		return o.only != nil && !slices.Contains(o.only[p.origin.Object.Type], p.argument.Name)
	})
}

func (o Outline) ofType(typeName string, origins []*origin) TypeOutline {
	t := TypeOutline{Type: typeName}
	origins = slices.DeleteFunc(slices.Clone(origins), func(other *origin) bool { return other.Object.Type != typeName })
	if len(origins) == 0 || o.only != nil && o.only[typeName] == nil {
		return t
	}
	t.Objects, t.Steps = 1, 1 // The scout.
	for _, p := range o.picks(origins) {
		changed, updates := probe.Unset, 0
		if changes := p.argument.Changes(); len(changes) > 0 {
			changed, updates = changes[0], 1
		}
		updates += len(p.argument.Updates(changed))
		creates := len(p.argument.Creates(changed))
		if updates > 0 {
			t.Objects, t.Steps = t.Objects+1, t.Steps+1+updates
		}
		t.Arguments, t.Objects, t.Steps = t.Arguments+1, t.Objects+creates, t.Steps+creates
	}
	return t
}
