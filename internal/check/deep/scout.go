package deep

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// scout makes one plain copy of each object that has an argument to try. That shows whether there can be two, and what
// is wrong with a copy before anything is varied.
func (r *run) scout(ctx context.Context) error {
	live := slices.DeleteFunc(slices.Clone(r.origins), func(o *origin) bool { return !o.isLive })
	var scouted []*origin
	for _, p := range r.Outline.picks(live) {
		scouted = append(scouted, p.origin)
		for _, link := range p.origin.Links {
			scouted = append(scouted, r.originOf(link.To))
		}
	}
	scouted = slices.DeleteFunc(live, func(o *origin) bool { return !slices.Contains(scouted, o) })
	for _, o := range scouted {
		r.queue(&lane{origin: o, base: o.BaseWith(o.advice), role: scouting}, probe.Step{Kind: probe.Setup})
	}
	if err := r.explore(ctx); err != nil {
		return err
	}
	for _, o := range scouted {
		if o.copyable {
			continue
		}
		if o.ownParent = r.nearestParent(o); o.ownParent != nil {
			r.queue(&lane{origin: o, base: o.BaseWith(o.advice), role: scouting}, probe.Step{Kind: probe.Setup})
		}
	}
	return r.explore(ctx)
}

// settleScout ends a scout's lane. It has no argument, so it must not reach the code that settles other lanes.
func (r *run) settleScout(l *lane, a attempt) {
	r.noteOutcome(l, a)
	// These come first, as judgeCopy marks a restless origin, which would excuse its own sighting.
	seen := r.sightingsOf(l, a)
	r.judgeCopy(l, a)
	for _, s := range seen {
		l.origin.noise = append(l.origin.noise, s.attribute)
		// No other lane will show these, as such a copy is not varied.
		if s.cause == finding.Crash || s.cause == finding.NotFound {
			r.ofPlainCopies = append(r.ofPlainCopies, &s)
		}
	}
	if a.imported != nil {
		l.origin.imported = a.imported.Before
	} else {
		l.origin.way = lab.ImportWay{}
	}
	if a.isFailedCreate() {
		r.noteFailedCreate(l, a.failure)
	}
	l.steps = nil
}

// judgeCopy decides whether a scout's origin can be copied.
func (r *run) judgeCopy(l *lane, a attempt) {
	o, typeName := l.origin, l.origin.Object.Type
	isDistinct := probe.IsNamed(l.base) || o.ownParent != nil
	switch {
	case a.failure != nil:
		const why = "a second one cannot be created: %s; under check.resources, values can give it a unique one"
		r.leaveAlone(typeName, fmt.Sprintf(why, inShort(a.failure)))
	case a.saved == nil || !a.isFound():
		r.leaveAlone(typeName, "Read does not find a copy of it")
	case isSameObject(o.Object, a.saved, isDistinct):
		r.leaveAlone(typeName, "a second one may be the same object as the first")
	default:
		o.copyable, o.restless = true, !a.again.Actions.NoOp()
		clear(r.tried(typeName).Why)
	}
}

// nearestParent returns the last in the chain of an object's parents that can be copied, or nil.
func (r *run) nearestParent(o *origin) (nearest *origin) {
	for _, link := range o.Links {
		parent := r.parentOf(link)
		if parent != nil && (nearest == nil || len(parent.Object.Dependencies) > len(nearest.Object.Dependencies)) {
			nearest = parent
		}
	}
	return nearest
}

var digest = regexp.MustCompile(`^[\da-f]{40,}$`)

// isSameObject reports whether a Create may have adopted the original in place of making a copy.
// isDistinct says that the copy has a name or a parent of its own.
func isSameObject(original, copied *tfstate.Object, isDistinct bool) bool {
	switch {
	case original.ID() == "":
		sameIdentity := string(original.Identity) == string(copied.Identity)
		return sameIdentity && (len(original.Identity) > 0 || !isDistinct)
	case digest.MatchString(original.ID()):
		// It is of the content, which two files may share.
		return original.ID() == copied.ID() && !isDistinct
	}
	return original.ID() == copied.ID()
}
