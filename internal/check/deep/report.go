package deep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
)

// shrink tries the first sighting of each cause again, without the arguments that seem to play no part.
// If it shows again, the smaller configurations take its place.
func (r *run) shrink(ctx context.Context, cases []*sighting) error {
	// Some may strand an object each time, and others were drawn from several steps.
	notRepeated := []finding.Cause{
		finding.Crash, finding.NotFound, finding.HalfCreated, finding.LeftBehind, finding.DeleteFails,
		finding.Immutable, finding.UnknownID, finding.UpdateFails, finding.Unsettled, finding.KeptRefused,
	}
	for i, s := range cases {
		isFirst := !slices.ContainsFunc(cases[:i], func(other *sighting) bool {
			return other.subject == s.subject && other.cause == s.cause
		})
		if !isFirst || s.unknown != nil || s.isSuspicion || s.note != "" || slices.Contains(notRepeated, s.cause) {
			continue
		}
		victim, _, _ := strings.Cut(s.attribute, ".")
		smaller := s.origin.Smallest(s.second, s.argument.Path[0], victim)
		steps, isSimpler := []probe.Step{s.step}, !smaller.RawEquals(s.second)
		if s.first != cty.NilVal {
			start := plainStart(s)
			steps = []probe.Step{{Kind: probe.Setup, Value: start}, s.step}
			isSimpler = isSimpler || !start.RawEquals(probe.Get(s.first, s.argument.Path))
		}
		if !isSimpler {
			continue
		}
		r.queue(&lane{origin: s.origin, argument: s.argument, base: smaller, role: shrinking, about: s}, steps...)
	}
	return r.explore(ctx)
}

// plainStart returns the value to create an object with, ahead of a sighting's step. To be cleared, any value will do,
// and the author's reads better than the awkward one that happened to come before.
func plainStart(s *sighting) cty.Value {
	if probe.IsBlank(s.step.Value) && !probe.IsBlank(s.argument.Present()) {
		return s.argument.Present()
	}
	return probe.Get(s.first, s.argument.Path)
}

// report turns the sightings into findings, and writes a folder for each.
func (r *run) report(cases []*sighting) error {
	firstOf := map[*finding.Finding]*sighting{}
	for _, s := range cases {
		f := r.findingOf(s)
		r.Findings.Add(f)
		firstOf[f] = s
	}
	for _, f := range r.Findings {
		if f.Cause == finding.NotImported {
			f.Fix += " Create and Update must send it, too."
			f.Setting = finding.IgnoreSetting(f.Subject, f.Attributes())
		}
		if s := firstOf[f]; mayBeSilentRefusal(s) {
			const when = "If the API drops values that it does not know, add a validator. To try others"
			f.Setting = finding.Setting(when, f.Subject, "values", "{"+s.argument.Name+": [VALUE, VALUE]}")
		}
		if err := r.writeReplay(f, firstOf[f]); err != nil {
			return err
		}
	}
	return nil
}

// mayBeSilentRefusal reports whether all that did not come back is a word of tfdev's own.
func mayBeSilentRefusal(s *sighting) bool {
	if s.cause != finding.Ignored && s.cause != finding.Lost {
		return false
	}
	isInvented := s.unknown == nil && s.argument.Care == probe.Free && probe.IsNamed(s.step.Value)
	return isInvented && s.attribute == s.argument.Name
}

func (r *run) findingOf(s *sighting) *finding.Finding {
	f := &finding.Finding{
		Subject: s.subject, Addresses: []string{s.origin.Object.Address}, Check: finding.Deep,
		Cause: s.cause, Warning: s.warning, Method: s.method, Reason: s.cause.Reason(), Fix: s.cause.Fix(),
	}
	var details []string
	if s.isOfPlainCopy() {
		details = append(details, "It happens with a second object like "+s.origin.Object.Address+".")
	} else {
		f.Evidence = []finding.Evidence{r.evidenceOf(s)}
		if s.attribute != s.argument.Name {
			details = append(details, "It happens with "+r.stepEvidence(s).String())
		}
	}
	f.Place = cmp.Or(s.place, r.PlaceOf(f))
	if s.problem != nil {
		f.Place = lab.InCode(s.problem, f.Place)
		details = append(details, strings.TrimSpace(s.problem.What+"\n"+s.problem.Detail))
		f.Fix = strings.TrimSpace(f.Fix + "\n" + s.problem.Fix)
	}
	if s.cause == finding.Crash || s.cause == finding.Fails {
		// Errors of one kind may have different causes.
		what := strings.ReplaceAll(s.problem.What, s.word, "…")
		if f.Reason += ": " + what; s.cause == finding.Crash {
			f.Reason = what
		}
		details[len(details)-1] = s.problem.Detail
	}
	if s.cause == finding.NotFound {
		details = append(details, "If Delete cannot find it either, it is left behind. Its name has "+s.word+" in it.")
	}
	if s.cause == finding.DeleteFails {
		f.Fix = "It works with your own value. If the API deletes nothing in this state, leave the state first."
	}
	if s.alsoInUpdate {
		details = append(details, "Update does the same.")
	}
	f.Detail = strings.TrimSpace(strings.Join(append(details, s.note), "\n"))
	return f
}

func (r *run) evidenceOf(s *sighting) finding.Evidence {
	switch {
	case s.Attribute != "":
		e := r.Evidence(s.origin.Object, s.Difference, s.wantLabel, s.gotLabel)
		if s.first != cty.NilVal && s.attribute == s.argument.Name {
			e.Values = append(r.stepEvidence(s).Values[:1], e.Values...)
		}
		return e
	case s.attribute != s.argument.Name:
		return finding.Evidence{Attribute: s.attribute}
	}
	return r.stepEvidence(s)
}

// stepEvidence words the step itself.
func (r *run) stepEvidence(s *sighting) finding.Evidence {
	e := finding.Evidence{Attribute: s.argument.Name}
	show := func(label string, values cty.Value) finding.Value {
		value := probe.ToJSON(probe.Get(values, s.argument.Path), s.word)
		return finding.Value{Label: label, Text: r.Show(s.origin.Object, s.argument.Name, value)}
	}
	switch {
	case s.unknown != nil && len(s.unknown.path) > len(s.argument.Path):
		e.Values = []finding.Value{{Label: "its first element", Text: "unknown at plan time"}}
	case s.unknown != nil:
		e.Values = []finding.Value{{Text: "unknown at plan time"}}
	case s.first == cty.NilVal:
		e.Values = []finding.Value{show("created with", s.second)}
	default:
		e.Values = []finding.Value{show("first", s.first), show("then", s.second)}
	}
	return e
}

func folderName(f *finding.Finding) string {
	about := "copy"
	if len(f.Evidence) > 0 {
		about = f.Evidence[0].Attribute
	}
	return fmt.Sprintf("%s-%s-%s", f.Subject, about, f.Cause)
}
