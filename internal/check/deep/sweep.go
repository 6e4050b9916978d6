package deep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/build"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// A past is a record that a lane's object once had, with the sighting to make if that outlasts the lane.
type past struct {
	record *tfstate.Object
	sighting
}

// noteRecord keeps the record after a step that gave the object another name or id. s is about that step.
func (l *lane) noteRecord(a attempt, s sighting) {
	if a.saved == nil || a.isLost() {
		return
	}
	if len(l.pasts) > 0 {
		last := &l.pasts[len(l.pasts)-1]
		if last.record.ID() == a.saved.ID() && l.argument.Care != probe.Name {
			return
		}
		if a.isInPlace() {
			last.sighting, last.method = s, locate.Update
		}
	}
	s.first = cty.NilVal
	l.pasts = append(l.pasts, past{a.saved, s})
}

// sweep destroys the objects of the lanes that have ended.
func (r *run) sweep(ctx context.Context) error {
	ended := slices.DeleteFunc(slices.Clone(r.active), func(l *lane) bool { return len(l.steps) > 0 })
	r.active = r.busy()
	var lost []*tfstate.Object
	for _, l := range ended {
		if l.isLost && l.record != nil {
			lost = append(lost, l.record.Detached(l.word+"_before"))
		}
	}
	// An Update can leave a record that leads nowhere. The one before it may still lead to the object.
	if err := r.deleteQuietly(ctx, lost); err != nil {
		return err
	}
	if only := r.inState(ended...); len(only) > 0 {
		thisBuild := func() (build.Build, error) { return r.Build, nil }
		// The run's last destroy tries again, and names what is left.
		if _, err := r.Session.Destroy(ctx, workspace.Scope{Only: only}, thisBuild); err != nil && ctx.Err() == nil {
			r.followFailedDestroy(ended, report.ProblemsOf(err))
		}
	}
	return r.findLeftBehind(ctx, ended)
}

func (r *run) deleteQuietly(ctx context.Context, records []*tfstate.Object) error {
	return r.DeleteRecords(ctx, workspace.Variation{}, records, func(*tfstate.Object) {}, func(lab.Failure) {})
}

// inState lists the addresses of some lanes' objects.
func (r *run) inState(lanes ...*lane) (addresses []string) {
	for _, o := range r.Session.State().Objects {
		if slices.ContainsFunc(lanes, func(l *lane) bool { return strings.Contains(o.Address, l.word) }) {
			addresses = append(addresses, o.Address)
		}
	}
	return addresses
}

// followFailedDestroy takes each object that is left back to the author's value, with which it was seen to go,
// for the next sweep to try again.
func (r *run) followFailedDestroy(ended []*lane, problems report.Problems) {
	trace(problems, addressesOf(ended))
	for _, l := range ended {
		mayGoBack := l.argument != nil && l.held != cty.NilVal && !l.wentBack && !l.isLost
		switch {
		case len(r.inState(l)) == 0:
		case mayGoBack:
			l.steps = []probe.Step{{Kind: probe.Change, Value: probe.Get(l.held, l.path())}}
			s := r.sighting(l, finding.DeleteFails, locate.Delete)
			s.first, s.problem = cty.NilVal, lab.ErrorAbout(problems, l.address())
			if s.problem != nil && !r.isPassing(l, s.problem) && !l.step().Value.RawEquals(l.argument.Present()) {
				r.sightings = append(r.sightings, s)
			}
			l.steps, l.wentBack = []probe.Step{{Kind: probe.Restore, Value: l.argument.Present()}}, true
			r.active = append(r.active, l)
		default:
			r.stopped[l.origin.Object.Type] = "one of its copies could not be destroyed"
		}
	}
}

// findLeftBehind looks for each name and id that a destroyed object has had, and deletes what it finds.
// It waits until then, as an API may answer for a renamed object under its old name.
func (r *run) findLeftBehind(ctx context.Context, ended []*lane) error {
	var records, found []*tfstate.Object
	pasts := map[string]past{}
	for _, l := range ended {
		if !l.origin.goes || len(l.pasts) < 2 || len(r.inState(l)) > 0 {
			continue
		}
		for i, p := range l.pasts {
			record := p.record.Detached(fmt.Sprint(l.word, "_past", i))
			records, pasts[record.Address] = append(records, record), p
		}
	}
	read := func(record *tfstate.Object, attributes any) {
		// An API may have given the id to another object since.
		if s := pasts[record.Address].sighting; strings.Contains(strings.ToLower(tfstate.Display(attributes)), s.word) {
			s.note = "Read still found the id " + record.ID() + " after the destroy, so tfdev called Delete for it."
			r.sightings, found = append(r.sightings, s), append(found, record)
		}
	}
	if err := r.ReadRecords(ctx, workspace.Variation{}, records, read, func(lab.Failure) {}); err != nil {
		return err
	}
	return r.deleteQuietly(ctx, found)
}
