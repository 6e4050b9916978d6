package deep

import (
	"reflect"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// An attempt is all that came of one step.
type attempt struct {
	// planned is nil if the plan failed.
	planned *tfjson.Change
	// failure is the error of the plan or the apply.
	failure *report.Problem
	// said has the words of all the errors, of which failure is only the first.
	said string
	// saved is the state's record after the apply, if it has one.
	saved *tfstate.Object
	// again is the second plan, and imported the plan of an import. Each is nil if it failed or was not made.
	again, imported            *tfjson.Change
	readFailure, importFailure *report.Problem
}

func (a attempt) isInPlace() bool { return a.planned != nil && a.planned.Actions.Update() }

func (a attempt) isFound() bool { return a.again != nil && a.again.Before != nil }

func (a attempt) isLost() bool {
	return a.readFailure != nil || a.again != nil && a.again.Before == nil
}

// isFailedCreate reports whether a Create was called, and saved nothing.
func (a attempt) isFailedCreate() bool { return a.planned != nil && a.failure != nil && a.saved == nil }

// isRefused reports whether a validator or the API said no, which is its right.
func (a attempt) isRefused() bool { return a.failure != nil && !lab.IsBug(a.failure) }

// isTaken reports whether the provider wrote the value, whatever it then made of it.
func (a attempt) isTaken() bool {
	return a.planned != nil && !a.planned.Actions.NoOp() && (a.failure == nil || lab.IsInconsistent(a.failure))
}

// savesRefused reports whether the state has the value of a refused update.
// SDKv2 saves the plan whatever Update returns.
func (a attempt) savesRefused(path probe.Path) bool {
	return a.isFound() && a.saved != nil && a.isRefusedIn(a.saved.Attributes, path)
}

// keepsRefused reports whether it has that value even after a refresh.
func (a attempt) keepsRefused(path probe.Path) bool {
	return a.isFound() && a.isRefusedIn(a.again.Before, path)
}

func (a attempt) isRefusedIn(attributes any, path probe.Path) bool {
	if !a.isRefused() || !a.isInPlace() {
		return false
	}
	refused, was := delta.At(a.planned.After, path...), delta.At(a.planned.Before, path...)
	return !reflect.DeepEqual(refused, was) && reflect.DeepEqual(refused, delta.At(attributes, path...))
}

// A search is for an argument's first other value that the provider takes.
type search struct {
	untried, tried []cty.Value
	// refusedInPlace are the updates that the API refused.
	refusedInPlace []sighting
}

// mostTries bounds a search.
const mostTries = 4

func (r *run) startSearch(o *origin, a *probe.Argument) {
	l := &lane{origin: o, argument: a, base: a.Base}
	setup := probe.Step{Kind: probe.Setup, Value: a.Present()}
	changes := slices.DeleteFunc(a.Changes(), func(v cty.Value) bool {
		return v.RawEquals(probe.Elsewhere) && r.spareOf(a) == nil
	})
	if len(changes) > 0 {
		l.search = &search{untried: changes[1:], tried: changes[:1:1]}
		r.queue(l, setup, change(changes[0]))
		return
	}
	r.noteWhy(a, a.WhyLeftAlone())
	if updates := a.Updates(probe.Unset); len(updates) > 0 {
		r.queue(l, append([]probe.Step{setup}, updates...)...)
	}
	r.queueCreates(l, probe.Unset)
}

func (r *run) queueCreates(l *lane, changed cty.Value) {
	for _, step := range l.argument.Creates(changed) {
		r.queue(&lane{origin: l.origin, argument: l.argument, base: l.base}, step)
		if r.SeeksDefaults && step.Kind == probe.Remove {
			r.queue(&lane{origin: l.origin, argument: l.argument, base: l.base}, step)
		}
	}
}

// settle takes in an attempt, and gives the lane its next step.
func (r *run) settle(l *lane, a attempt) {
	r.Steps++
	switch {
	case l.role == scouting:
		r.settleScout(l, a)
	case l.step().Kind == probe.Restore:
		l.steps = l.steps[1:]
	default:
		r.settleStep(l, a)
	}
}

// settleStep is for a lane that has an argument.
func (r *run) settleStep(l *lane, a attempt) {
	r.judgeRefusedUpdate(l, a)
	step, seen := l.step(), r.sightingsOf(l, a)
	if len(step.Parts) > 0 && (len(seen) > 0 || !a.isTaken()) {
		// The parts will tell which of them it was.
		l.steps, seen = slices.Insert(l.steps, 1, step.Parts...), nil
	} else {
		r.noteOutcome(l, a)
	}
	r.judgeEarlierCreate(l, a)
	if step.Kind == probe.Setup {
		r.settleSetup(l, a, seen)
	} else {
		r.keep(l, a, seen)
	}
	l.isLost = a.isLost()
	failedCreate := r.sighting(l, finding.HalfCreated, locate.Create)
	if a.isTaken() {
		l.noteRecord(a, r.sighting(l, finding.LeftBehind, locate.Delete))
		l.held, l.imported = l.values(), nil
		if a.imported != nil {
			l.imported = a.imported.Before
		}
	}
	if a.saved != nil && !l.isLost {
		l.record = a.saved
	}
	r.advance(l, a, seen)
	if a.isFailedCreate() {
		failedCreate.problem = a.failure
		r.followFailedCreate(l, step, failedCreate)
	}
	if l.isLost {
		r.restart(l)
	}
	// Delete may go by that value, and tfdev's destroy does not refresh. A step back puts the state right, by its refresh
	// or by an update, whether that is taken or refused too.
	hasRefused := a.savesRefused(l.path()) || a.keepsRefused(l.path())
	if hasRefused && l.held != cty.NilVal {
		l.steps = slices.Insert(l.steps, 0, probe.Step{Kind: probe.Restore, Value: probe.Get(l.held, l.path())})
	}
}

// judgeRefusedUpdate looks at what one has made of the state. Its sightings are warnings, as the API may have taken
// the value before it failed over something else.
func (r *run) judgeRefusedUpdate(l *lane, a attempt) {
	var s sighting
	switch {
	case a.keepsRefused(l.path()):
		s = r.sighting(l, finding.KeptRefused, locate.Update)
	case a.isRefused() && a.isInPlace() && a.again != nil && !a.isFound():
		s = r.sighting(l, finding.NotFound, locate.Update)
		s.note = "That update failed, and Read found the object before it."
	default:
		return
	}
	s.problem, s.warning = a.failure, true
	r.sightings = append(r.sightings, s)
}

// settleSetup reports nothing: what is wrong with a block that tfdev invented shows in the lane of the block itself.
func (r *run) settleSetup(l *lane, a attempt, seen []sighting) {
	if a.failure != nil && l.role == varying {
		r.noteWhy(l.argument, "an object to try it in was refused: "+inShort(a.failure))
	}
	for _, s := range seen {
		l.noise = append(l.noise, s.attribute)
	}
}

// keep notes what a step has shown, as far as the lane's role asks.
func (r *run) keep(l *lane, a attempt, seen []sighting) {
	switch l.role {
	case witnessing:
		if a.isTaken() {
			r.sightings = append(r.sightings, *l.about)
		}
	case shrinking:
		if i := slices.IndexFunc(seen, l.about.isLike); i >= 0 {
			seen[i].alsoInUpdate = l.about.alsoInUpdate
			*l.about = seen[i]
		}
		return
	case crowding:
		erased := slices.DeleteFunc(slices.Clone(seen), func(s sighting) bool { return s.cause != finding.Erased })
		r.sightings = append(r.sightings, erased...)
	default:
		r.sightings = append(r.sightings, seen...)
		if l.search == nil && a.isInPlace() && a.isRefused() && unchangeable.MatchString(a.said) {
			refused := r.sighting(l, finding.Immutable, locate.Schema)
			refused.problem = a.failure
			r.queue(&lane{origin: l.origin, argument: l.argument, base: l.base, role: witnessing, about: &refused}, l.step())
		}
	}
	if a.isTaken() || len(seen) > 0 {
		r.noteChanged(l.argument)
	}
	if a.isInPlace() {
		r.tried(l.origin.Object.Type).UpdateRan = true
		l.origin.updates.note(r.sighting(l, finding.Unsettled, locate.Schema), a)
	}
	if l.step().Kind == probe.Remove && !a.isInPlace() && a.imported != nil {
		l.origin.without[l.argument.Name] = delta.At(a.imported.Before, l.path()...)
	}
}

// advance drops the present step, and adds those that follow from it.
func (r *run) advance(l *lane, a attempt, seen []sighting) {
	step := l.step()
	isHopeless := slices.ContainsFunc(seen, func(s sighting) bool { return s.endsLane() })
	switch {
	case step.Kind == probe.Setup && a.failure != nil:
		l.steps = nil
	case step.Kind == probe.Setup, l.search == nil:
		l.steps = l.steps[1:]
	case a.isTaken() || len(seen) > 0:
		l.origin.successes = append(l.origin.successes, success{l.argument, step.Value, a.isInPlace() && a.isTaken()})
		l.search, l.steps = nil, l.argument.Updates(step.Value)
		r.queueCreates(l, step.Value)
		if isHopeless {
			l.steps = nil
		}
	default:
		r.searchOn(l, a)
	}
}

// searchOn tries the next value, and first any that the refusal offers.
func (r *run) searchOn(l *lane, a attempt) {
	s, why := l.search, "the plan shows no change for another value"
	if a.failure != nil {
		why = "other values are refused: " + inShort(a.failure)
		if moved := l.argument.InOtherCompany(a.said, l.step().Value); moved != nil {
			r.noteWhy(l.argument, why)
			r.startSearch(l.origin, moved)
			l.search, l.steps = nil, nil
			return
		}
		s.untried = append(l.argument.Offered(a.said), s.untried...)
	}
	if a.isInPlace() && a.failure != nil && !r.isPassing(l, a.failure) {
		refused := r.sighting(l, finding.Immutable, locate.Schema)
		refused.problem = a.failure
		s.refusedInPlace = append(s.refusedInPlace, refused)
	}
	s.untried = slices.DeleteFunc(s.untried, func(v cty.Value) bool { return slices.ContainsFunc(s.tried, v.RawEquals) })
	if len(s.untried) > 0 && len(s.tried) < mostTries {
		s.tried, l.steps = append(s.tried, s.untried[0]), []probe.Step{change(s.untried[0])}
		return
	}
	r.noteWhy(l.argument, why)
	// An API that takes the same value in a Create has nothing against the value.
	for _, refused := range s.refusedInPlace {
		r.queue(&lane{origin: l.origin, argument: l.argument, base: l.base, role: witnessing, about: &refused}, refused.step)
	}
	l.search, l.steps = nil, l.argument.Updates(probe.Unset)
	r.queueCreates(l, probe.Unset)
}

// restart hands the steps of a lane whose object is lost to a new one.
func (r *run) restart(l *lane) {
	const mostRestarts = 3
	if len(l.steps) > 0 && l.restarts < mostRestarts {
		next := &lane{origin: l.origin, argument: l.argument, base: l.base, role: l.role, search: l.search, about: l.about}
		next.restarts = l.restarts + 1
		r.queue(next, append([]probe.Step{{Kind: probe.Setup, Value: l.argument.Present()}}, l.steps...)...)
	}
	l.steps = nil
}
