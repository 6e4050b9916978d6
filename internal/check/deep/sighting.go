package deep

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
)

// A sighting is one sign of a bug, with the step that showed it.
type sighting struct {
	verdict
	// subject and attribute are what is at fault.
	subject, attribute string
	// problem is the provider's error, if that is the sign. place is where it comes from, if not the method's start.
	problem *report.Problem
	place   report.Place
	// note says more of what happened.
	note    string
	warning bool
	// alsoInUpdate says that what Create does wrong here, Update was seen to do too.
	alsoInUpdate bool

	origin   *origin
	argument *probe.Argument
	step     probe.Step
	// first is the configuration before the step, and is nil for a new object. second is the step's.
	first, second cty.Value
	word          string
	// dependent is set for an object that the step would replace, as it refers to the origin.
	dependent *origin
	// unknown is set for a value that was unknown at plan time.
	unknown *unknownProbe
}

// sighting returns one about the argument of a lane's present step.
func (r *run) sighting(l *lane, cause finding.Cause, method locate.Method) sighting {
	s := sighting{
		verdict: verdict{cause: cause, method: method},
		subject: l.origin.Object.Type, origin: l.origin, argument: l.argument,
		step: l.step(), first: l.held, second: l.values(), word: l.word,
	}
	if l.argument != nil {
		s.attribute = l.argument.Name
	}
	return s
}

// isOfPlainCopy reports whether it comes from a scout, and so has no argument.
func (s sighting) isOfPlainCopy() bool { return s.argument == nil }

// configurations counts those that it takes to show.
func (s sighting) configurations() int {
	if s.first == cty.NilVal {
		return 1
	}
	return 2
}

func (s sighting) isLike(other sighting) bool {
	return s.cause == other.cause && s.attribute == other.attribute
}

// endsLane reports whether a sighting at an ordinary change would only come again at each later step.
func (s sighting) endsLane() bool {
	ending := []finding.Cause{finding.Crash, finding.Fails, finding.Ignored, finding.Hidden, finding.NotFound}
	return slices.Contains(ending, s.cause) && delta.IsOrUnder(s.attribute, s.argument.Name)
}

// sightingsOf lists what an attempt shows, less what was wrong before anything was varied.
func (r *run) sightingsOf(l *lane, a attempt) (seen []sighting) {
	fails := func(p *report.Problem, method locate.Method) []sighting {
		s := r.sighting(l, lab.CauseOf(p), method)
		s.problem = p
		if a.planned == nil {
			s.method, s.place = r.Planner(s.subject, p, false)
		}
		return append(seen, s)
	}
	if a.isRefused() {
		return nil
	}
	if a.isTaken() {
		seen = r.differencesOf(l, a)
	}
	isExplained := a.isTaken() && slices.ContainsFunc(seen, func(s sighting) bool { return s.inResult })
	// With its own pattern, tfdev may be the one to have spoilt the id.
	isOwnID := l.origin.way == lab.PlainID || l.origin.way.ByIdentity
	isSoundID := isOwnID || !l.step().Kind.MaySplitID()
	switch {
	case a.failure != nil && !isExplained && (!a.isTaken() || len(l.noise)+len(l.origin.noise) == 0):
		return fails(a.failure, wroteWith(a))
	case a.readFailure != nil && !r.isPassing(l, a.readFailure):
		return fails(a.readFailure, locate.Read)
	case a.importFailure != nil && isSoundID && !r.isPassing(l, a.importFailure):
		return fails(a.importFailure, locate.ImportState)
	}
	return seen
}

func (r *run) differencesOf(l *lane, a attempt) (seen []sighting) {
	o := observation{attempt: a, fields: l.origin.Fields, path: l.path(), kind: l.step().Kind, held: l.origin.imported}
	if a.isInPlace() {
		o.held = l.imported
	}
	for _, v := range o.judge() {
		s := r.sighting(l, v.cause, v.method)
		// Few people write an element twice.
		s.verdict, s.warning = v, v.cause == finding.Deduplicated
		if v.Attribute != "" {
			s.attribute = v.Attribute
		}
		isNoise := v.Attribute != "" && v.Under(slices.Concat(l.noise, l.origin.noise)...)
		isExcused := v.byImport && v.Under(l.origin.ignored...) || v.cause == finding.Restless && l.origin.restless
		isSpent := v.cause == finding.Restless || v.cause == finding.NotFound
		hasExpired := isSpent && l.argument != nil && l.argument.EndsAtOnce(l.step().Value)
		if !isNoise && !isExcused && !hasExpired {
			seen = append(seen, s)
		}
	}
	return seen
}
